// The port answers questions about virtual memory for which HIP has no attribute.
// RUN: gpuport translate %s -o %t.hip 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=PORT --implicit-check-not='{{^__device_[_]}}' < %t.hip
// RUN: not gpuport translate %S/Inputs/kept-attribute.cu 2>&1 | FileCheck %s --check-prefix=KEPT
// KEPT: error: HIP has no such attribute

#include <cuda.h>

void ask(int *answer, CUmemAllocationProp &memory) {
  // CHECK: :[[@LINE+2]]:{{.*}}warning: ROCm does not compress memory
  // PORT: {{^}}  gpuport::get_attribute(answer, gpuport::{{.*}}_COMPRESSION_SUPPORTED, 0);
  cuDeviceGetAttribute(answer, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, 0);
  // PORT: {{^}}  gpuport::get_attribute(answer, gpuport::{{.*}}_DESCRIPTOR_SUPPORTED, 0);
  cuDeviceGetAttribute(answer, CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, 0);
  memory.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
}
