// A stream is a queue: its work runs in order. Different streams have no order,
// with one exception. The default stream waits for ordinary streams, and they
// wait for it. A non-blocking stream opts out, and needs an event instead.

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

// Appends a digit, so that the result spells out the order of the launches.
__global__ void append(int *numbers, int digit, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    numbers[i] = 10 * numbers[i] + digit;
}

int main() {
  const int n = 1009, threads = 256, blocks = (n + threads - 1) / threads;
  int *d_numbers;
  CHECK(cudaMalloc(&d_numbers, n * sizeof(int)));
  CHECK(cudaMemset(d_numbers, 0, n * sizeof(int)));
  cudaStream_t first, second, independent;
  CHECK(cudaStreamCreate(&first));
  CHECK(cudaStreamCreate(&second));
  CHECK(cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking));
  cudaEvent_t ready;
  CHECK(cudaEventCreate(&ready));

  append<<<blocks, threads, 0, first>>>(d_numbers, 1, n);
  CHECK(cudaGetLastError());
  append<<<blocks, threads>>>(d_numbers, 2, n); // Waits for `first`.
  CHECK(cudaGetLastError());
  append<<<blocks, threads, 0, second>>>(d_numbers, 3, n); // Waits for that.
  CHECK(cudaGetLastError());

  CHECK(cudaEventRecord(ready, second));
  CHECK(cudaStreamWaitEvent(independent, ready, 0));
  append<<<blocks, threads, 0, independent>>>(d_numbers, 4, n);
  CHECK(cudaGetLastError());
  CHECK(cudaStreamSynchronize(independent)); // The copy would not wait for it.

  std::vector<int> numbers(n);
  CHECK(cudaMemcpy(numbers.data(), d_numbers, n * sizeof(int),
                   cudaMemcpyDeviceToHost));
  CHECK(cudaEventDestroy(ready));
  for (cudaStream_t stream : {first, second, independent})
    CHECK(cudaStreamDestroy(stream));
  CHECK(cudaFree(d_numbers));

  printf("the launches ran in the order %d\n", numbers[0]);
  int wrong = numbers != std::vector<int>(n, 1234);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
