// What only follows from the value that stood in for a faulty read is not reported, and other faults still are.
//
// RUN: %{as-hip}
// RUN: exits 1 gpuport run %s %{portable} 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: exits 1 gpuport run %s %{portable} --profile 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: exits 1 gpuport run %t.hip %{portable} 2>&1 | FileCheck %s --implicit-check-not=error:

#include "portable.h"

#define T threadIdx.x

__global__ void scatter(const int *places, int *out) {
  int place = places[T];
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads places[4]{{.*}} [out-of-bounds]
  out[place - 1] = T;
  out[place] += T;
  if (T == 5 || T == 6) out[20] = T;
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
  out[T + 25] = place;
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes out[32]{{.*}} [out-of-bounds]
}

// The faulty value is thrown away, so the index is the program's own.
__global__ void discarded(const int *places, int *out) {
  int left = places[int(T) - 1];
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads places[-1]{{.*}} [out-of-bounds]
  out[T == 0 ? 40 : left] = 1;
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes out[40]{{.*}} [out-of-bounds]
}

__global__ void throughSharedMemory(const int *places, int *out) {
  __shared__ int first[2];
  if (T < 2)
    first[T] = places[T + 3];
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads places[4]{{.*}} [out-of-bounds]
  __syncthreads();
  out[first[1] - 8 + int(T)] = 1;
  out[first[0] * 2 + T] = 1;
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes out[32]{{.*}} [out-of-bounds]
}

__global__ void unsetPointer(int **rows) {
  rows[1][2] = 1;
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads rows[1], which nothing has written [uninitialized-read]
}

struct Node {
  int key;
  Node *next;
};
__constant__ int table[4];

// Each of these spoils the context, so this kernel comes last.
__global__ void fatal(const Node *node, char *bytes, int steps) {
  for (int i = 0; i < steps; ++i)
    node = node->next;
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [host-pointer]
  bytes[0] = node->key;
  *reinterpret_cast<int *>(bytes + 126) = 1;
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [misaligned]
  // CHECK: follow-on.cu:[[@LINE-2]]:{{.*}} error: {{.*}} [out-of-bounds]
  table[steps] = 1;
  // CHECK: follow-on.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes table[3], but table is __constant__ memory{{.*}} [out-of-bounds]
}

int main() {
  int *places, *out, **rows, some[] = {10, 12, 14, 16};
  API(Malloc)(&places, sizeof some);
  API(Malloc)(&out, 32 * sizeof(int));
  API(Malloc)(&rows, 2 * sizeof(int *));
  API(Memcpy)(places, some, sizeof some, API(MemcpyHostToDevice));
  API(Memset)(out, 0, 32 * sizeof(int));
  scatter<<<1, 8>>>(places, out);
  discarded<<<1, 2>>>(places, out);
  throughSharedMemory<<<1, 4>>>(places, out);
  unsetPointer<<<1, 1>>>(rows);
  static Node onHost = {1, &onHost};
  fatal<<<1, 1>>>(&onHost, (char *)out, 3);
}
