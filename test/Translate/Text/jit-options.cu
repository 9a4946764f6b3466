// The linker's options get the names that need no header of the run-time compiler.
// RUN: gpuport translate %s -o %t.hip
// RUN: FileCheck %s < %t.hip

#include <cuda.h>

// CHECK: {{^}}hipJitOption options[] = {hipJitOptionWallTime, hipJitOptionInfoLogBufferSizeBytes};
CUjit_option options[] = {CU_JIT_WALL_TIME, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES};
// CHECK: {{^}}hipJitInputType input = hipJitInputObject;
CUjitInputType input = CU_JIT_INPUT_OBJECT;
