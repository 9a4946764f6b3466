// An int wraps round as on the GPU. Without checks, only a product surely does.
//
// RUN: %{as-hip}
// RUN: exits 1 gpuport run %s %{portable} -- fault 2>&1 | FileCheck %s --check-prefixes=CHECK,FAULT
// RUN: exits 1 gpuport run %t.hip %{portable} --profile -- fault 2>&1 | FileCheck %s --check-prefixes=CHECK,FAULT
// RUN: gpuport run %s %{portable} --no-check | FileCheck %s --check-prefix=PRODUCT
// RUN: gpuport run %t.hip %{portable} --no-check | FileCheck %s --check-prefix=PRODUCT

#include "portable.h"

// CHECK: 2147483647 -2147483648 -2147483648
// PRODUCT: -2147483648{{$}}
__global__ void offsets(long long *out, int first, int width) {
  out[threadIdx.x] = first + (int)threadIdx.x;
  if (threadIdx.x == 0)
    for (int row = 0; row <= width / 2; ++row) out[64] = row * width;
}

__global__ void markRow(char *table, int row, int width) {
  table[row * width + (int)threadIdx.x] = 1;
  // FAULT: int-overflow.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes table[-2147483648], but table has 64 bytes{{.*}} [out-of-bounds]
}

int main(int argc, char **) {
  long long *out;
  char *table;
  API(MallocManaged)(&out, 65 * sizeof *out);
  API(Malloc)(&table, 64);
  offsets<<<1, 64>>>(out, 2147483647 - 20, 65536);
  API(DeviceSynchronize)();
  printf("%lld %lld %lld\n", out[20], out[21], out[64]);
  if (argc > 1) markRow<<<1, 32>>>(table, 65536, 32768);
  API(Free)(out);
  API(Free)(table);
}
