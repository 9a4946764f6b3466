// Prints the sum of the first n squares, which a kernel computes.
#include <cstdio>
#include <cstdlib>
#include <vector>

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorString(status));
    exit(1);
  }
}

__global__ void squares(long *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = long(i) * i;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 100;
  std::vector<long> host(n);
  long *device;
  check(cudaMalloc(&device, n * sizeof(long)));
  squares<<<(n + 255) / 256, 256>>>(device, n);
  check(cudaGetLastError());
  check(cudaMemcpy(host.data(), device, n * sizeof(long), cudaMemcpyDeviceToHost));
  check(cudaFree(device));
  long sum = 0;
  for (long square : host)
    sum += square;
  printf("%ld\n", sum);
}
