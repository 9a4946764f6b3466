gpuport_library(Prove PCH Basic DEPENDS gpuportCompare)
