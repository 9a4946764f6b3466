gpuport_test_program(run-privately PCH Basic SOURCES RunPrivately.cpp DEPENDS gpuportSupport)
gpuport_test_program(share-memory PCH Basic SOURCES ShareMemory.cpp DEPENDS gpuportSupport)
gpuport_test_program(without SOURCES Without.cpp DEPENDS "${SECCOMP_LIBRARY}")
