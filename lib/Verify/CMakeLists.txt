gpuport_library(Verify PCH Ast DEPENDS gpuportExecute gpuportTranslate)
