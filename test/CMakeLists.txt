configure_file(lit.site.cfg.py.in lit.site.cfg.py @ONLY)

add_custom_target(check
  COMMAND "${LLVM_TOOLS_BINARY_DIR}/lit" -sv "${CMAKE_CURRENT_BINARY_DIR}"
  USES_TERMINAL)
add_dependencies(check gpuport)

add_executable(frontend-probe Frontend/Inputs/Probe.cpp)
gpuport_use_llvm(frontend-probe Ast)
target_link_libraries(frontend-probe PRIVATE gpuportFrontend)
set_target_properties(frontend-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
