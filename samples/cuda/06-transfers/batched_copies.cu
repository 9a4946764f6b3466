// Every copy has a fixed cost of some microseconds, however small it is. To
// gather many small pieces on the host and send them together is far cheaper.
// The loop of small copies is meant to be flagged.
//
// Usage: batched_copies [PIECES]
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

constexpr int PIECE = 13;

__global__ void twice(int *values, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    values[i] *= 2;
}

static int count_wrong(int *d_values, int n) {
  twice<<<(n + 255) / 256, 256>>>(d_values, n);
  CHECK(cudaGetLastError());
  std::vector<int> values(n);
  CHECK(cudaMemcpy(values.data(), d_values, n * sizeof(int),
                   cudaMemcpyDeviceToHost));
  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += values[i] != 2 * (i / PIECE);
  return wrong;
}

int main(int argc, char **argv) {
  const int count = size_argument(argc, argv, 503, 1 << 20);
  const int n = count * PIECE;
  std::vector<std::vector<int>> pieces;
  for (int p = 0; p < count; ++p)
    pieces.emplace_back(PIECE, p);
  int *d_values;
  CHECK(cudaMalloc(&d_values, n * sizeof(int)));

  float singly = gpu_ms([&] {
    for (int p = 0; p < count; ++p)
      CHECK(cudaMemcpy(d_values + p * PIECE, pieces[p].data(),
                       PIECE * sizeof(int), cudaMemcpyHostToDevice));
  });
  int wrong = count_wrong(d_values, n);

  std::vector<int> batch(n);
  double gathering = cpu_ms([&] {
    for (int p = 0; p < count; ++p)
      std::copy(pieces[p].begin(), pieces[p].end(), batch.begin() + p * PIECE);
  });
  float together = gpu_ms([&] {
    CHECK(cudaMemcpy(d_values, batch.data(), n * sizeof(int),
                     cudaMemcpyHostToDevice));
  });
  wrong += count_wrong(d_values, n);

  CHECK(cudaFree(d_values));
  printf("%d pieces of %zu bytes\n", count, PIECE * sizeof(int));
  printf("time one by one %9.3f ms\n", singly);
  printf("time as a batch %9.3f ms, and %.3f ms on the CPU to gather it\n",
         together, gathering);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
