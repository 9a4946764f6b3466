# The same tests make two suites. The second takes ROCm 6 from the cache.
foreach(suite test test-rocm6)
  configure_file(lit.site.cfg.py.in "${PROJECT_BINARY_DIR}/${suite}/lit.site.cfg.py" @ONLY)
endforeach()

add_custom_target(check
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/lit" -sv "${CMAKE_CURRENT_BINARY_DIR}"
  USES_TERMINAL)
add_dependencies(check gpuport)

# gpuport_test_program(NAME SOURCES file... DEPENDS library... [PCH Basic|Ast|Ir])
# Builds a program that tests can run by its name. With PCH, it may use LLVM.
function(gpuport_test_program name)
  cmake_parse_arguments(arg "" "PCH" "SOURCES;DEPENDS" ${ARGN})
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE gpuportOptions ${arg_DEPENDS})
  if(arg_PCH)
    gpuport_use_llvm(${name} ${arg_PCH})
  endif()
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  add_dependencies(check ${name})
endfunction()

find_package(GTest REQUIRED)

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory("${folder}")
endforeach()
