gpuport_test_program(run-passes PCH Ir SOURCES RunPasses.cpp DEPENDS gpuportLowering)
