# libFuzzer comes with Clang. Only `./dev fuzz` gives it the libraries' coverage.
include(CheckLinkerFlag)
check_linker_flag(CXX -fsanitize=fuzzer-no-link GPUPORT_HAS_FUZZER)
if(NOT GPUPORT_HAS_FUZZER)
  return()
endif()

function(gpuport_fuzzer name source pch)
  gpuport_test_program(fuzz-${name} PCH ${pch} SOURCES ${source} DEPENDS ${ARGN})
  target_compile_options(fuzz-${name} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endfunction()

gpuport_fuzzer(command-line CommandLine.cpp Basic gpuportFrontend)
gpuport_fuzzer(output Output.cpp Basic gpuportCompare)
gpuport_fuzzer(ptx-port PtxPort.cpp Basic gpuportTranslate)
gpuport_fuzzer(ptx-run PtxRun.cpp Ir gpuportLowering)
gpuport_fuzzer(record Record.cpp Basic gpuportVerify)
