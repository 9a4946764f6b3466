gpuport_library(Lint PCH Ast DEPENDS gpuportFrontend)
