gpuport_library(Report PCH Basic DEPENDS gpuportSupport)
