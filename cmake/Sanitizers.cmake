# Builds for finding our own faults. `./dev sanitize` and `./dev fuzz` use them.

set(GPUPORT_SANITIZER "" CACHE STRING "Empty, address (with UBSan and libFuzzer's coverage) or thread")

# Sets GPUPORT_SANITIZER_FLAGS for code that uses LLVM, and
# GPUPORT_RUNTIME_SANITIZER_FLAGS for the runtime and whatever links to it.
if(GPUPORT_SANITIZER STREQUAL "address")
  set(common -fsanitize=address,undefined -fno-sanitize=vptr -fno-sanitize-recover=all -gline-tables-only)
  set(GPUPORT_SANITIZER_FLAGS ${common} -fsanitize=fuzzer-no-link)
  # A fiber's stack is used again without being unwound, which would leave it poisoned.
  # Programs pass any number for the vendors' C enums, and get an error back.
  set(GPUPORT_RUNTIME_SANITIZER_FLAGS ${common} -mllvm=-asan-stack=0 -fno-sanitize=enum)
elseif(GPUPORT_SANITIZER STREQUAL "thread")
  # A fiber stays on its worker, so the two are one thread, but with no call stack to follow.
  set(GPUPORT_RUNTIME_SANITIZER_FLAGS
      -fsanitize=thread -fno-sanitize-thread-func-entry-exit -gline-tables-only)
elseif(GPUPORT_SANITIZER)
  message(FATAL_ERROR "GPUPORT_SANITIZER is address or thread, not '${GPUPORT_SANITIZER}'")
endif()

# The sanitizers' settings are linked in, because a sandboxed program gets no environment.
if(GPUPORT_SANITIZER)
  set(defaults "${PROJECT_BINARY_DIR}/lib/gpuport/sanitizer-defaults.o")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/gpuport")
  set(source "${PROJECT_SOURCE_DIR}/cmake/SanitizerDefaults.cpp")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -fPIC -c "${source}" -o "${defaults}"
                  COMMAND_ERROR_IS_FATAL ANY)
  set(GPUPORT_SANITIZER_DEFAULTS "${defaults}")
endif()
