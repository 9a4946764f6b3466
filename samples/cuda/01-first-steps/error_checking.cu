// Three mistakes, made on purpose. None of them stops the program or prints a
// word: the only sign is a status, which you have to look at.
//
// The first launch is meant to be flagged.

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

#define CHECK(call) check((call), __LINE__)

static void check(cudaError_t status, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

__global__ void do_nothing() {}

// Returns 1 if the mistake went unnoticed.
static int expect_error(const char *mistake, cudaError_t status) {
  printf("%s: %s (%s)\n", mistake, cudaGetErrorName(status),
         cudaGetErrorString(status));
  // The runtime remembers its last error until somebody asks for it.
  (void)cudaGetLastError();
  return status == cudaSuccess;
}

int main() {
  int devices = 0;
  CHECK(cudaGetDeviceCount(&devices));
  int wrong =
      expect_error("a device that is not there", cudaSetDevice(devices));

  void *petabyte = nullptr;
  wrong += expect_error("more memory than there is",
                        cudaMalloc(&petabyte, size_t(1) << 50));
  CHECK(cudaFree(petabyte)); // Freeing a null pointer is no mistake.

  // A launch has no return value, so its status must be fetched.
  do_nothing<<<1, 2048>>>();
  wrong += expect_error("too many threads in a block", cudaGetLastError());

  // None of these errors lasts. A fault inside a kernel would.
  do_nothing<<<1, 1024>>>();
  CHECK(cudaGetLastError());
  CHECK(cudaDeviceSynchronize());
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
