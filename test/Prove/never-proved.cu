// Each of these agrees on its own data, and is wrong for some other.
// RUN: exits 1 prove-both-ways %s %t > %t.out
// RUN: FileCheck %s --implicit-check-not='is equal' < %t.out
// CHECK: never-proved: different
// CHECK: difference on other data, only HIP faults, at {{.*}}never-proved.cu:[[#@LINE+7]]

#include "Harness.h"

__global__ void pick(const float *in, float *out) {
  // Every thread of the port stores there, and with this data all store the same.
  if (EITHER(threadIdx.x == kCount - 1, true))
    *out = in[threadIdx.x];
}

int main() {
  float *a = upload(1.0f), *b = upload(1.0f);
  int *k = upload(2), *tickets = upload(0);
  double *d = upload(4.0);

  // CHECK: tested {{.*}} 'other'
  EACH(float, other, out = a[i] + EITHER(b, a)[i])
  // CHECK: tested {{.*}} 'narrowed' {{.*}} formulas
  EACH(double, narrowed, EITHER(double, float) own = d[i]; out = own * own)
  // CHECK: tested {{.*}} 'widened'
  EACH(double, widened, EITHER(double, float) sum = 0; for (int j = 0; j < 4; ++j) sum += a[j]; out = sum)
  // CHECK: tested {{.*}} 'overflows'
  EACH(long long, overflows, out = EITHER((long long)k[i] * k[0], k[i] * k[0]))
  // CHECK: tested {{.*}} 'middle'
  EACH(int, middle, out = EITHER(k[i] + (k[0] - k[i]) / 2, (k[i] + k[0]) / 2))
  // CHECK: tested {{.*}} 'difference'
  EACH(int, difference, out = EITHER(k[i] < k[0], int(unsigned(k[i]) - k[0]) < 0))
  // CHECK: tested {{.*}} 'signs'
  EACH(int, signs, out = EITHER(max(k[i], 1), max(unsigned(k[i]), 1u)))
  // CHECK: tested {{.*}} 'shifted'
  EACH(int, shifted, out = EITHER(k[i] / 2, k[i] >> 1))
  // CHECK: tested {{.*}} 'boundary'
  EACH(int, boundary, out = EITHER(a[i] > 5, a[i] >= 5))
  // CHECK: tested {{.*}} 'start'
  EACH(float, start, out = fmaxf(a[i], EITHER(-INFINITY, -1e30f)))
  // CHECK: tested {{.*}} 'crossed'
  EACH(float, crossed, out = EITHER(fminf(fmaxf(b[i] * 9, 6), 0) + 6, fmaxf(fminf(b[i] * 9, 0), 6)))
  // CHECK: tested {{.*}} 'bits'
  EACH(int, bits, out = EITHER(__float_as_int(a[i] + b[i] - a[0]),
                               __float_as_int(a[i]) + __float_as_int(b[i]) - __float_as_int(a[0])))
  // CHECK: tested {{.*}} 'racy' {{.*}} may race
  EACH(int, racy, if (a[i] > 5) EITHER(atomicAdd(racy, 1), ++*racy))
  // CHECK: tested {{.*}} 'picked' {{.*}} may race
  RESULT(float, picked, pick<<<1, kCount>>>(a, picked))
  // CHECK: tested {{.*}} 'ordered' {{.*}} order of the threads at
  EACH(float, ordered, out = a[EITHER(i, atomicAdd(tickets, 1))])
  // CHECK: tested {{.*}} 'gathered' {{.*}} data forms an address at {{.*}}never-proved.cu:[[#@LINE+1]]
  EACH(float, gathered, out = a[EITHER(k[i] & 255, 2)])
  // CHECK: tested {{.*}} 'looped' {{.*}} data decides a loop
  EACH(float, looped, for (int j = 0; j < EITHER(k[i] % 8, 2); ++j) out += a[j])
}
