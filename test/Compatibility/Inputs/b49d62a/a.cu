#include <cstdio>
#include <cstdlib>

__global__ void halve(float *halves, int *count) {
  halves[threadIdx.x] = threadIdx.x / 2.0f;
  atomicAdd(count, 1);
  if (threadIdx.x == 3) printf("thread 3 has %.2f\n", halves[3]);
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), *count;
  float host[32], *halves;
  cudaMalloc(&halves, n * sizeof(float));
  cudaMallocManaged(&count, sizeof(int));
  *count = 0;
  halve<<<1, n>>>(halves, count);
  cudaMemcpy(host, halves, n * sizeof(float), cudaMemcpyDeviceToHost);
  printf("%d halves, the last %.2f\n", *count, host[n - 1]);
  FILE *file = fopen("first.txt", "w");
  fprintf(file, "%.2f\n", host[1]);
  fclose(file);
  cudaFree(halves);
  cudaFree(count);
}
