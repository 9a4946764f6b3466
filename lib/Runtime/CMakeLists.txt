# Linked into users' programs, so it uses Target alone and no LLVM. The vendors'
# adapters are not built here: they ship as source and are compiled per SDK.
find_package(Boost REQUIRED CONFIG COMPONENTS context)

file(GLOB sources CONFIGURE_DEPENDS
  Core/*.cpp Engine/*.cpp Checks/*.cpp Device/*.cpp Host/*.cpp Record/*.cpp)
add_library(gpuportRuntime SHARED ${sources})
set_target_properties(gpuportRuntime PROPERTIES
  OUTPUT_NAME gpuport-runtime
  LIBRARY_OUTPUT_DIRECTORY "${GPUPORT_RESOURCE_DIR}")
target_compile_options(gpuportRuntime PRIVATE
  -O2 -ffp-contract=off -ftls-model=initial-exec -fno-semantic-interposition)
target_link_libraries(gpuportRuntime PRIVATE gpuportTarget Boost::context Threads::Threads)
