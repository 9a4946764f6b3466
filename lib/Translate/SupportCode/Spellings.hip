// What HIP does have, but under no name or with other parameters.

//@ cudaSharedCarveout cudaSharedmemCarveoutDefault cudaSharedmemCarveoutMaxShared cudaSharedmemCarveoutMaxL1
// HIP takes these percentages, and has no names for them.
enum sharedCarveout {
  sharedmemCarveoutDefault = -1,
  sharedmemCarveoutMaxL1 = 0,
  sharedmemCarveoutMaxShared = 100
};

//@ CUshared_carveout CU_SHAREDMEM_CARVEOUT_DEFAULT CU_SHAREDMEM_CARVEOUT_MAX_SHARED CU_SHAREDMEM_CARVEOUT_MAX_L1
// HIP takes these percentages, and has no names for them.
enum CUshared_carveout {
  CU_SHAREDMEM_CARVEOUT_DEFAULT = -1,
  CU_SHAREDMEM_CARVEOUT_MAX_L1 = 0,
  CU_SHAREDMEM_CARVEOUT_MAX_SHARED = 100
};

//@ cudaPeerAccessDefault
constexpr unsigned peerAccessDefault = 0;

//@ cudaStreamGetCaptureInfo
// CUDA 12's form, and CUDA 13's for edges that carry no data.
inline hipError_t streamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status,
                                       unsigned long long *id = nullptr, hipGraph_t *graph = nullptr,
                                       const hipGraphNode_t **nodes = nullptr,
                                       size_t *count = nullptr) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count);
}
inline hipError_t streamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus *status,
                                       unsigned long long *id, hipGraph_t *graph,
                                       const hipGraphNode_t **nodes, decltype(nullptr),
                                       size_t *count) {
  return hipStreamGetCaptureInfo_v2(stream, status, id, graph, nodes, count);
}

//@ cudaStreamUpdateCaptureDependencies
// CUDA 12's form, and CUDA 13's for edges that carry no data.
inline hipError_t streamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *nodes,
                                                  size_t count, unsigned flags = 0) {
  return hipStreamUpdateCaptureDependencies(stream, nodes, count, flags);
}
inline hipError_t streamUpdateCaptureDependencies(hipStream_t stream, hipGraphNode_t *nodes,
                                                  decltype(nullptr), size_t count,
                                                  unsigned flags = 0) {
  return hipStreamUpdateCaptureDependencies(stream, nodes, count, flags);
}

//@ cudaGraphGetEdges
// CUDA 13's form, for edges that carry no data.
inline hipError_t graphGetEdges(hipGraph_t graph, hipGraphNode_t *from, hipGraphNode_t *to,
                                decltype(nullptr), size_t *count) {
  return hipGraphGetEdges(graph, from, to, count);
}

//@ cudaGraphRemoveDependencies
// CUDA 13's form, for edges that carry no data.
inline hipError_t graphRemoveDependencies(hipGraph_t graph, const hipGraphNode_t *from,
                                          const hipGraphNode_t *to, decltype(nullptr),
                                          size_t count) {
  return hipGraphRemoveDependencies(graph, from, to, count);
}

//@ cudaGraphNodeGetDependencies
// CUDA 13's form, for edges that carry no data.
inline hipError_t graphNodeGetDependencies(hipGraphNode_t node, hipGraphNode_t *nodes,
                                           decltype(nullptr), size_t *count) {
  return hipGraphNodeGetDependencies(node, nodes, count);
}

//@ cudaGraphNodeGetDependentNodes
// CUDA 13's form, for edges that carry no data.
inline hipError_t graphNodeGetDependentNodes(hipGraphNode_t node, hipGraphNode_t *nodes,
                                             decltype(nullptr), size_t *count) {
  return hipGraphNodeGetDependentNodes(node, nodes, count);
}
