// Graphs, captured and built, compute what they do on an H100 and break by the
// same rules. HIP's spelling gives the same.
// RUN: gpuport run %s | diff %S/Inputs/graphs.h100 -
// RUN: sed -f %S/Inputs/to-hip.sed %s > %t.hip
// RUN: gpuport run -I %S %t.hip | sed s/hip/cuda/g | diff %S/Inputs/graphs.h100 -

#include "Inputs/show.h"

__global__ void affine(int *v, int mul, int add) { v[threadIdx.x] = v[threadIdx.x] * mul + add; }
__global__ void sum(int *v) { v[threadIdx.x] += v[threadIdx.x + 4]; }

static int *device, *host;
static cudaStream_t first, second;
static cudaEvent_t forked, joined;

static void report(void *label) { printf("%s: %d %d\n", (char *)label, host[0], host[3]); }

static void describe(cudaGraph_t graph) {
  cudaGraphNode_t nodes[16];
  size_t count = 16, roots;
  cudaGraphGetNodes(graph, nodes, &count);
  cudaGraphGetRootNodes(graph, nullptr, &roots);
  printf("%zu roots, types", roots);
  for (size_t i = 0; i < count; ++i) {
    cudaGraphNodeType type;
    cudaGraphNodeGetType(nodes[i], &type);
    printf(" %d", type);
  }
  puts("");
}

static cudaGraph_t capture(int add) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMemcpyAsync(device, host, 32, cudaMemcpyHostToDevice, first);
  cudaEventRecord(forked, first);
  cudaStreamWaitEvent(second, forked, 0);
  affine<<<1, 4, 0, first>>>(device, 2, add);
  affine<<<1, 4, 0, second>>>(device + 4, 3, 0);
  cudaEventRecord(joined, second);
  cudaStreamWaitEvent(first, joined, 0);
  sum<<<1, 4, 0, first>>>(device);
  cudaMemcpyAsync(host, device, 32, cudaMemcpyDeviceToHost, first);
  cudaLaunchHostFunc(first, report, (void *)"captured");
  cudaStreamEndCapture(first, &graph);
  return graph;
}

static void captured() {
  cudaGraph_t graph = capture(1), changed = capture(100), empty;
  describe(graph);
  report((void *)"before");
  cudaGraphExec_t run;
  cudaGraphInstantiateWithFlags(&run, graph, 0);
  cudaGraphDestroy(graph);
  cudaGraphLaunch(run, first);
  cudaGraphLaunch(run, first);
  cudaStreamSynchronize(first);
  cudaGraphCreate(&empty, 0);
  for (cudaGraph_t update : {empty, changed}) {
#ifdef __HIP__
    struct { hipGraphExecUpdateResult result; hipGraphNode_t node; } info;
    hipError_t result = hipGraphExecUpdate(run, update, &info.node, &info.result);
#else
    cudaGraphExecUpdateResultInfo info;
    cudaError_t result = cudaGraphExecUpdate(run, update, &info);
#endif
    printf("update %s %d\n", nameOf(result), info.result);
  }
  cudaGraphLaunch(run, nullptr);
  cudaDeviceSynchronize();
}

static void built() {
  cudaGraph_t graph, outer;
  cudaGraphNode_t fill, kernel, copy, print, child;
  cudaGraphCreate(&graph, 0);
  cudaMemsetParams memset = {};
  memset.dst = device, memset.value = 1000, memset.elementSize = 4;
  memset.width = 8, memset.height = 1;
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &memset);
  int mul = 2, add = 5;
  void *arguments[] = {&device, &mul, &add};
  cudaKernelNodeParams launch = {};
  launch.func = (void *)affine, launch.gridDim = 1, launch.blockDim = 4;
  launch.kernelParams = arguments;
  cudaGraphAddKernelNode(&kernel, graph, &fill, 1, &launch);
  add = 7;
  cudaGraphAddMemcpyNode1D(&copy, graph, &kernel, 1, host, device, 32, cudaMemcpyDeviceToHost);
  cudaHostNodeParams call = {report, (void *)"built"};
  cudaGraphAddHostNode(&print, graph, &copy, 1, &call);
  describe(graph);

  cudaGraphExec_t run, nested;
  cudaGraphInstantiateWithFlags(&run, graph, 0);
  cudaGraphLaunch(run, second);
  cudaStreamSynchronize(second);
  cudaGraphExecKernelNodeSetParams(run, kernel, &launch);
  cudaGraphLaunch(run, second);
  cudaGraphCreate(&outer, 0);
  cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, graph);
  cudaGraphInstantiateWithFlags(&nested, outer, 0);
  cudaGraphLaunch(nested, second);
  cudaStreamSynchronize(second);
  SHOW(cudaGraphAddEmptyNode(&child, outer, &kernel, 1));
}

template <typename F> static void misuse(const char *text, F call) {
  cudaGraph_t graph;
  cudaStreamCaptureStatus status;
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  affine<<<1, 4, 0, first>>>(device, 1, 1);
  printf("%s: %s", text, nameOf(call()));
  cudaStreamIsCapturing(first, &status);
  printf(", state %d, end %s\n", status, nameOf(cudaStreamEndCapture(first, &graph)));
}

#define MISUSE(...) misuse(#__VA_ARGS__, [] { return __VA_ARGS__; })

int main() {
  cudaMalloc(&device, 32);
  cudaMallocHost(&host, 32);
  for (int i = 0; i < 8; ++i)
    host[i] = i;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&forked);
  cudaEventCreate(&joined);
  captured();
  built();

  static void *memory;
  static cudaGraph_t graph;
  SHOW(cudaStreamBeginCapture(nullptr, cudaStreamCaptureModeGlobal));
  SHOW(cudaStreamEndCapture(first, &graph));
  MISUSE(cudaStreamSynchronize(first));
  MISUSE(cudaDeviceSynchronize());
  MISUSE(cudaMalloc(&memory, 4));
  MISUSE(cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost));
  MISUSE(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
  MISUSE((cudaEventRecord(forked, first), cudaEventSynchronize(forked)));
  MISUSE((cudaEventRecord(forked, first), cudaStreamWaitEvent(second, forked, 0),
          cudaMemsetAsync(device, 0, 4, second)));
  MISUSE((cudaEventRecord(joined, second), cudaStreamWaitEvent(first, joined, 0)));
  cudaDeviceReset();
}
