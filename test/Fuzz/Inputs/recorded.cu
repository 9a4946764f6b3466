// Leaves a record with an entry of every kind.
#include <cstdio>
#include <cstdlib>

struct Item { char tag; float weight; int *owner; };

__global__ void fill(Item *items, int *counts, double *total) {
  int i = threadIdx.x;
  items[i] = {char('a' + i), i * 0.3f, counts + i};
  counts[i] = i * i;
  atomicAdd(total, i * 0.1);
  if (i < 2) printf("thread %d\n", i);
}

int main(int, char **argv) {
  int n = atoi(argv[1]), *counts, hostCounts[64];
  Item *items, hostItems[64];
  double *total;
  cudaMalloc(&items, n * sizeof(Item));
  cudaMalloc(&counts, n * sizeof(int));
  cudaMallocManaged(&total, sizeof(double));
  *total = 0;
  fill<<<1, n>>>(items, counts, total);
  cudaMemcpy(hostItems, items, n * sizeof(Item), cudaMemcpyDeviceToHost);
  cudaMemcpy(hostCounts, counts, n * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%f %s\n", *total, cudaGetErrorString(cudaGetLastError()));
  cudaFree(items);
  cudaFree(counts);
  cudaFree(total);
}
