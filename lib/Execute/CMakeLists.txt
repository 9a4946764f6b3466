gpuport_library(Execute PCH Ast DEPENDS gpuportFrontend gpuportLowering)
add_dependencies(gpuportExecute gpuportRuntime gpuportAdapterSources)
set(flags ${GPUPORT_RUNTIME_SANITIZER_FLAGS} ${GPUPORT_SANITIZER_DEFAULTS})
list(JOIN flags " " flags)
set_source_files_properties(Adapter.cpp PROPERTIES COMPILE_DEFINITIONS
  "GPUPORT_SANITIZER_FLAGS=\"${flags}\"")
