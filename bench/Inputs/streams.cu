// Keeps many streams alive, and prints the CPU seconds that a pattern of work on them takes.
// Usage: streams PATTERN COUNT

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

__global__ void bump(int *cell) { ++*cell; }

// The C library's clocks would give the time that gpuport predicts for a real GPU.
static double cpuSeconds() {
  timespec now;
  syscall(SYS_clock_gettime, CLOCK_PROCESS_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec * 1e-9;
}

int main(int, char **arguments) {
  const std::string pattern = arguments[1];
  const int count = atoi(arguments[2]), rounds = 8;
  int *cells, *copies;
  cudaMallocManaged(&cells, count * sizeof(int));
  cudaMallocHost(&copies, count * sizeof(int));
  cudaMemset(cells, 0, count * sizeof(int));
  std::vector<cudaStream_t> streams(count);
  cudaEvent_t event;
  cudaEventCreate(&event);

  double start = cpuSeconds();
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  auto follow = [&](cudaStream_t later, cudaStream_t earlier) {
    cudaEventRecord(event, earlier);
    cudaStreamWaitEvent(later, event);
  };
  for (int round = 0; round < rounds; ++round) {
    for (int i = 0; i < count; ++i) {
      if (pattern == "join")
        follow(streams[i], streams[0]);
      if (pattern == "chain")
        follow(streams[i], streams[(i + count - 1) % count]);
      bump<<<1, 1, 0, streams[i]>>>(cells + i);
      if (pattern == "copy")
        cudaMemcpyAsync(copies + i, cells + i, sizeof(int), cudaMemcpyDefault, streams[i]);
    }
    if (pattern == "legacy")
      bump<<<1, 1>>>(copies);
    for (cudaStream_t stream : streams) {
      if (pattern == "wait" || pattern == "copy")
        cudaStreamSynchronize(stream);
      if (pattern == "join")
        follow(streams[0], stream);
    }
  }
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i)
    if (cells[i] != rounds)
      return 1;
  for (cudaStream_t stream : streams)
    cudaStreamDestroy(stream);
  printf("%f\n", cpuSeconds() - start);
  cudaFree(cells);
  cudaFreeHost(copies);
}
