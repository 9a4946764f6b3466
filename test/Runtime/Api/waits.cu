// The host waits in the calls that wait on an H100, and in no others. An event
// in an unrelated stream shows where the host was when a call returned. The
// hardware was given an argument, which keeps its kernel busy for that long.
// RUN: gpuport run --no-check %s | diff %S/Inputs/waits.h100 -

#include <cstdio>
#include <cstdlib>

constexpr size_t Large = 8 << 20;

__device__ int symbol;
__global__ void spin(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {
  }
}

static long long cycles;
static char pageable[64], registered[4096], *device, *pinned, *managed, *spare, *sparePinned;
static cudaStream_t legacy, blocking, second, independent, witness;
static cudaEvent_t busy, returned, marker;

template <typename F> static void probe(const char *text, cudaStream_t stream, F call) {
  spin<<<1, 1, 0, stream>>>(cycles);
  cudaMemcpyAsync(device + 64, pinned + 64, Large, cudaMemcpyHostToDevice, stream);
  cudaEventRecord(busy, stream);
  cudaError_t result = call();
  cudaEventRecord(returned, witness);
  cudaDeviceSynchronize();
  float ms;
  cudaEventElapsedTime(&ms, busy, returned);
  printf("%s: %s\n", text, result ? "fails" : ms >= 0 ? "waits" : "returns");
}

#define PROBE(stream, ...) probe(#stream " busy, " #__VA_ARGS__, stream, [] { return __VA_ARGS__; })

int main(int argc, char **argv) {
  cycles = argc > 1 ? atoll(argv[1]) : 0;
  cudaMalloc(&device, Large + 64);
  cudaMallocHost(&pinned, Large + 64);
  cudaMallocManaged(&managed, 64);
  cudaMallocHost(&sparePinned, 64);
  cudaHostRegister(registered, sizeof registered, 0);
  cudaStreamCreate(&blocking);
  cudaStreamCreate(&second);
  cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&witness, cudaStreamNonBlocking);
  for (cudaEvent_t *event : {&busy, &returned, &marker})
    cudaEventCreate(event);
  const auto any = cudaMemcpyDefault;

  PROBE(legacy, cudaMemcpy(pageable, device, 8, any));
  PROBE(legacy, cudaMemcpy(pageable, device, 0, any));
  PROBE(legacy, cudaMemcpy(device, pageable, 8, any));
  PROBE(legacy, cudaMemcpy(device, pinned, 8, any));
  PROBE(legacy, cudaMemcpy(device, device + 8, 8, any));
  PROBE(legacy, cudaMemcpy(managed, device, 8, any));
  PROBE(legacy, cudaMemcpy(device, managed, 8, any));
  PROBE(legacy, cudaMemcpy(pageable, pageable + 8, 8, any));
  PROBE(legacy, cudaMemcpyToSymbol(symbol, pageable, 4));
  PROBE(legacy, cudaMemset(device, 0, 8));
  PROBE(legacy, cudaMemset(pinned, 0, 8));
  PROBE(legacy, cudaMemset(managed, 0, 8));
  PROBE(legacy, cudaMemsetAsync(pinned, 0, 8));
  PROBE(legacy, cudaMemcpyAsync(pinned, device, 8, any));
  PROBE(legacy, cudaMemcpyAsync(registered, device, 8, any));
  PROBE(legacy, cudaMemcpyAsync(pageable, device, 8, any));
  PROBE(legacy, cudaMemcpyAsync(device, pageable, 8, any));
  PROBE(legacy, cudaMemcpyAsync(pinned, pinned + 8, 8, any));
  PROBE(legacy, cudaMemcpyAsync(managed, pinned, 8, any));
  PROBE(legacy, cudaMemcpyAsync(managed, pageable, 8, any));
  PROBE(legacy, cudaStreamSynchronize(blocking));
  PROBE(legacy, cudaStreamSynchronize(independent));
  PROBE(legacy, (cudaEventRecord(marker, blocking), cudaEventSynchronize(marker)));
  PROBE(blocking, cudaStreamSynchronize(legacy));
  PROBE(blocking, cudaStreamSynchronize(second));
  PROBE(blocking, cudaMemcpy(pageable, device, 8, any));
  PROBE(blocking, (cudaEventRecord(marker), cudaEventSynchronize(marker)));
  PROBE(blocking, (cudaStreamWaitEvent(second, busy), cudaStreamSynchronize(second)));
  PROBE(cudaStreamPerThread, cudaMemcpy(pageable, device, 8, any));
  PROBE(cudaStreamPerThread, cudaStreamSynchronize(blocking));
  PROBE(independent, cudaStreamSynchronize(legacy));
  PROBE(independent, cudaMemcpy(pageable, device, 8, any));
  PROBE(independent, cudaMalloc(&spare, 64));
  PROBE(independent, cudaFree(nullptr));
  PROBE(independent, cudaFree(spare));
  PROBE(independent, cudaFreeHost(sparePinned));
  PROBE(independent, cudaHostUnregister(registered));
  PROBE(independent, cudaMallocAsync(&spare, 64, independent));
  PROBE(independent, cudaFreeAsync(spare, independent));
  PROBE(independent, cudaDeviceSynchronize());
  cudaDeviceReset();
}
