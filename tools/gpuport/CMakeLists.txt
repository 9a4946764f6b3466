file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(gpuport ${sources})
gpuport_use_llvm(gpuport Basic)
target_link_libraries(gpuport PRIVATE gpuportGrade gpuportHtml gpuportVerify
  gpuportExecute gpuportTranslate gpuportLint gpuportFrontend)
set_source_files_properties(Main.cpp PROPERTIES COMPILE_DEFINITIONS
  "GPUPORT_VERSION=\"${PROJECT_VERSION}\"")
set_target_properties(gpuport PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
