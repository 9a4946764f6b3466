gpuport_library(Toolkit PCH Basic DEPENDS gpuportExecute gpuportProject)

gpuport_resources(gpuportDebuggerScript toolkit *.py)
add_dependencies(gpuportToolkit gpuportDebuggerScript)
