// Code compiled for a per-thread default stream calls these functions under
// other names. Each such name is bound to its function, run with that default.

#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Host/Streams.h"

namespace gpuport::adapter {

template <typename Signature, Signature *Function> struct PerThread;

template <typename... Parameters, Error (*Function)(Parameters...)>
struct PerThread<Error(Parameters...), Function> {
  static Error run(Parameters... Arguments) {
    PerThreadDefault Scope;
    return Function(Arguments...);
  }
};

// An indirect function is the one way to name an instance of a template.
#define DEFINE_ALIAS(Alias, Signature, Function)                               \
  extern "C" [[gnu::used]] std::add_pointer_t<Signature> Alias##Resolver() {   \
    return PerThread<Signature, Function>::run;                                \
  }                                                                            \
  extern "C" [[gnu::ifunc(#Alias "Resolver")]] Signature Alias;

#ifdef __HIP_PLATFORM_AMD__
#define BLOCKING(Name)                                                         \
  DEFINE_ALIAS(hip##Name##_spt, decltype(::hip##Name##_spt), ::hip##Name)
#define STREAMED(Name) BLOCKING(Name)
#else
#define BLOCKING(Name)                                                         \
  DEFINE_ALIAS(cuda##Name##_ptds, decltype(::cuda##Name), ::cuda##Name)
#define STREAMED(Name)                                                         \
  DEFINE_ALIAS(cuda##Name##_ptsz, decltype(::cuda##Name), ::cuda##Name)

STREAMED(EventRecordWithFlags)
STREAMED(FreeAsync)
STREAMED(GraphUpload)
STREAMED(LaunchKernelExC)
STREAMED(MallocAsync)
STREAMED(MallocFromPoolAsync)
STREAMED(MemPrefetchAsync)
STREAMED(StreamAttachMemAsync)
STREAMED(StreamSetAttribute)
#endif

BLOCKING(Memcpy)
BLOCKING(Memcpy2D)
BLOCKING(Memcpy2DFromArray)
BLOCKING(Memcpy2DToArray)
BLOCKING(Memcpy3D)
BLOCKING(MemcpyFromSymbol)
BLOCKING(MemcpyToSymbol)
BLOCKING(Memset)
BLOCKING(Memset2D)
BLOCKING(Memset3D)
STREAMED(EventRecord)
STREAMED(GraphLaunch)
STREAMED(LaunchCooperativeKernel)
STREAMED(LaunchHostFunc)
STREAMED(LaunchKernel)
STREAMED(Memcpy2DAsync)
STREAMED(Memcpy2DFromArrayAsync)
STREAMED(Memcpy2DToArrayAsync)
STREAMED(Memcpy3DAsync)
STREAMED(MemcpyAsync)
STREAMED(MemcpyFromSymbolAsync)
STREAMED(MemcpyToSymbolAsync)
STREAMED(Memset2DAsync)
STREAMED(Memset3DAsync)
STREAMED(MemsetAsync)
STREAMED(StreamAddCallback)
STREAMED(StreamBeginCapture)
STREAMED(StreamEndCapture)
STREAMED(StreamGetFlags)
STREAMED(StreamGetPriority)
STREAMED(StreamIsCapturing)
STREAMED(StreamQuery)
STREAMED(StreamSynchronize)
STREAMED(StreamWaitEvent)

} // namespace gpuport::adapter
