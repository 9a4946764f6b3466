// The host fills 10^8 random numbers and checks the result. The kernel is the least of it.
#include <cstdio>
#include <cstdlib>
#include <vector>

__global__ void twice(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] *= 2;
}

int main() {
  const int n = 100000000;
  std::vector<float> in(n), out(n);
  for (float &value : in)
    value = rand() / float(RAND_MAX);
  float *data;
  cudaMalloc(&data, n * sizeof(float));
  cudaMemcpy(data, in.data(), n * sizeof(float), cudaMemcpyHostToDevice);
  twice<<<(n + 255) / 256, 256>>>(data, n);
  cudaMemcpy(out.data(), data, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(data);
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != 2 * in[i];
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
