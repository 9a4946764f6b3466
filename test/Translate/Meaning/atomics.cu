// The atomics of libcu++, in kernels and on the host.
// RUN: same-when-ported %s %t

#include "show.cuh"
#include <cuda/atomic>
#include <cuda/std/atomic>

struct alignas(8) Best {
  float Score;
  int Who;
};

struct Totals {
  char Tag;
  cuda::atomic<unsigned char, cuda::thread_scope_device> Small;
  cuda::std::atomic<long long> Large;
  cuda::atomic<float> Real;
  cuda::atomic<int *> Next;
  cuda::atomic<Best, cuda::thread_scope_device> Winner;
  int Plain[4];
  double Least;
};

template <cuda::thread_scope Scope, typename T> __device__ void alone(T Start) {
  __shared__ T Cells[96];
  Cells[threadIdx.x] = Start;
  cuda::atomic_ref<T, Scope> Ref(Cells[threadIdx.x]);
  SHOW(Ref.fetch_add(3, cuda::memory_order_relaxed));
  SHOW(Ref.fetch_sub(9, cuda::std::memory_order_acq_rel));
  SHOW(Ref.fetch_min(5));
  SHOW(Ref.fetch_max(2));
  SHOW(Ref.exchange(7));
  T Expected = threadIdx.x % 8;
  SHOW(Ref.compare_exchange_strong(Expected, 1, cuda::memory_order_release));
  SHOW(Expected);
  SHOW(Ref += 4);
  SHOW(Ref = 3);
  SHOW(Ref.load(cuda::memory_order_acquire));
}

__global__ void run(Totals *All) {
  int T = threadIdx.x;
  __shared__ cuda::atomic<int, cuda::thread_scope_block> Count;
  if (T == 0)
    Count.store(0, cuda::memory_order_relaxed);
  __syncthreads();
  ++Count;
  Count |= 1024 << T % 3;
  All->Small++;
  cuda::std::atomic_fetch_add_explicit(&All->Large, 3ll, cuda::std::memory_order_relaxed);
  All->Large -= 1ll << 33;
  All->Real.fetch_add(0.5f);
  All->Next.fetch_add(2);
  cuda::atomic_ref<int, cuda::thread_scope_device>{All->Plain[T % 4]} ^= T * T;
  cuda::atomic_ref<double>(All->Least).fetch_min(40.5 - T);
  Best Seen = All->Winner.load(), Mine{float(T * 37 % 101), T};
  while (Mine.Score > Seen.Score && !All->Winner.compare_exchange_weak(Seen, Mine)) {
  }
  cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
  __syncthreads();
  SHOW(int(Count));
  alone<cuda::thread_scope_block>(T - 20);
  alone<cuda::thread_scope_thread>(T * 3ull);
  alone<cuda::thread_scope_device>(T * 0.25f);
}

// One block hands a value to another.
__global__ void publish(cuda::atomic<int, cuda::thread_scope_device> *Flag, int *Value) {
  if (blockIdx.x == 1) {
    *Value = 42;
    Flag->store(1, cuda::memory_order_release);
    Flag->notify_all();
  } else {
    Flag->wait(0, cuda::memory_order_acquire);
    printf("%d\n", *Value);
  }
}

int main() {
  Totals *All;
  cudaMallocManaged(&All, sizeof *All);
  memset((void *)All, 0, sizeof *All);
  int Pool[200];
  All->Next = Pool;
  All->Small = 200;
  run<<<1, 96>>>(All);
  cudaDeviceSynchronize();
  printDigests();
  printf("%zu %zu %d %lld %g %td %d %d %g\n", sizeof(Totals), offsetof(Totals, Small),
         All->Small.load(), All->Large.load(), float(All->Real), All->Next.load() - Pool,
         All->Winner.load().Who, All->Plain[3], All->Least);
  cuda::std::atomic_flag Taken{};
  bool First = Taken.test_and_set();
  printf("%d %d\n", First, Taken.test_and_set());
  memset((void *)All, 0, sizeof *All);
  publish<<<2, 1>>>((cuda::atomic<int, cuda::thread_scope_device> *)All->Plain, All->Plain + 1);
  cudaDeviceSynchronize();
  cudaFree(All);
}
