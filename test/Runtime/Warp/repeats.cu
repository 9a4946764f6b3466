// A launch is skipped only if it could change nothing.
// RUN: same-on-fibers %t %s
// RUN: FileCheck %s < %t.paths
// RUN: FileCheck %s --check-prefix=OUT < %t.fast.out

#include <cstdio>

__constant__ int bias;

__global__ void scale(const int *in, int *out, int by) { out[threadIdx.x] = in[threadIdx.x] * by + bias; }
__global__ void bump(int *data) { data[threadIdx.x] += 1; }

int main() {
  int *in, *out, *managed, one = 1;
  cudaMalloc(&in, 256);
  cudaMalloc(&out, 256);
  cudaMallocManaged(&managed, 256);
  cudaMemset(in, 0, 256);
  auto show = [&](const int *from, int by) {
    int first;
    scale<<<1, 64>>>(from, out, by);
    cudaMemcpy(&first, out, 4, cudaMemcpyDeviceToHost);
    printf("%d ", first);
  };

  // CHECK: scale: warps
  // CHECK-NEXT: scale: skipped
  show(in, 2);
  show(in, 2);

  // A kernel that reads what it writes runs every time.
  // CHECK-NEXT: bump: warps
  // CHECK-NEXT: bump: warps
  bump<<<1, 64>>>(in);
  bump<<<1, 64>>>(in);

  // So does one whose input, arguments, output or constants have changed.
  // CHECK-COUNT-6: scale: warps
  show(in, 2);
  show(in, 3);
  show(in, 2);
  cudaMemset(out, 0, 4);
  show(in, 2);
  cudaMemcpyToSymbol(bias, &one, 4);
  show(in, 2);
  cudaMemcpy(in, &one, 4, cudaMemcpyHostToDevice);
  show(in, 2);

  // The host may change managed memory unseen.
  // CHECK-COUNT-2: scale: warps
  for (int value : {10, 20}) {
    sprintf((char *)managed, "%c", value);
    show(managed, 1);
  }
  // CHECK-NOT: scale
  // OUT: 0 0 4 6 4 4 5 3 11 21 exit status 0
  cudaFree(in);
  cudaFree(out);
  cudaFree(managed);
}
