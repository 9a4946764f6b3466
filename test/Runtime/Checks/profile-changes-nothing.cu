// A profile changes neither the findings nor the results, even those that depend on the order of threads.
//
// RUN: exits 1 gpuport run %s > %t.out 2> %t.err
// RUN: exits 1 gpuport run %s --profile > %t.profiled.out 2> %t.profiled.err
// RUN: diff %t.out %t.profiled.out
// RUN: diff <(grep -E 'error:|note:' %t.err) <(grep -E 'error:|note:' %t.profiled.err)
// RUN: FileCheck %s --input-file=%t.profiled.err

#include <cstdio>

__global__ void inOrder(int *count, unsigned *hash) {
  for (int round = 0; round < 3; ++round)
    atomicAdd(hash, atomicAdd(count, 1) * (threadIdx.x + 1));
  int *own = new int(clock() % 1000);
  if (threadIdx.x == 0)
    printf("%d\n", *own);
  delete own;
}

// A GPU's compiler would merge the two stores, and keep the sum in a register.
__global__ void merged(int *__restrict__ out, const int *__restrict__ in, int n) {
  if (threadIdx.x % 2)
    out[threadIdx.x] = in[0];
  // CHECK-DAG: profile-changes-nothing.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes out[31]{{.*}} [out-of-bounds]
  else
    out[threadIdx.x] = in[1] + 1;
  for (int i = 0; i < n; ++i)
    out[threadIdx.x / 2] += in[i] + 1;
  // CHECK-DAG: profile-changes-nothing.cu:[[@LINE-1]]:{{.*}} error: {{.*}} [global-race]
}

int main() {
  int *v, *out;
  cudaMallocManaged(&v, 2 * sizeof(int));
  cudaMallocManaged(&out, 31 * sizeof(int));
  v[0] = v[1] = 0;
  inOrder<<<2, 40>>>(v, (unsigned *)v + 1);
  merged<<<1, 32>>>(out, v, 2);
  cudaDeviceSynchronize();
  printf("%d %d %d\n", v[0], v[1], out[1]);
  cudaFree(v);
  cudaFree(out);
}
