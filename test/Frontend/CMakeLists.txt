gpuport_test_program(frontend-probe PCH Ast SOURCES Inputs/Probe.cpp DEPENDS gpuportFrontend)
