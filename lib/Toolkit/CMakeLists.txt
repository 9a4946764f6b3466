gpuport_library(Toolkit PCH Basic DEPENDS gpuportExecute)

gpuport_resources(gpuportDebuggerScript toolkit *.py)
add_dependencies(gpuportToolkit gpuportDebuggerScript)
