// RUN: gpuport run --werror %s | diff %S/Inputs/synchronization.out -
// RUN: gpuport run --no-check %s | diff %S/Inputs/synchronization.out -

#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda_pipeline.h>

namespace cg = cooperative_groups;

constexpr int Blocks = 3, Threads = 64, Count = Blocks * Threads;

__device__ int self() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void gridSync(int *Data, int *Out) {
  cg::grid_group Grid = cg::this_grid();
  for (int Round = 0; Round < 3; ++Round) {
    Out[self()] = Data[(self() + 70) % Count] * 3 + Grid.is_valid();
    Grid.sync();
    Data[self()] = Out[Count - 1 - self()];
    Grid.sync();
  }
}

__global__ void coalesced(int *Data, int *Out) {
  if (Data[self()] % 3 == 0) {
    cg::coalesced_group Active = cg::coalesced_threads();
    Out[self()] = cg::reduce(Active, Data[self()], cg::plus<int>()) +
                  Active.size() * Active.thread_rank() + __popc(__activemask());
  }
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> Lock(1);

__global__ void atomics(int *Data, int *Out) {
  cuda::atomic_ref<int, cuda::thread_scope_device>(Out[0]).fetch_add(
      Data[self()]);
  cuda::atomic_ref<int, cuda::thread_scope_block>(Out[1 + blockIdx.x])
      .fetch_max(Data[self()]);
  cuda::atomic_ref<char>(reinterpret_cast<char *>(Out + 8)[self() % 4])
      .fetch_xor(Data[self()]);
  Lock.acquire();
  Out[9] += self();
  Lock.release();
}

__global__ void messagePassing(int *Data, int *Out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> Flag(Out[0]);
  if (self() == Count - 1) {
    Out[1] = 42;
    Flag.store(1, cuda::memory_order_release);
    Flag.notify_all();
  } else if (self() == 0) {
    Flag.wait(0, cuda::memory_order_acquire);
    Out[2] = Out[1] + 1;
  }
}

using BlockBarrier = cuda::barrier<cuda::thread_scope_block>;

__global__ void barrier(int *Data, int *Out) {
  alignas(16) __shared__ int Tile[Threads];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ BlockBarrier Barrier;
  cg::thread_block Block = cg::this_thread_block();
  if (threadIdx.x == 0)
    init(&Barrier, Threads);
  Block.sync();
  for (int Part = 0; Part < Blocks; ++Part) {
    if (Part == 1)
      cuda::memcpy_async(Block, Tile, Data + Threads,
                         cuda::aligned_size_t<16>(sizeof Tile), Barrier);
    else
      cuda::memcpy_async(Block, Tile, Data + Part * Threads, sizeof Tile,
                         Barrier);
    Barrier.arrive_and_wait();
    Out[self()] = Out[self()] * 5 + Tile[Threads - 1 - threadIdx.x];
    Barrier.wait(Barrier.arrive());
  }
}

__global__ void pipeline(int *Data, int *Out) {
  __shared__ int Tiles[2][Threads];
  using Stages = cuda::pipeline_shared_state<cuda::thread_scope_block, 2>;
  alignas(Stages) __shared__ char Storage[sizeof(Stages)];
  cg::thread_block Block = cg::this_thread_block();
  auto Pipe = cuda::make_pipeline(Block, reinterpret_cast<Stages *>(Storage));
  for (int Part = 0, Fetched = 0; Part < Blocks; ++Part) {
    for (; Fetched < Blocks && Fetched < Part + 2; ++Fetched) {
      Pipe.producer_acquire();
      cuda::memcpy_async(Block, Tiles[Fetched % 2], Data + Fetched * Threads,
                         sizeof Tiles[0], Pipe);
      Pipe.producer_commit();
    }
    Pipe.consumer_wait();
    Out[self()] = Out[self()] * 7 + Tiles[Part % 2][threadIdx.x ^ 33];
    Pipe.consumer_release();
  }
}

__global__ void asyncCopies(int *Data, int *Out) {
  __shared__ int First[Threads];
  __shared__ int2 Second[Threads];
  cg::thread_block Block = cg::this_thread_block();
  cg::memcpy_async(Block, First, Data, sizeof First);
  cg::wait(Block);
  __pipeline_memcpy_async(&Second[threadIdx.x], Data + 2 * threadIdx.x, 8, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  Block.sync();
  Out[self()] = First[threadIdx.x ^ 37] + Second[threadIdx.x ^ 1].x * 3 +
                Second[threadIdx.x].y;
}

__global__ void earlyExit(int *Data, int *Out) {
  Out[self()] = 1;
  if (Data[self()] % 2)
    asm volatile("exit;");
  Out[self()] = 2;
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int Side;
  __device__ Square(int Side) : Side(Side) {}
  __device__ int area() const override { return Side * Side; }
};
struct Strip : Shape {
  int *Cells = new int[3]{1, 2, 3};
  __device__ ~Strip() override { delete[] Cells; }
  __device__ int area() const override { return Cells[0] + Cells[2]; }
};

__global__ void heap(int *Data, int *Out) {
  Shape *Own =
      self() % 2 ? static_cast<Shape *>(new Square(Data[self()])) : new Strip;
  void *TooLarge = malloc(9 << 20), *Small = malloc(self());
  Out[self()] = Own->area() * 4 + !TooLarge * 2 + (size_t(Small) % 16 == 0);
  free(Small);
  delete Own;
}

__global__ void waitsForClock(int *, int *Out) {
  long long Start = clock64();
  while (clock64() - Start < 100000)
    __nanosleep(10);
  Out[self()] = clock64() > Start;
}

static void show(const char *Name, void (*Kernel)(int *, int *)) {
  int *Data, *Out;
  cudaMallocManaged(&Data, Count * sizeof(int));
  cudaMallocManaged(&Out, Count * sizeof(int));
  for (int I = 0; I < Count; ++I)
    Data[I] = I * 37 % 101, Out[I] = 0;
  void *Arguments[] = {&Data, &Out};
  cudaLaunchCooperativeKernel((void *)Kernel, Blocks, Threads, Arguments);
  cudaError_t Status = cudaDeviceSynchronize();
  unsigned Hash = 0;
  for (int I = 0; I < Count; ++I)
    Hash = Hash * 1000003 + Out[I];
  printf("%s: status %d, %d %d %d ... hash %08x\n", Name, Status, Out[0],
         Out[1], Out[2], Hash);
  cudaFree(Data);
  cudaFree(Out);
}

#define SHOW(Kernel) show(#Kernel, Kernel)

int main() {
  SHOW(gridSync);
  SHOW(coalesced);
  SHOW(atomics);
  SHOW(messagePassing);
  SHOW(barrier);
  SHOW(pipeline);
  SHOW(asyncCopies);
  SHOW(earlyExit);

  SHOW(heap);
  SHOW(waitsForClock);
}

// REQUIRES: cuda-13
