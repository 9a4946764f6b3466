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
#include <cuda_runtime.h>
#include <vector>

#define CHECK(call) check((call), __LINE__)

static void check(cudaError_t status, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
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
  cudaEvent_t start, stop;
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&stop));
  work();
  CHECK(cudaEventRecord(start));
  work();
  CHECK(cudaEventRecord(stop));
  CHECK(cudaEventSynchronize(stop));
  float ms = 0;
  CHECK(cudaEventElapsedTime(&ms, start, stop));
  CHECK(cudaEventDestroy(start));
  CHECK(cudaEventDestroy(stop));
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
  CHECK(cudaMallocHost(&a, bytes));
  CHECK(cudaMallocHost(&b, bytes));
  CHECK(cudaMallocHost(&c, bytes));
  CHECK(cudaMalloc(&d_a, bytes));
  CHECK(cudaMalloc(&d_b, bytes));
  CHECK(cudaMalloc(&d_c, bytes));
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

  cudaStream_t streams[4];
  for (cudaStream_t &stream : streams)
    CHECK(cudaStreamCreate(&stream));
  const int chunk = (n + CHUNKS - 1) / CHUNKS;
  int wrong = 0;
  for (int used : {1, 4}) {
    std::fill(c, c + n, 0.0f);
    float ms = gpu_ms([&] {
      for (int first = 0; first < n; first += chunk) {
        cudaStream_t stream = streams[first / chunk % used];
        const int count = std::min(chunk, n - first); // The last one is short.
        const size_t size = count * sizeof(float);
        CHECK(cudaMemcpyAsync(d_a + first, a + first, size,
                              cudaMemcpyHostToDevice, stream));
        CHECK(cudaMemcpyAsync(d_b + first, b + first, size,
                              cudaMemcpyHostToDevice, stream));
        add<<<(count + 255) / 256, 256, 0, stream>>>(d_a + first, d_b + first,
                                                     d_c + first, count);
        CHECK(cudaGetLastError());
        CHECK(cudaMemcpyAsync(c + first, d_c + first, size,
                              cudaMemcpyDeviceToHost, stream));
      }
      CHECK(cudaDeviceSynchronize());
    });
    wrong += !std::equal(c, c + n, expected.begin());
    printf("time, streams: %d %10.3f ms\n", used, ms);
  }

  for (cudaStream_t stream : streams)
    CHECK(cudaStreamDestroy(stream));
  for (float *pinned : {a, b, c})
    CHECK(cudaFreeHost(pinned));
  for (float *device : {d_a, d_b, d_c})
    CHECK(cudaFree(device));
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
