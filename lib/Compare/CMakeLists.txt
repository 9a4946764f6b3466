gpuport_library(Compare PCH Basic DEPENDS gpuportExecute)
