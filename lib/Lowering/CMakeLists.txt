gpuport_library(Lowering PCH Ir DEPENDS gpuportSupport gpuportTarget)
