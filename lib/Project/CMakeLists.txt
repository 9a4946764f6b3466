gpuport_library(Project PCH Basic DEPENDS gpuportFrontend)
