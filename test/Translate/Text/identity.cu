// rocThrust's transform_iterator finds its reference type by passing the
// function a temporary, and then passes it a constant.
// RUN: gpuport %s --checks=-all -o %t.cpp
// RUN: compile-for-amd %t.cpp
#include <cuda/std/functional>

__device__ int &same(int &value) { return cuda::std::identity()(value); }

#ifdef __HIP_PLATFORM_AMD__
__device__ auto read(const int &value) -> decltype(cuda::std::identity()(1)) {
  return cuda::std::identity()(value);
}
#endif
