// A wait of libcu++ is reported unless all the threads of a block come to it
// together, and what has no stand-in is an error.
// RUN: exits 1 gpuport %s -o %t.cpp 2>&1 | FileCheck %s --implicit-check-not=error: --implicit-check-not=warning:

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/std/limits>
#include <cuda_fp8.h>
#include <mma.h>

using Barrier = cuda::barrier<cuda::thread_scope_block>;

__device__ void meet(Barrier &Gate) { Gate.arrive_and_wait(); }
__device__ void signal(Barrier &Gate) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: threads may meet here from different branches
  (void)Gate.arrive();
}

__global__ void barriers(Barrier *Gate, int Rounds) {
  for (int Round = blockIdx.x; Round < Rounds; Round += gridDim.x)
    meet(*Gate);
  int Warp = 0;
  Warp += threadIdx.x / 32;
  auto Own = cuda::make_pipeline();
  if (Warp == 0) {
    Own.consumer_wait();
    signal(*Gate);
  } else {
    // CHECK: :[[@LINE+1]]:{{.*}} warning: threads may meet here from different branches
    Gate->arrive_and_wait();
  }
}

__global__ void skipping(Barrier *Gate) {
  for (int Round = 0; Round < 2; ++Round) {
    if (threadIdx.x / 32 == Round)
      continue;
    // CHECK: :[[@LINE+1]]:{{.*}} warning: threads may meet here from different branches
    Gate->arrive_and_wait();
  }
}

__global__ void locks(cuda::atomic<int> *Cell) {
  int Seen = *Cell;
  while (!Cell->compare_exchange_weak(Seen, Seen * 2)) {
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a wavefront of up to 64 threads runs in step
  for (Seen = 0; !Cell->compare_exchange_weak(Seen, 1); Seen = 0) {
  }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: a wavefront of up to 64 threads runs in step
  while (Cell->exchange(1)) {
  }
}

__global__ void missing(Barrier *Gate, unsigned *Out) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'cuda::device' has no port
  *Out = *cuda::device::barrier_native_handle(*Gate);
  // CHECK: :[[@LINE+1]]:{{.*}} error: the numeric_limits of 8-bit floats have no port
  *Out = cuda::std::numeric_limits<__nv_fp8_e4m3>::max().__x;
  using namespace nvcuda::wmma;
  // CHECK: :[[@LINE+1]]:{{.*}} error: fragments of 4-bit and 1-bit numbers have no port
  fragment<matrix_a, 8, 8, 32, experimental::precision::s4, row_major> Narrow;
  // CHECK: :[[@LINE+2]]:{{.*}} error: the PTX 'vshl.u32.u32.u32.sat.clamp' has no port
  // CHECK: help: for some operands, NVIDIA's GPUs do not give this form's documented result
  asm("vshl.u32.u32.u32.sat.clamp %0, %0, 3;" : "+r"(*Out));
}
