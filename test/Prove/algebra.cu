// Results that are equal for all data are proved, and the report says why they are equal.
// RUN: prove-both-ways %s %t --json %t.json | FileCheck %s
// RUN: FileCheck %s --check-prefix=JSON < %t.json
// CHECK: algebra: equivalent
// JSON: "proof": "proved"

#include "Harness.h"

__device__ float clampAbove(float x, float limit) {
#ifdef PORT
  return fminf(limit, x);
#else
  if (x > limit)
    return limit;
  return x;
#endif
}

int main() {
  float *a = upload(1.0f), *b = upload(2.0f);
  int *k = upload(3);
  double *d = upload(4.0);
  float2 *pairs = upload(make_float2(5, 6));
  unsigned char *bytes = upload<unsigned char>(7);

  // CHECK: proved {{.*}} 'same' {{.*}} by the same operations
  EACH(float, same, out = EITHER(a[i] * b[i] + expf(a[i]), expf(a[i]) + b[i] * a[i]))
  // CHECK: proved {{.*}} 'factored' {{.*}} as real numbers
  EACH(float, factored, out = EITHER(a[i] * a[i] - b[i] * b[i], (a[i] + b[i]) * (a[i] - b[i])))
  // CHECK: proved {{.*}} 'halved' {{.*}} as real numbers
  EACH(float, halved, out = EITHER(a[i] / b[i] / 2, 0.5f * a[i] * (1 / b[i])))
  // CHECK: proved {{.*}} 'wrapped' {{.*}} exactly, by other operations
  EACH(int, wrapped, out = EITHER(unsigned(k[i]) * 9 + 3, (unsigned(k[i]) << 3) + k[i] + 3))
  // CHECK: proved {{.*}} 'greatest' {{.*}} exactly
  EACH(float, greatest, out = EITHER(a[0], -INFINITY);
       for (int j = 0; j < 9; ++j) out = EITHER(a[j] > out ? a[j] : out, fmaxf(a[8 - j], out)))
  // CHECK: proved {{.*}} 'clamped'
  EACH(float, clamped, out = clampAbove(a[i], 6))
  // CHECK: proved {{.*}} 'limited'
  EACH(int, limited, out = EITHER(k[i] > 255 ? 255 : k[i], min(k[i], 255)))
  // CHECK: proved {{.*}} 'between'
  EACH(float, between, out = EITHER(a[i] < 0 ? 0 : a[i] > 6 ? 6 : a[i], fminf(fmaxf(a[i], 0), 6)))
  // CHECK: proved {{.*}} 'within'
  EACH(int, within, out = EITHER(k[i] > 255 ? 255 : k[i] < 0 ? 0 : k[i], max(min(k[i], 255), 0)))
  // CHECK: proved {{.*}} 'masked'
  EACH(float, masked, out = EITHER(b[i] > 0 ? a[i] : 0, a[i] * (b[i] > 0)))
  // CHECK: proved {{.*}} 'bitwise'
  EACH(int, bitwise, unsigned u = k[i]; out = EITHER(u / 2 + u % 256 - 1 - u, (u >> 1) + (u & 255) + ~u))
  // CHECK: proved {{.*}} 'size'
  EACH(float, size, out = EITHER(a[i] < 0 ? -a[i] : a[i], fabsf(a[i])))
  // CHECK: proved {{.*}} 'nested'
  EACH(float, nested, EITHER(if (a[i] > 3 && b[i] > 4) out = a[i]; else out = b[i],
                             out = b[i]; if (b[i] > 4) if (a[i] > 3) out = a[i]))
  // CHECK: proved {{.*}} 'counted'
  EACH(int, counted, EITHER(if (a[i] > 5) atomicAdd(counted, 1), atomicAdd(counted, a[255 - i] > 5)))
  // CHECK: proved {{.*}} 'mixed'
  EACH(int, mixed, out = EITHER(k[i] ^ k[0] ^ 5, 4 ^ k[0] ^ 1 ^ k[i]))
  // CHECK: proved {{.*}} 'precise' {{.*}} as real numbers
  EACH(double, precise, out = EITHER((d[i] + d[0]) + d[1], d[i] + (d[0] + d[1])))
  // CHECK: proved {{.*}} 'swapped'
  EACH(float2, swapped, EITHER(out.x = pairs[i].y; out.y = pairs[i].x,
                               float2 own = pairs[i]; out = make_float2(own.y, own.x)))
  // CHECK: proved {{.*}} 'brighter'
  EACH(unsigned char, brighter, out = EITHER(bytes[i] + 9 + bytes[0], bytes[0] + bytes[i] + 9))
  // CHECK: proved {{.*}} 'local'
  EACH(float, local, float own[4]; for (int j = 0; j < 4; ++j) own[j] = a[j] + j;
       out = EITHER(own[i % 4], a[i % 4] + i % 4))
  // CHECK: holds for all values of the uploaded data
  // CHECK: certainty {{.*}} once in 10^1{{[0-9]}} proofs
  // CHECK: checks every address and branch is covered
}
