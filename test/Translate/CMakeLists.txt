gpuport_test_program(translate-unit-tests PCH Basic SOURCES EditsTest.cpp
  DEPENDS gpuportTranslate GTest::gtest_main)
add_dependencies(check gpuport-api-map)
