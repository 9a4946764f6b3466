# Loaded into every program of `gpuport shell`, so it needs the C library alone.
add_library(gpuportRedirect SHARED Redirect.cpp)
set_target_properties(gpuportRedirect PROPERTIES
  OUTPUT_NAME gpuport-redirect
  LIBRARY_OUTPUT_DIRECTORY "${GPUPORT_RESOURCE_DIR}")
target_compile_options(gpuportRedirect PRIVATE -fno-exceptions -fno-threadsafe-statics)
target_link_libraries(gpuportRedirect PRIVATE gpuportOptions ${CMAKE_DL_LIBS})
target_link_options(gpuportRedirect PRIVATE -Wl,--as-needed)
