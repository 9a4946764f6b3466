gpuport_test_program(build-variants PCH Basic SOURCES BuildVariants.cpp DEPENDS gpuportExecute)
