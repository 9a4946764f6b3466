// A stream is a queue: its work runs in order. Different streams have no order,
// with one exception. The default stream waits for ordinary streams, and they
// wait for it. A non-blocking stream opts out, and needs an event instead.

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

// Appends a digit, so that the result spells out the order of the launches.
__global__ void append(int *numbers, int digit, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    numbers[i] = 10 * numbers[i] + digit;
}

int main() {
  const int n = 1009, threads = 256, blocks = (n + threads - 1) / threads;
  int *d_numbers;
  CHECK(hipMalloc(&d_numbers, n * sizeof(int)));
  CHECK(hipMemset(d_numbers, 0, n * sizeof(int)));
  hipStream_t first, second, independent;
  CHECK(hipStreamCreate(&first));
  CHECK(hipStreamCreate(&second));
  CHECK(hipStreamCreateWithFlags(&independent, hipStreamNonBlocking));
  hipEvent_t ready;
  CHECK(hipEventCreate(&ready));

  append<<<blocks, threads, 0, first>>>(d_numbers, 1, n);
  CHECK(hipGetLastError());
  append<<<blocks, threads>>>(d_numbers, 2, n); // Waits for `first`.
  CHECK(hipGetLastError());
  append<<<blocks, threads, 0, second>>>(d_numbers, 3, n); // Waits for that.
  CHECK(hipGetLastError());

  CHECK(hipEventRecord(ready, second));
  CHECK(hipStreamWaitEvent(independent, ready, 0));
  append<<<blocks, threads, 0, independent>>>(d_numbers, 4, n);
  CHECK(hipGetLastError());
  CHECK(hipStreamSynchronize(independent)); // The copy would not wait for it.

  std::vector<int> numbers(n);
  CHECK(hipMemcpy(numbers.data(), d_numbers, n * sizeof(int),
                   hipMemcpyDeviceToHost));
  CHECK(hipEventDestroy(ready));
  for (hipStream_t stream : {first, second, independent})
    CHECK(hipStreamDestroy(stream));
  CHECK(hipFree(d_numbers));

  printf("the launches ran in the order %d\n", numbers[0]);
  int wrong = numbers != std::vector<int>(n, 1234);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
