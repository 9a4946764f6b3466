// The host fills and checks 10^8 elements of managed memory, where each of its accesses is checked too.
#include <cstdio>

__global__ void twice(int *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] *= 2;
}

int main() {
  const int n = 100000000;
  int *data;
  cudaMallocManaged(&data, n * sizeof(int));
  for (int i = 0; i < n; ++i)
    data[i] = i;
  twice<<<(n + 255) / 256, 256>>>(data, n);
  cudaDeviceSynchronize();
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += data[i] != 2 * i;
  cudaFree(data);
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
