// Making a texture brings no device code into a port, which may be plain C++.
// RUN: gpuport translate %s -o %t.hip
// RUN: FileCheck %s --implicit-check-not='{{^__device_[_]}}' < %t.hip

// CHECK: {{^}}inline hipError_t createTextureObject(
void make(cudaTextureObject_t *object, cudaResourceDesc *where, cudaTextureDesc *how) {
  cudaCreateTextureObject(object, where, how, nullptr);
}
