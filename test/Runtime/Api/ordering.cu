// Every way of ordering work is known to the checks, so correct code raises
// nothing; and where the order is left to luck, they say so.
// RUN: gpuport cc %s -o %t
// RUN: %t 2>&1 | FileCheck %s --check-prefix=CLEAN --implicit-check-not=missing-sync
// RUN: (%t racy || true) 2>&1 | FileCheck %s --check-prefix=RACY --implicit-check-not=missing-sync
// RUN: sed -f %S/Inputs/to-hip.sed %s > %t.hip
// RUN: gpuport cc %t.hip -o %t
// RUN: %t 2>&1 | FileCheck %s --check-prefix=CLEAN --implicit-check-not=missing-sync
// RUN: (%t racy || true) 2>&1 | FileCheck %s --check-prefix=RACY --implicit-check-not=missing-sync

#include <cstdio>
#include <thread>

__global__ void bump(int *v) { ++*v; }
__global__ void bumpInGraph(int *v) { ++*v; } // RACY-DAG: :[[@LINE]]:{{.*}}missing-sync

static int *value, *device;
static cudaStream_t blocking, independent;
static cudaEvent_t event;

static void ordered() {
  bump<<<1, 1, 0, blocking>>>(value);
  bump<<<1, 1>>>(value);
  bump<<<1, 1, 0, cudaStreamPerThread>>>(value);
  cudaEventRecord(event, cudaStreamPerThread);
  cudaStreamWaitEvent(independent, event, 0);
  bump<<<1, 1, 0, independent>>>(value);
  cudaLaunchHostFunc(independent, [](void *) { ++*value; }, nullptr);
  while (cudaStreamQuery(independent) == cudaErrorNotReady) {
  }
  ++*value;

  // Work outlives its stream, and streams made later do not inherit it.
  for (int i = 0; i < 100; ++i) {
    cudaStream_t brief;
    cudaStreamCreate(&brief);
    bump<<<1, 1, 0, brief>>>(value);
    cudaStreamDestroy(brief);
    bump<<<1, 1>>>(value);
  }
  int pageable = 0;
  cudaMemcpyAsync(device, &pageable, sizeof(int), cudaMemcpyHostToDevice);
  pageable = 1;
  cudaMemcpyAsync(&pageable, device, sizeof(int), cudaMemcpyDeviceToHost);
  *value += pageable;

  int *scratch;
  cudaMallocAsync(&scratch, sizeof(int), independent);
  cudaMemsetAsync(scratch, 0, sizeof(int), independent);
  bump<<<1, 1, 0, independent>>>(scratch);
  cudaFreeAsync(scratch, independent);
  std::thread([] { bump<<<1, 1, 0, independent>>>(value); }).join();
  cudaMalloc(&scratch, 4);
  cudaFree(scratch);
  printf("value %d\n", *value); // CLEAN: value 207
}

static void racy() {
  cudaMemset(device, 0, sizeof(int));
  bump<<<1, 1, 0, independent>>>(device); // RACY-DAG: :[[@LINE]]:{{.*}}missing-sync
  cudaDeviceSynchronize();

  bump<<<1, 1>>>(value);
  cudaMemcpy(device, device + 1, sizeof(int), cudaMemcpyDeviceToDevice);
  cudaStreamSynchronize(independent);
  printf("%d\n", *value); // RACY-DAG: :[[@LINE]]:{{.*}}missing-sync
  cudaDeviceSynchronize();

  cudaGraph_t graph;
  cudaGraphExec_t run;
  cudaStreamBeginCapture(blocking, cudaStreamCaptureModeGlobal);
  cudaEventRecord(event, blocking);
  cudaStreamWaitEvent(independent, event, 0);
  bump<<<1, 1, 0, blocking>>>(value);
  bumpInGraph<<<1, 1, 0, independent>>>(value);
  cudaEventRecord(event, independent);
  cudaStreamWaitEvent(blocking, event, 0);
  cudaStreamEndCapture(blocking, &graph);
  cudaGraphInstantiateWithFlags(&run, graph, 0);
  cudaEventRecord(event, blocking);
  cudaGraphLaunch(run, blocking);

  float ms;
  cudaEvent_t end;
  cudaEventCreate(&end);
  cudaEventRecord(end, blocking);
  cudaEventElapsedTime(&ms, event, end); // RACY-DAG: :[[@LINE]]:{{.*}}warning{{.*}}missing-sync
}

int main(int argc, char **) {
  cudaMallocManaged(&value, sizeof(int));
  cudaMalloc(&device, 2 * sizeof(int));
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  *value = 0;
  argc > 1 ? racy() : ordered();
  cudaDeviceReset();
}
