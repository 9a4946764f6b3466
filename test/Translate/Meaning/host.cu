// The host's side: the last error whatever the arguments, the capability beside
// __CUDA_ARCH__, functions passed by address, and overloads that HIP would merge.
// The expected output was recorded on an H100, with nvcc 13.0.
// RUN: same-when-ported %s %t
// RUN: diff %t/h100.out %S/Inputs/host.h100.txt

#include <cstdio>
#include <cuda.h>
#include <memory>

#define TRACE(call) printf("%s: %d\n", #call, call != cudaSuccess)

__global__ void architecture(int *out) {
#ifdef __CUDA_ARCH__
  *out = __CUDA_ARCH__;
#endif
}

static bool failed(cudaError_t status) { return status != cudaSuccess; }
static bool failed(CUresult status) { return status != CUDA_SUCCESS; }

static bool pick(int device) {
  if (cudaSetDevice(device) != cudaSuccess)
    return false;
  return true;
}

static void ask(int *out) {
  architecture<<<1, 1>>>(out);
  printf("%d\n", failed(cudaGetLastError()));
}

template <cudaError_t (*Allocate)(void **, size_t)> void *allocated(size_t bytes) {
  void *memory = nullptr;
  Allocate(&memory, bytes);
  return memory;
}
template <typename Function, typename... Values> int call(Function function, Values... values) {
  return function(values...);
}

int main(int argc, char **) {
  int *out, major, minor;
  cudaMallocManaged(&out, sizeof(int));
  cudaSetDevice(argc + 50);
  ask(out);
  pick(argc + 50);
  ask(out);
  TRACE(cudaSetDevice(argc + 50));
  ask(out);
  ask(out);

  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0);
  cudaDeviceSynchronize();
  printf("%d %d %d\n", *out, 100 * device.major + 10 * device.minor, 100 * major + 10 * minor);

  std::unique_ptr<void, decltype(&cudaFreeHost)> pinned(allocated<cudaMallocHost>(8), cudaFreeHost);
  cudaError_t (*create)(cudaEvent_t *, unsigned) = cudaEventCreate;
  cudaError_t (*typed)(float **, size_t) = &cudaMalloc<float>;
  cudaEvent_t event;
  float *floats;
  printf("%d %d ", create(&event, cudaEventDisableTiming), typed(&floats, 8));
  printf("%d %d\n", call(cudaMemset, floats, 0, 8), failed(CUDA_ERROR_INVALID_VALUE));
  cudaEventDestroy(event);
  cudaFree(floats);
  cudaFree(out);
}
