#include <cmath> // for ceil

__global__ void fill(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x; // mine
  v[i] = 1;
}

__global__ void scale(float *v, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= 2;
}

#define THREADS 256

int main(int argc, char **) {
  const int n = 1000;
  float host[n], *v;
  cudaMalloc(&v, n * sizeof(float));
  fill<<<4, THREADS>>>(v, n);
  cudaDeviceSynchronize();
  int blocks = ceil(n / THREADS);
  for (int round = 0; round < 2; ++round)
    scale<<<blocks, THREADS>>>(v, n);
  if (argc > 1) cudaMemset(v, 0, sizeof(host));
  else cudaMemcpy(host, v, sizeof(host),
                  cudaMemcpyDeviceToHost);
  cudaFree(v);
  return host[n - 1] != 4;
}
