gpuport_library(Verify PCH Ast DEPENDS gpuportCompare gpuportLint gpuportTranslate)
