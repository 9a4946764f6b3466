gpuport_library(Verify PCH Ast DEPENDS gpuportProve gpuportLint gpuportTranslate)
