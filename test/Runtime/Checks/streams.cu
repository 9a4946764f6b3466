// Touching what an operation still owns is reported; waiting for it in any way,
// or touching other bytes, is not.
//
// RUN: %{as-hip}
// RUN: exits 1 gpuport run %s %{portable} 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: exits 1 gpuport run %t.hip %{portable} 2>&1 | FileCheck %s --implicit-check-not=error:

#include "portable.h"
#include <cstring>

constexpr int n = 64, bytes = n * sizeof(int);

__global__ void fill(int *v, int stride) { v[threadIdx.x * stride] = 1; }
__global__ void count(int *v) { atomicAdd(v, 1); }
__global__ void copy(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }
__managed__ int flag;
__global__ void raise() { flag = 1; }

int main() {
  int *managed, *pinned, *a, *b, own[n];
  API(MallocManaged)(&managed, bytes);
  ALLOCATE_PINNED(&pinned, bytes);
  API(Malloc)(&a, bytes);
  API(Malloc)(&b, bytes);
  API(Stream_t) first, second;
  API(StreamCreate)(&first);
  API(StreamCreate)(&second);
  API(Event_t) done;
  API(EventCreate)(&done);

  fill<<<1, n / 2>>>(managed, 1);
  printf("%d\n", managed[n - 1]);
  printf("%d\n", managed[2]);
  // CHECK: streams.cu:[[@LINE-1]]:{{.*}} error: the host reads managed at byte 8 while kernel fill may still be writing it [missing-sync]
  // CHECK: streams.cu:[[@LINE-4]]:{{.*}} note: it was started here
  raise<<<1, 1>>>();
  printf("%d\n", flag);
  // CHECK: streams.cu:[[@LINE-1]]:{{.*}} error: the host reads flag at byte 0 while kernel raise
  API(DeviceSynchronize)();
  printf("%d %d\n", managed[2], flag);

  API(MemcpyAsync)(a, pinned, bytes, API(MemcpyHostToDevice), first);
  printf("%d\n", pinned[0]);
  memset(pinned, 1, bytes);
  // CHECK: streams.cu:[[@LINE-1]]:{{.*}} error: the host writes pinned at byte 0 while a copy may still be reading it
  copy<<<1, n, 0, second>>>(a, b);
  // CHECK: streams.cu:15:{{.*}} error: thread (0,0,0) of block (0,0,0) reads in[0] while a copy in another stream may still be writing it (64 times)
  API(MemcpyAsync)(pinned, b, bytes, API(MemcpyDeviceToHost), first);
  // CHECK: streams.cu:[[@LINE-1]]:{{.*}} error: a copy reads b at byte 0 while kernel copy in another stream may still be writing it
  API(DeviceSynchronize)();

  // Interleaved elements, atomics, an event, and the default stream.
  fill<<<1, n / 2, 0, first>>>(a, 2);
  fill<<<1, n / 2, 0, second>>>(a + 1, 2);
  count<<<1, n, 0, first>>>(b);
  count<<<1, n, 0, second>>>(b);
  API(EventRecord)(done, first);
  API(StreamWaitEvent)(second, done, 0);
  fill<<<1, n, 0, second>>>(a, 1);
  API(Memcpy)(own, a, bytes, API(MemcpyDeviceToHost));
  pinned[0] = own[0];

  API(Free)(managed);
  API(Free)(a);
  API(Free)(b);
  FREE_PINNED(pinned);
}
