gpuport_library(Frontend PCH Ast DEPENDS gpuportReport gpuportTarget clang-cpp)
