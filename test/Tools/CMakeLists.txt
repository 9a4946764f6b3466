add_library(dawdle MODULE Inputs/Dawdle.cpp)
target_link_libraries(dawdle PRIVATE gpuportOptions)
add_dependencies(check dawdle)
