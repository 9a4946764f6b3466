// Barriers, pipelines and asynchronous copies, of libcu++ and of PTX.
// RUN: same-when-ported %s %t

#include "show.cuh"
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>

namespace cg = cooperative_groups;
using Barrier = cuda::barrier<cuda::thread_scope_block>;

struct Advance {
  int *Phases;
  __device__ void operator()() const noexcept { ++*Phases; }
};

__global__ void barriers(const int *In) {
  auto Block = cg::this_thread_block();
  int T = threadIdx.x;
  __shared__ Barrier Gate;
  __shared__ __align__(16) int Tile[96];
  using Counting = cuda::barrier<cuda::thread_scope_block, Advance>;
  __shared__ __align__(8) char Room[sizeof(Counting)];
  __shared__ int Phases;
  auto *Counter = reinterpret_cast<Counting *>(Room);
  if (T == 0) {
    init(&Gate, Block.size());
    new (Counter) Counting(96, Advance{&Phases});
    Phases = 0;
  }
  Block.sync();
  SHOW(sizeof Gate);
  for (int Round = 0; Round < 3; ++Round) {
    cuda::memcpy_async(Block, Tile, In + 96 * Round, cuda::aligned_size_t<16>(sizeof Tile), Gate);
    Barrier::arrival_token Token = Gate.arrive();
    Gate.wait(cuda::std::move(Token));
    SHOW(Tile[95 - T]);
    Counter->arrive_and_wait();
    SHOW(Phases);
  }
  cuda::memcpy_async((char *)&Tile[T], (const char *)In + T, 3, Gate);
  Gate.arrive_and_wait();
  SHOW(Tile[(T + 40) % 96]);
  if (T >= 64)
    return Gate.arrive_and_drop();
  for (int Round = 0; Round < 3; ++Round)
    Gate.arrive_and_wait();
}

template <bool Divided> __global__ void pipelines(const int *In) {
  auto Block = cg::this_thread_block();
  int T = threadIdx.x;
  __shared__ int Tiles[2][96];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> State;
  bool Produces = !Divided || T >= 64, Consumes = !Divided || T < 64;
  auto Role = Produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto Pipe = Divided ? cuda::make_pipeline(Block, &State, Role) : cuda::make_pipeline(Block, &State);
  for (int Used = 0, Fetched = 0; Used < 6; ++Used) {
    for (; Produces && Fetched < 6 && Fetched < Used + 2; ++Fetched) {
      Pipe.producer_acquire();
      if (Divided)
        cuda::memcpy_async(Tiles[Fetched % 2] + T % 32 * 3, In + Fetched * 50 + T, 12, Pipe);
      else
        cuda::memcpy_async(Block, Tiles[Fetched % 2], In + Fetched * 50, sizeof Tiles[0], Pipe);
      Pipe.producer_commit();
    }
    if (Consumes) {
      Pipe.consumer_wait();
      SHOW(Tiles[Used % 2][95 - T]);
      Pipe.consumer_release();
    }
  }
}

__global__ void copies(const int *In) {
  int T = threadIdx.x;
  __shared__ __align__(16) int Tile[96][12];
  unsigned Own = __cvta_generic_to_shared(Tile[T]), Other;
  asm("{ .reg .u64 wide; cvta.to.shared.u64 wide, %1; cvt.u32.u64 %0, wide; }"
      : "=r"(Other)
      : "l"(Tile[95 - T]));
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], %2;" ::"r"(Own), "l"(In + 4 * T), "n"(16));
  asm volatile("cp.async.ca.shared.global [%0+16], [%1+16], 16, %2;" ::"r"(Own), "l"(In), "r"(T % 17));
  asm volatile("{ .reg .pred p; setp.eq.b32 p, %2, 0; cp.async.ca.shared.global [%0+32], [%1], 8, p; }" ::"r"(Own),
               "l"(In + 2 * T), "r"(T % 3));
  asm volatile("{ .reg .pred p; setp.ge.s32 p, %2, 0; @p cp.async.ca.shared::cta.global [%0], [%1], 4; }" ::"r"(Own + 40),
               "l"(In + T), "r"(T));
  asm volatile("st.shared.u32 [%0+44], %1;" ::"r"(Own), "r"(T));
  asm volatile("cp.async.commit_group;\n cp.async.wait_group 0;\n cp.async.wait_all;" ::: "memory");
  __syncthreads();
  for (int Value : Tile[(T + 33) % 96])
    SHOW(Value);
  int2 Two;
  asm volatile("ld.shared.v2.s32 {%0, %1}, [%2+40];" : "=r"(Two.x), "=r"(Two.y) : "r"(Other));
  SHOW(Two);
  SHOW(*(int *)__cvta_shared_to_generic(Other + 4));
}

int main() {
  int *In;
  cudaMallocManaged(&In, 400 * sizeof(int));
  for (int I = 0; I < 400; ++I)
    In[I] = I * 2654435761u;
  barriers<<<1, 96>>>(In);
  pipelines<false><<<1, 96>>>(In);
  pipelines<true><<<1, 96>>>(In);
  copies<<<1, 96>>>(In);
  cudaDeviceSynchronize();
  printDigests();
  cuda::latch<cuda::thread_scope_system> Done(2);
  Done.count_down();
  printf("%d\n", Done.try_wait());
  cudaFree(In);
}
