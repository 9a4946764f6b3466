// A small Thrust program, whose time all goes to compiling it.
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

int main() {
  const int n = 1000;
  thrust::device_vector<int> values(n);
  thrust::sequence(values.begin(), values.end(), n, -1);
  thrust::sort(values.begin(), values.end());
  int total = thrust::reduce(values.begin(), values.end());
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  printf("%d\n", total);
  return values.back() != total;
}
