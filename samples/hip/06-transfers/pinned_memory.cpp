// The system may move ordinary (pageable) memory at any time, so the driver
// copies it through a buffer of its own. Pinned memory stays where it is, and
// the GPU reads it directly.
//
// Usage: pinned_memory [ELEMENTS]
//
// Timings differ from one real GPU to the next:
// gpuport-verify: ignore-lines ^time

#include <algorithm>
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

__global__ void negate(int *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] = -values[i];
}

// Times a trip to the GPU and back, and returns the number of wrong elements.
static int round_trip(const char *name, int *in, int *out, int n) {
  const size_t bytes = n * sizeof(int);
  for (int i = 0; i < n; ++i)
    in[i] = i;
  int *d_values;
  CHECK(hipMalloc(&d_values, bytes));
  float up = gpu_ms(
      [&] { CHECK(hipMemcpy(d_values, in, bytes, hipMemcpyHostToDevice)); });
  negate<<<(n + 255) / 256, 256>>>(d_values, n);
  CHECK(hipGetLastError());
  float down = gpu_ms(
      [&] { CHECK(hipMemcpy(out, d_values, bytes, hipMemcpyDeviceToHost)); });
  CHECK(hipFree(d_values));

  printf("time %-10s %9.3f ms up, %9.3f ms down\n", name, up, down);
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += out[i] != -i;
  return wrong;
}

int main(int argc, char **argv) {
  const int n = size_argument(argc, argv, 100003, 1 << 28);
  printf("%zu bytes each way\n", n * sizeof(int));
  std::vector<int> in(n), out(n);
  double cpu = cpu_ms([&] { std::copy(in.begin(), in.end(), out.begin()); });
  printf("time on the CPU %9.3f ms for one copy\n", cpu);
  int wrong = round_trip("pageable", in.data(), out.data(), n);

  int *pinned_in, *pinned_out;
  CHECK(hipHostMalloc(&pinned_in, n * sizeof(int)));
  CHECK(hipHostMalloc(&pinned_out, n * sizeof(int)));
  wrong += round_trip("pinned", pinned_in, pinned_out, n);
  CHECK(hipHostFree(pinned_in));
  CHECK(hipHostFree(pinned_out));
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
