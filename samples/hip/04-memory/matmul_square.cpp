// Multiply two square matrices, with one thread for each element of the result.
// There are n multiplications for each element copied, so the GPU wins by more
// the larger n is.
//
// Usage: matmul_square [SIDE]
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

__host__ __device__ float row_times_column(const float *a, const float *b,
                                           int row, int column, int n) {
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += a[row * n + i] * b[i * n + column];
  return sum;
}

__global__ void multiply(const float *a, const float *b, float *c, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < n && column < n)
    c[row * n + column] = row_times_column(a, b, row, column, n);
}

int main(int argc, char **argv) {
  const int n = size_argument(argc, argv, 67, 1 << 13);
  const size_t bytes = size_t(n) * n * sizeof(float);
  // Small whole numbers add up exactly, in any order.
  std::vector<float> a(n * n), b(a.size()), c(a.size()), expected(a.size());
  for (int i = 0; i < n * n; ++i) {
    a[i] = i % 7 - 3;
    b[i] = i % 11 - 4;
  }

  float *d_a, *d_b, *d_c;
  CHECK(hipMalloc(&d_a, bytes));
  CHECK(hipMalloc(&d_b, bytes));
  CHECK(hipMalloc(&d_c, bytes));
  CHECK(hipMemcpy(d_a, a.data(), bytes, hipMemcpyHostToDevice));
  CHECK(hipMemcpy(d_b, b.data(), bytes, hipMemcpyHostToDevice));
  dim3 block(32, 8);
  dim3 grid((n + block.x - 1) / block.x, (n + block.y - 1) / block.y);
  float gpu = gpu_ms([&] {
    multiply<<<grid, block>>>(d_a, d_b, d_c, n);
    CHECK(hipGetLastError());
  });
  CHECK(hipMemcpy(c.data(), d_c, bytes, hipMemcpyDeviceToHost));
  CHECK(hipFree(d_a));
  CHECK(hipFree(d_b));
  CHECK(hipFree(d_c));

  double cpu = cpu_ms([&] {
    for (int row = 0; row < n; ++row)
      for (int column = 0; column < n; ++column)
        expected[row * n + column] =
            row_times_column(a.data(), b.data(), row, column, n);
  });
  int wrong = c != expected;
  printf("%d x %d matrices\n", n, n);
  printf("time on the CPU %9.3f ms\n", cpu);
  printf("time on the GPU %9.3f ms\n", gpu);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
