find_library(SECCOMP_LIBRARY seccomp REQUIRED)

gpuport_library(Support PCH Basic DEPENDS "${SECCOMP_LIBRARY}")
set_source_files_properties(Paths.cpp PROPERTIES COMPILE_DEFINITIONS
  "GPUPORT_LLVM_BIN_DIR=\"${LLVM_TOOLS_BINARY_DIR}\"")
