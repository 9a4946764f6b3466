gpuport_test_program(compare-scenarios PCH Basic SOURCES CompareScenarios.cpp DEPENDS gpuportVerify)
