find_path(Z3_INCLUDE_DIR z3++.h REQUIRED)
find_library(Z3_LIBRARY z3 REQUIRED)

gpuport_library(Analysis PCH Ast DEPENDS gpuportFrontend)
target_include_directories(gpuportAnalysis SYSTEM PRIVATE "${Z3_INCLUDE_DIR}")
target_link_libraries(gpuportAnalysis PRIVATE "${Z3_LIBRARY}")
