// y = a * x + b does two operations for eight bytes moved. Such a kernel waits
// for memory, so its measure is bytes a second, and not operations.
//
// Usage: vector_transform [ELEMENTS]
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

__global__ void transform(const float *x, float *y, float a, float b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + b;
}

int main(int argc, char **argv) {
  const int n = size_argument(argc, argv, 100003, 1 << 28);
  const size_t bytes = n * sizeof(float);
  const int threads = 256;
  std::vector<float> x(n), y(n), expected(n);
  for (int i = 0; i < n; ++i)
    x[i] = i % 1000;

  float *d_x, *d_y;
  CHECK(hipMalloc(&d_x, bytes));
  CHECK(hipMalloc(&d_y, bytes));
  CHECK(hipMemcpy(d_x, x.data(), bytes, hipMemcpyHostToDevice));
  float gpu = gpu_ms([&] {
    transform<<<(n + threads - 1) / threads, threads>>>(d_x, d_y, 2.5f, 1.0f,
                                                        n);
    CHECK(hipGetLastError());
  });
  CHECK(hipMemcpy(y.data(), d_y, bytes, hipMemcpyDeviceToHost));
  CHECK(hipFree(d_x));
  CHECK(hipFree(d_y));

  double cpu = cpu_ms([&] {
    for (int i = 0; i < n; ++i)
      expected[i] = 2.5f * x[i] + 1.0f;
  });
  int wrong = y != expected;
  printf("%d elements, %zu bytes read and written\n", n, 2 * bytes);
  printf("time on the CPU %9.3f ms, %7.1f GB/s\n", cpu, 2e-6 * bytes / cpu);
  printf("time on the GPU %9.3f ms, %7.1f GB/s\n", gpu, 2e-6 * bytes / gpu);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
