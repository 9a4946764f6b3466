gpuport_library(Lowering PCH Ir DEPENDS gpuportPtx gpuportSupport gpuportTarget)
