// Does what its argument names. The HIP side is this file with the names changed.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <cuda_runtime.h>
#include <unistd.h>

#ifdef __HIP__
constexpr bool Port = true;
#else
constexpr bool Port = false;
#endif

__global__ void scale(float *x, int at, float by) { x[at] *= by; }
__global__ void spin(volatile float *x) { while (*x != 0) {} }

int main(int argc, char **argv) {
  auto is = [&](const char *mode) { return argc > 1 && !strcmp(argv[1], mode); };
  float *x, host[4] = {1.1f, 1.1f, 1.1f, 1.1f};
  if (is("input") && scanf("%f", host) != 1) return 9;
  cudaMalloc(&x, sizeof host);
  cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
  auto start = std::chrono::steady_clock::now();
  scale<<<1, 1>>>(x, 0, 2);
  scale<<<1, 1>>>(x, is("faults") || (is("port-faults") && Port) ? 4 : 1, is("drifts") && Port ? 2.001f : 2);
  scale<<<1, 1>>>(x, 2, 2);
  if (is("endless") && Port) spin<<<1, 1>>>(x);
  if (is("crashes") && Port) *(volatile int *)nullptr = 0;
  if (is("timed") && Port) std::chrono::steady_clock::now();
  cudaMemcpy(host, x, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(x);
  if (is("timed")) printf("%ld ns\n", long((std::chrono::steady_clock::now() - start).count()));
  if (is("unstable")) printf("%d\n", getpid());
  if (is("input")) printf("%g\n", host[0] + Port);
}
