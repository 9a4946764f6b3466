// Clang turns these operations into calls that the source does not name.
// RUN: same-when-ported %s %t
// RUN: FileCheck %s --input-file=%t/h100.out
// CHECK: 3 1 3 1
#include <cstdio>

__global__ void divide(float x) {
  float _Complex a, b;
  __real__ a = x, __imag__ a = 1, __real__ b = 1, __imag__ b = 1;
  double _Complex c = a, d = b;
  a = a / b * b;
  c = c / d * d;
  printf("%g %g %g %g\n", __real__ a, __imag__ a, __real__ c, __imag__ c);
}

int main() {
  divide<<<1, 1>>>(3);
  cudaDeviceSynchronize();
}
