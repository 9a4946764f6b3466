// The block size changes how well a kernel fills the GPU, but not its result.
// Occupancy is the share of a multiprocessor's threads that can be resident.
//
// The indented lines depend on the GPU:
// gpuport-verify: ignore-lines ^  [a-z]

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

__global__ void square(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = i * i;
}

static int count_wrong(int *d_out, int n, int threads) {
  CHECK(hipMemset(d_out, 0, n * sizeof(int)));
  square<<<(n + threads - 1) / threads, threads>>>(d_out, n);
  CHECK(hipGetLastError());
  std::vector<int> out(n);
  CHECK(hipMemcpy(out.data(), d_out, n * sizeof(int), hipMemcpyDeviceToHost));
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != i * i;
  return wrong;
}

int main() {
  const int n = 5003;
  hipDeviceProp_t gpu;
  CHECK(hipGetDeviceProperties(&gpu, 0));
  int *d_out;
  CHECK(hipMalloc(&d_out, n * sizeof(int)));

  int wrong = 0;
  for (int threads : {32, 100, 256, 768, 1024}) {
    int resident = 0;
    CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&resident, square,
                                                        threads, 0));
    printf("%d threads a block\n", threads);
    printf("  resident blocks %d, occupancy %d%%\n", resident,
           100 * resident * threads / gpu.maxThreadsPerMultiProcessor);
    wrong += count_wrong(d_out, n, threads);
  }

  int least_blocks = 0, suggested = 0;
  CHECK(hipOccupancyMaxPotentialBlockSize(&least_blocks, &suggested, square, 0,
                                           0));
  puts("the runtime's choice");
  printf("  threads %d, in at least %d blocks\n", suggested, least_blocks);
  wrong += count_wrong(d_out, n, suggested);

  CHECK(hipFree(d_out));
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
