// Runtime calls of CUDA 9 to 13 that the installed version lacks, in terms of
// those that it has. Ends the toolkit's cuda_runtime_api.h, also in C.

#pragma once
#pragma clang system_header

// Without debug information of their own, they are reported at the caller.
#define __GPUPORT_CALL                                                         \
  static __inline__ __attribute__((always_inline, nodebug)) cudaError_t

#if CUDART_VERSION >= 13000

__GPUPORT_CALL cudaThreadSynchronize(void) { return cudaDeviceSynchronize(); }
__GPUPORT_CALL cudaThreadExit(void) { return cudaDeviceReset(); }
__GPUPORT_CALL cudaThreadSetLimit(enum cudaLimit __limit, size_t __value) {
  return cudaDeviceSetLimit(__limit, __value);
}
__GPUPORT_CALL cudaThreadGetLimit(size_t *__value, enum cudaLimit __limit) {
  return cudaDeviceGetLimit(__value, __limit);
}
__GPUPORT_CALL cudaThreadSetCacheConfig(enum cudaFuncCache __config) {
  return cudaDeviceSetCacheConfig(__config);
}
__GPUPORT_CALL cudaThreadGetCacheConfig(enum cudaFuncCache *__config) {
  return cudaDeviceGetCacheConfig(__config);
}

#ifdef __cplusplus
extern "C++" {
static inline __attribute__((always_inline, nodebug)) cudaMemLocation
__gpuport_location(int __device) {
  cudaMemLocation __location = {cudaMemLocationTypeDevice, __device};
  cudaMemLocation __host = {cudaMemLocationTypeHost, 0};
  return __device == cudaCpuDeviceId ? __host : __location;
}
__GPUPORT_CALL cudaMemPrefetchAsync(const void *__memory, size_t __bytes,
                                    int __device, cudaStream_t __stream = 0) {
  return cudaMemPrefetchAsync(__memory, __bytes, __gpuport_location(__device),
                              0, __stream);
}
__GPUPORT_CALL cudaMemAdvise(const void *__memory, size_t __bytes,
                             cudaMemoryAdvise __advice, int __device) {
  return cudaMemAdvise(__memory, __bytes, __advice,
                       __gpuport_location(__device));
}
__GPUPORT_CALL cudaGraphAddDependencies(cudaGraph_t __graph,
                                        const cudaGraphNode_t *__from,
                                        const cudaGraphNode_t *__to,
                                        size_t __count) {
  return cudaGraphAddDependencies(__graph, __from, __to, 0, __count);
}
}
#endif

#elif CUDART_VERSION >= 12020 && defined(__cplusplus)

extern "C++" {
__GPUPORT_CALL cudaMemPrefetchAsync(const void *__memory, size_t __bytes,
                                    cudaMemLocation __location,
                                    unsigned __flags) {
  return cudaMemPrefetchAsync_v2(__memory, __bytes, __location, __flags, 0);
}
}

#endif

#undef __GPUPORT_CALL
