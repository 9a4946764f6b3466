# Linked into users' programs too, so it uses no LLVM.
add_library(gpuportTarget STATIC Occupancy.cpp Performance.cpp Target.cpp)
set_target_properties(gpuportTarget PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(gpuportTarget PUBLIC gpuportOptions)
