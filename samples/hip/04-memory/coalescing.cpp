// Memory is fetched in sectors of 32 bytes. A warp whose lanes read
// neighbouring floats needs 4 of them; one whose lanes read far apart needs 32.
// Both kernels here double the same matrix. The second is meant to be flagged.
//
// Usage: coalescing [SIDE]
//
// Timings differ from one real GPU to the next:
// gpuport-verify: ignore-lines ^time

#include <chrono>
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

static int size_argument(int argc, char **argv, int usual, int most) {
  long size = argc > 1 ? strtol(argv[1], nullptr, 10) : usual;
  if (size < 1 || size > most) {
    fprintf(stderr, "the size must be from 1 to %d\n", most);
    exit(EXIT_FAILURE);
  }
  return size;
}

template <typename Work> static double cpu_ms(Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  auto stop = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::milli>(stop - start).count();
}

// Runs `work` twice and times the second run: the first pays for start-up.
template <typename Work> static float gpu_ms(Work work) {
  hipEvent_t start, stop;
  CHECK(hipEventCreate(&start));
  CHECK(hipEventCreate(&stop));
  work();
  CHECK(hipEventRecord(start));
  work();
  CHECK(hipEventRecord(stop));
  CHECK(hipEventSynchronize(stop));
  float ms = 0;
  CHECK(hipEventElapsedTime(&ms, start, stop));
  CHECK(hipEventDestroy(start));
  CHECK(hipEventDestroy(stop));
  return ms;
}

// Neighbouring threads go along a row.
__global__ void coalesced(const float *in, float *out, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y;
  if (column < n)
    out[row * n + column] = 2 * in[row * n + column];
}

// Neighbouring threads go down a column, n floats apart.
__global__ void strided(const float *in, float *out, int n) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  int column = blockIdx.y;
  if (row < n)
    out[row * n + column] = 2 * in[row * n + column];
}

int main(int argc, char **argv) {
  const int n = size_argument(argc, argv, 200, 1 << 14);
  const size_t bytes = size_t(n) * n * sizeof(float);
  std::vector<float> in(n * n), out(in.size()), expected(in.size());
  for (int i = 0; i < n * n; ++i)
    in[i] = i % 1021;
  double cpu = cpu_ms([&] {
    for (int i = 0; i < n * n; ++i)
      expected[i] = 2 * in[i];
  });

  float *d_in, *d_out;
  CHECK(hipMalloc(&d_in, bytes));
  CHECK(hipMalloc(&d_out, bytes));
  CHECK(hipMemcpy(d_in, in.data(), bytes, hipMemcpyHostToDevice));
  const int threads = 256;
  dim3 grid((n + threads - 1) / threads, n);

  float along = gpu_ms([&] {
    coalesced<<<grid, threads>>>(d_in, d_out, n);
    CHECK(hipGetLastError());
  });
  CHECK(hipMemcpy(out.data(), d_out, bytes, hipMemcpyDeviceToHost));
  int wrong = out != expected;

  CHECK(hipMemset(d_out, 0, bytes));
  float down = gpu_ms([&] {
    strided<<<grid, threads>>>(d_in, d_out, n);
    CHECK(hipGetLastError());
  });
  CHECK(hipMemcpy(out.data(), d_out, bytes, hipMemcpyDeviceToHost));
  wrong += out != expected;

  CHECK(hipFree(d_in));
  CHECK(hipFree(d_out));
  printf("%d x %d floats\n", n, n);
  printf("time on the CPU %9.3f ms\n", cpu);
  printf("time coalesced  %9.3f ms\n", along);
  printf("time strided    %9.3f ms\n", down);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
