gpuport_library(Translate PCH Ast DEPENDS gpuportFrontend)
