gpuport_library(Support PCH Basic)
set_source_files_properties(Paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "GPUPORT_LLVM_BIN_DIR=\"${LLVM_TOOLS_BINARY_DIR}\"")
