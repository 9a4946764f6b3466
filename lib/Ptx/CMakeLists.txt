gpuport_library(Ptx PCH Basic)
