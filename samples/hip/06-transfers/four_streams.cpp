// A GPU can copy in, compute and copy out at the same time. Cut the work into
// chunks and deal them out to streams, and one chunk's result travels back
// while the next one's input arrives. Only pinned memory can be copied that
// way.
//
// Usage: four_streams [ELEMENTS]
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

constexpr int CHUNKS = 8;

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    c[i] = a[i] + b[i];
}

int main(int argc, char **argv) {
  const int n = size_argument(argc, argv, 200003, 1 << 28);
  const size_t bytes = n * sizeof(float);
  float *a, *b, *c, *d_a, *d_b, *d_c;
  CHECK(hipHostMalloc(&a, bytes));
  CHECK(hipHostMalloc(&b, bytes));
  CHECK(hipHostMalloc(&c, bytes));
  CHECK(hipMalloc(&d_a, bytes));
  CHECK(hipMalloc(&d_b, bytes));
  CHECK(hipMalloc(&d_c, bytes));
  for (int i = 0; i < n; ++i) {
    a[i] = i % 1000;
    b[i] = 0.25f * (i % 37);
  }
  std::vector<float> expected(n);
  double cpu = cpu_ms([&] {
    for (int i = 0; i < n; ++i)
      expected[i] = a[i] + b[i];
  });
  printf("%d elements in %d chunks\n", n, CHUNKS);
  printf("time on the CPU   %9.3f ms\n", cpu);

  hipStream_t streams[4];
  for (hipStream_t &stream : streams)
    CHECK(hipStreamCreate(&stream));
  const int chunk = (n + CHUNKS - 1) / CHUNKS;
  int wrong = 0;
  for (int used : {1, 4}) {
    std::fill(c, c + n, 0.0f);
    float ms = gpu_ms([&] {
      for (int first = 0; first < n; first += chunk) {
        hipStream_t stream = streams[first / chunk % used];
        const int count = std::min(chunk, n - first); // The last one is short.
        const size_t size = count * sizeof(float);
        CHECK(hipMemcpyAsync(d_a + first, a + first, size,
                              hipMemcpyHostToDevice, stream));
        CHECK(hipMemcpyAsync(d_b + first, b + first, size,
                              hipMemcpyHostToDevice, stream));
        add<<<(count + 255) / 256, 256, 0, stream>>>(d_a + first, d_b + first,
                                                     d_c + first, count);
        CHECK(hipGetLastError());
        CHECK(hipMemcpyAsync(c + first, d_c + first, size,
                              hipMemcpyDeviceToHost, stream));
      }
      CHECK(hipDeviceSynchronize());
    });
    wrong += !std::equal(c, c + n, expected.begin());
    printf("time, streams: %d %10.3f ms\n", used, ms);
  }

  for (hipStream_t stream : streams)
    CHECK(hipStreamDestroy(stream));
  for (float *pinned : {a, b, c})
    CHECK(hipHostFree(pinned));
  for (float *device : {d_a, d_b, d_c})
    CHECK(hipFree(device));
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
