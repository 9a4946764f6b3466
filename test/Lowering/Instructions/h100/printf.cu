// RUN: gpuport run %s | diff %S/Inputs/printf.out -

#include <cstdio>

__global__ void formats(float Zero, const char *Null) {
  printf("%d %i %u %o %x %X|%5d|%-5d|%05d|%+d|% d|%#x\n", -1, 2, -3, 8, 255,
         255, 1, 2, 3, 4, 5, 6);
  printf("%hd %hu %ld %lu %lld %llx %c%c\n", short(-2), (unsigned short)65535,
         -1L << 40, 1UL << 63, -5LL, ~0ULL, 'o', 'k');
  printf("%f %.0f %10.3f %-10.2e| %E %g %G %a %lf\n", 1.5f, 2.5, -3.14159,
         12345.678, 1e-10, 1e10, 1e-5, 1.0, 0.1);
  printf("%d %f %d %f %c %lld\n", 1, 2.0, 3, 4.0f, 'x', 6LL);
  printf("%f %f %f %f\n", Zero / Zero, 1 / Zero, -1 / Zero, -Zero);
  printf("%f %f %f\n", sqrtf(Zero - 1), 1 / Zero - 2 / Zero, logf(Zero - 1));
  printf("%f %f\n", double(Zero) / Zero, sqrt(Zero - 1.0));
  printf("[%s] [%8s] [%-8s] [%.2s] [%s] 100%%\n", "text", "right", "left",
         "cut", Null);
  printf("%p\n", Null);
  int None = printf("no arguments\n"), Two = printf("%d %s\n", 1, "two");
  printf("returned %d and %d\n", None, Two);
}

__global__ void lanes() { printf("lane %d\n", threadIdx.x); }

int main() {
  formats<<<1, 1>>>(0, nullptr);
  printf("the host comes first\n");
  lanes<<<1, 4>>>();
  return cudaDeviceSynchronize();
}
