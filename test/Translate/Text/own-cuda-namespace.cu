// A namespace cuda of the user's stays, beside the parts of libcu++ in use.
// RUN: gpuport %s -quiet-warnings -o %t.cpp
// RUN: grep -v '^ *//' %t.cpp | FileCheck %s --implicit-check-not='struct array' --implicit-check-not='class barrier'

#include <cuda/atomic>
#include <cuda/std/type_traits>

namespace cuda {
__device__ int twice(int X) { return 2 * X; }
} // namespace cuda

__global__ void kernel(int *Out) {
  // CHECK: static_assert(std::is_same<int, std::int32_t>::value);
  static_assert(cuda::std::is_same<int, cuda::std::int32_t>::value);
  // CHECK: ::gpuport::libcu::atomic_ref<int>(*Out) += cuda::twice(1);
  ::cuda::atomic_ref<int>(*Out) += cuda::twice(1);
}
