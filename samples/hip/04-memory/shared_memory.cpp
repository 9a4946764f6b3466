// Each output is the sum of seven neighbouring inputs, so each input is wanted
// seven times. A block reads its inputs once, into shared memory: a small, fast
// store that its threads have in common.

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

constexpr int RADIUS = 3;

__global__ void window_sums(const int *in, int *out, int n) {
  extern __shared__ int window[]; // Its size is given at the launch.
  int first = int(blockIdx.x * blockDim.x) - RADIUS;
  for (int j = threadIdx.x; j < blockDim.x + 2 * RADIUS; j += blockDim.x)
    window[j] = first + j >= 0 && first + j < n ? in[first + j] : 0;
  __syncthreads(); // Nobody reads before everybody has written.

  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    int sum = 0;
    for (int j = 0; j <= 2 * RADIUS; ++j)
      sum += window[threadIdx.x + j];
    out[i] = sum;
  }
}

int main() {
  const int n = 3001, threads = 128;
  std::vector<int> in(n), out(n);
  for (int i = 0; i < n; ++i)
    in[i] = i * i % 97;
  int *d_in, *d_out;
  CHECK(hipMalloc(&d_in, n * sizeof(int)));
  CHECK(hipMalloc(&d_out, n * sizeof(int)));
  CHECK(hipMemcpy(d_in, in.data(), n * sizeof(int), hipMemcpyHostToDevice));

  const size_t shared_bytes = (threads + 2 * RADIUS) * sizeof(int);
  window_sums<<<(n + threads - 1) / threads, threads, shared_bytes>>>(d_in,
                                                                      d_out, n);
  CHECK(hipGetLastError());

  CHECK(hipMemcpy(out.data(), d_out, n * sizeof(int), hipMemcpyDeviceToHost));
  CHECK(hipFree(d_in));
  CHECK(hipFree(d_out));

  int wrong = 0;
  for (int i = 0; i < n; ++i) {
    int sum = 0;
    for (int j = i - RADIUS; j <= i + RADIUS; ++j)
      sum += j >= 0 && j < n ? in[j] : 0;
    wrong += out[i] != sum;
  }
  printf("%d sums, with %zu bytes of shared memory a block\n", n, shared_bytes);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
