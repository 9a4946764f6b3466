// Many threads count into the same bins. ++ is a read and then a write, and
// loses counts; atomicAdd is one step. Atomics on one address queue up, so each
// block counts in shared memory first, and adds its totals at the end.

#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <vector>

#define CHECK(call) check((call), __LINE__)

static void check(hipError_t status, int line) {
  if (status != hipSuccess) {
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

constexpr int BINS = 64;

__global__ void count(const unsigned char *values, unsigned *bins, int n) {
  __shared__ unsigned own[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
    own[bin] = 0;
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += gridDim.x * blockDim.x)
    atomicAdd(&own[values[i] % BINS], 1u);
  __syncthreads();

  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
    atomicAdd(&bins[bin], own[bin]);
}

int main() {
  const int n = 50021;
  std::vector<unsigned char> values(n);
  std::vector<unsigned> bins(BINS), expected(BINS);
  for (int i = 0; i < n; ++i) {
    values[i] = i % 31 + i % 17 + i % 13; // Like the sum of three dice.
    ++expected[values[i] % BINS];
  }

  unsigned char *d_values;
  unsigned *d_bins;
  CHECK(hipMalloc(&d_values, n));
  CHECK(hipMalloc(&d_bins, BINS * sizeof(unsigned)));
  CHECK(hipMemcpy(d_values, values.data(), n, hipMemcpyHostToDevice));
  CHECK(hipMemset(d_bins, 0, BINS * sizeof(unsigned)));

  count<<<12, 256>>>(d_values, d_bins, n);
  CHECK(hipGetLastError());

  CHECK(hipMemcpy(bins.data(), d_bins, BINS * sizeof(unsigned),
                   hipMemcpyDeviceToHost));
  CHECK(hipFree(d_values));
  CHECK(hipFree(d_bins));

  printf("%d values; bin 0 has %u and bin 29 has %u\n", n, bins[0], bins[29]);
  int wrong = bins != expected;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
