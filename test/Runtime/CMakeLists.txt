gpuport_test_program(compare-progress
  SOURCES CompareProgress.cpp "${PROJECT_SOURCE_DIR}/lib/Runtime/Core/Progress.cpp")
