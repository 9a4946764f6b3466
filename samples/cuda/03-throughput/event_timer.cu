// A launch returns before its kernel has run, so a stopwatch on the host times
// only the asking. Events are time stamps that the GPU takes as it gets to
// them.
// The stopwatch around the launch is meant to be flagged.
//
// Usage: event_timer [ELEMENTS]
//
// Timings differ from one real GPU to the next:
// gpuport-verify: ignore-lines ^time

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

class GpuTimer {
public:
  GpuTimer() {
    CHECK(cudaEventCreate(&start_));
    CHECK(cudaEventCreate(&stop_));
  }
  GpuTimer(const GpuTimer &) = delete;
  ~GpuTimer() {
    CHECK(cudaEventDestroy(start_));
    CHECK(cudaEventDestroy(stop_));
  }

  void start() { CHECK(cudaEventRecord(start_)); }

  float stop_ms() {
    CHECK(cudaEventRecord(stop_));
    CHECK(cudaEventSynchronize(stop_)); // Until the GPU has got that far.
    float ms = 0;
    CHECK(cudaEventElapsedTime(&ms, start_, stop_));
    return ms;
  }

private:
  cudaEvent_t start_, stop_;
};

__host__ __device__ unsigned scramble(unsigned x) {
  for (int round = 0; round < 100; ++round)
    x = (x ^ (x >> 15)) * 2654435761u + 1;
  return x;
}

__global__ void scramble_all(unsigned *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = scramble(i);
}

int main(int argc, char **argv) {
  const int n = size_argument(argc, argv, 20011, 1 << 28);
  std::vector<unsigned> out(n), expected(n);
  unsigned *d_out;
  CHECK(cudaMalloc(&d_out, n * sizeof(unsigned)));
  auto launch = [&] {
    scramble_all<<<(n + 255) / 256, 256>>>(d_out, n);
    CHECK(cudaGetLastError());
  };

  launch(); // The first launch loads the code, so leave it out.
  GpuTimer timer;
  timer.start();
  double asking = cpu_ms(launch);
  float running = timer.stop_ms();

  CHECK(cudaMemcpy(out.data(), d_out, n * sizeof(unsigned),
                   cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_out));

  double cpu = cpu_ms([&] {
    for (int i = 0; i < n; ++i)
      expected[i] = scramble(i);
  });
  int wrong = out != expected;
  printf("%d elements, the last is %u\n", n, out.back());
  printf("time on the CPU %9.3f ms\n", cpu);
  printf("time to launch  %9.3f ms\n", asking);
  printf("time on the GPU %9.3f ms\n", running);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
