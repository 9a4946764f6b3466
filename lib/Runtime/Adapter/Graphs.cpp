// Graphs and stream capture.

#include "Runtime/Host/Graphs.h"
#include "Runtime/Adapter/Copies.h"
#include "Runtime/Adapter/Refusals.h"

#include <algorithm>

namespace gpuport::adapter {

namespace {

NodeList nodeList(const GraphNode *First, size_t Count) {
  return {reinterpret_cast<const NodeHandle *>(First), Count};
}

Status readTask(const API(KernelNodeParams) & P, Task &Read) {
  if (P.extra)
    unsupported("a kernel node whose arguments are in 'extra'");
  Read = KernelCall{P.func,
                    {shape(P.gridDim), shape(P.blockDim), P.sharedMemBytes},
                    P.kernelParams};
  return Status::Success;
}

Status readTask(const API(Memcpy3DParms) & P, Task &Read) {
  return readCopy(&P, Read.emplace<Copy>());
}

Status readTask(const API(MemsetParams) & P, Task &Read) {
  size_t RowBytes = P.width * P.elementSize;
  // The pitch of a single row is not read.
  Read = Fill{{P.dst, P.height > 1 ? P.pitch : RowBytes},
              {RowBytes, P.height},
              P.value,
              P.elementSize};
  return Status::Success;
}

Status readTask(const API(HostNodeParams) & P, Task &Read) {
  Read = HostCall{P.fn, P.userData};
  return Status::Success;
}

/// Calls \p Function with \p Leading and then the task of \p Parameters.
Error callWithTask(const auto *Parameters, auto Function, auto... Leading) {
  return call([&] {
    Task Read;
    return ifValid(Parameters ? readTask(*Parameters, Read)
                              : Status::InvalidValue,
                   [&] { return Function(Leading..., Read); });
  });
}

Error getCaptureInfo(Stream Which, API(StreamCaptureStatus) * State,
                     unsigned long long *Id, Graph *Into,
                     const GraphNode **Frontier, size_t *Count) {
  return call([&] {
    CaptureInfo Info;
    return ifValid(describeCapture(Which, Info), [&] {
      give(Id, Info.Id);
      give(Into, Info.Graph);
      give(Frontier, reinterpret_cast<const GraphNode *>(Info.Frontier.data()));
      give(Count, Info.Frontier.size());
      return give(State, Info.State);
    });
  });
}

} // namespace

extern "C" {

Error API(GraphCreate)(Graph *Out, unsigned) {
  return call(createGraph, handle(Out));
}

Error API(GraphClone)(Graph *Out, Graph Original) {
  return call(cloneGraph, handle(Out), Original);
}

Error API(GraphDestroy)(Graph Which) { return call(destroyGraph, Which); }

#define DEFINE_NODE_CALLS(Kind, Parameters)                                    \
  Error API(GraphAdd##Kind##Node)(GraphNode * Out, Graph To,                   \
                                  const GraphNode *After, size_t Count,        \
                                  const API(Parameters) * P) {                 \
    return callWithTask(P, addNode, handle(Out), To, nodeList(After, Count));  \
  }                                                                            \
  Error API(Graph##Kind##NodeSetParams)(GraphNode Which,                       \
                                        const API(Parameters) * P) {           \
    return callWithTask(P, setNodeTask, Which);                                \
  }

DEFINE_NODE_CALLS(Kernel, KernelNodeParams)
DEFINE_NODE_CALLS(Memcpy, Memcpy3DParms)
DEFINE_NODE_CALLS(Memset, MemsetParams)
DEFINE_NODE_CALLS(Host, HostNodeParams)

#undef DEFINE_NODE_CALLS

Error API(GraphAddMemcpyNode1D)(GraphNode *Out, Graph In,
                                const GraphNode *After, size_t Count, void *To,
                                const void *From, size_t Bytes, CopyKind Kind) {
  return call(addNode, handle(Out), In, nodeList(After, Count),
              linearCopy(To, From, Bytes, direction(Kind)));
}

Error API(GraphAddChildGraphNode)(GraphNode *Out, Graph In,
                                  const GraphNode *After, size_t Count,
                                  Graph Child) {
  return call(addNode, handle(Out), In, nodeList(After, Count),
              ChildTask{Child});
}

Error API(GraphAddEmptyNode)(GraphNode *Out, Graph In, const GraphNode *After,
                             size_t Count) {
  return call(addNode, handle(Out), In, nodeList(After, Count), NoTask{});
}

Error API(GraphAddEventRecordNode)(GraphNode *Out, Graph In,
                                   const GraphNode *After, size_t Count,
                                   Event Which) {
  return call(addNode, handle(Out), In, nodeList(After, Count),
              RecordTask{Which});
}

Error API(GraphAddEventWaitNode)(GraphNode *Out, Graph In,
                                 const GraphNode *After, size_t Count,
                                 Event Which) {
  return call(addNode, handle(Out), In, nodeList(After, Count),
              WaitTask{Which});
}

Error API(GraphNodeGetType)(GraphNode Which, API(GraphNodeType) * Out) {
  return call([&] {
    NodeType Type{};
    return ifValid(nodeType(Which, Type), [&] { return give(Out, Type); });
  });
}

Error API(GraphGetNodes)(Graph Of, GraphNode *Out, size_t *Count) {
  return call(listNodes, Of, handle(Out), Count);
}

Error API(GraphGetRootNodes)(Graph Of, GraphNode *Out, size_t *Count) {
  return call(listRootNodes, Of, handle(Out), Count);
}

// Every edge is a full dependency here, which honours the weaker kinds that
// CUDA 13 can ask for, and is described by zeroes.
#if GPUPORT_CUDA_13
Error cudaGraphAddDependencies(Graph In, const GraphNode *From,
                               const GraphNode *To, const cudaGraphEdgeData *,
                               size_t Count) {
  return call(addEdges, In, nodeList(From, Count), nodeList(To, Count));
}

Error cudaGraphGetEdges(Graph Of, GraphNode *From, GraphNode *To,
                        cudaGraphEdgeData *Data, size_t *Count) {
  if (Data && Count)
    std::fill_n(Data, *Count, cudaGraphEdgeData{});
  return call(listEdges, Of, handle(From), handle(To), Count);
}

Error cudaGraphNodeGetDependencies(GraphNode Of, GraphNode *Out,
                                   cudaGraphEdgeData *Data, size_t *Count) {
  if (Data && Count)
    std::fill_n(Data, *Count, cudaGraphEdgeData{});
  return call(listDependencies, Of, handle(Out), Count);
}
#else
Error API(GraphAddDependencies)(Graph In, const GraphNode *From,
                                const GraphNode *To, size_t Count) {
  return call(addEdges, In, nodeList(From, Count), nodeList(To, Count));
}

Error API(GraphGetEdges)(Graph Of, GraphNode *From, GraphNode *To,
                         size_t *Count) {
  return call(listEdges, Of, handle(From), handle(To), Count);
}

Error API(GraphNodeGetDependencies)(GraphNode Of, GraphNode *Out,
                                    size_t *Count) {
  return call(listDependencies, Of, handle(Out), Count);
}
#endif

Error API(GraphInstantiateWithFlags)(Executable *Out, Graph From,
                                     unsigned long long Flags) {
  return call([&] {
    return ifValid(checkGraphFlags(Flags),
                   [&] { return instantiateGraph(handle(Out), From); });
  });
}

Error API(GraphExecDestroy)(Executable Which) {
  return call(destroyExecutable, Which);
}

Error API(GraphExecKernelNodeSetParams)(Executable In, GraphNode Which,
                                        const API(KernelNodeParams) * P) {
  return callWithTask(P, setExecutableTask, In, Which);
}

Error API(GraphExecMemcpyNodeSetParams)(Executable In, GraphNode Which,
                                        ChangedCopy *P) {
  return callWithTask(P, setExecutableTask, In, Which);
}

Error API(GraphExecMemsetNodeSetParams)(Executable In, GraphNode Which,
                                        const API(MemsetParams) * P) {
  return callWithTask(P, setExecutableTask, In, Which);
}

Error API(GraphExecHostNodeSetParams)(Executable In, GraphNode Which,
                                      const API(HostNodeParams) * P) {
  return callWithTask(P, setExecutableTask, In, Which);
}

Error API(GraphExecMemcpyNodeSetParams1D)(Executable In, GraphNode Which,
                                          void *To, const void *From,
                                          size_t Bytes, CopyKind Kind) {
  return call(setExecutableTask, In, Which,
              linearCopy(To, From, Bytes, direction(Kind)));
}

Error API(GraphUpload)(Executable Which, Stream In) {
  return call(uploadGraph, Which, In);
}

Error API(GraphLaunch)(Executable Which, Stream In) {
  return call(launchGraph, Which, In);
}

Error API(StreamBeginCapture)(Stream From, API(StreamCaptureMode) Mode) {
  return call(beginCapture, From, static_cast<CaptureMode>(Mode));
}

Error API(StreamEndCapture)(Stream From, Graph *Out) {
  return call(endCapture, From, handle(Out));
}

Error API(StreamIsCapturing)(Stream Which, API(StreamCaptureStatus) * Out) {
  return getCaptureInfo(Which, Out, nullptr, nullptr, nullptr, nullptr);
}

#if GPUPORT_CUDA_13
Error cudaStreamGetCaptureInfo(Stream Which, cudaStreamCaptureStatus *State,
                               unsigned long long *Id, Graph *Into,
                               const GraphNode **Frontier,
                               const cudaGraphEdgeData **Data, size_t *Count) {
  if (Data)
    unsupported("the edge data of a capture");
  return getCaptureInfo(Which, State, Id, Into, Frontier, Count);
}
#else
Error API(StreamGetCaptureInfo_v2)(Stream Which,
                                   API(StreamCaptureStatus) * State,
                                   unsigned long long *Id, Graph *Into,
                                   const GraphNode **Frontier, size_t *Count) {
  return getCaptureInfo(Which, State, Id, Into, Frontier, Count);
}
#endif

#ifdef __HIP_PLATFORM_AMD__
Error hipStreamGetCaptureInfo(Stream Which, hipStreamCaptureStatus *State,
                              unsigned long long *Id) {
  return getCaptureInfo(Which, State, Id, nullptr, nullptr, nullptr);
}
#endif

Error API(ThreadExchangeStreamCaptureMode)(API(StreamCaptureMode) * Mode) {
  return call([&] {
    return Mode ? give(Mode,
                       exchangeCaptureMode(static_cast<CaptureMode>(*Mode)))
                : Status::InvalidValue;
  });
}
}

} // namespace gpuport::adapter
