// Device functions that nvcc has, or had, and Clang's headers lack.

#pragma once
#pragma clang system_header

#define __GPUPORT_DEVICE                                                       \
  inline __device__ __attribute__((always_inline, nodebug))

// Votes and shuffles without a mask act on the lanes that are there.

__GPUPORT_DEVICE int __all(int __predicate) {
  return __all_sync(__activemask(), __predicate);
}
__GPUPORT_DEVICE int __any(int __predicate) {
  return __any_sync(__activemask(), __predicate);
}
__GPUPORT_DEVICE unsigned __ballot(int __predicate) {
  return __ballot_sync(__activemask(), __predicate);
}

#define __GPUPORT_SHUFFLE(NAME, LANE)                                          \
  template <class _Value>                                                      \
  __GPUPORT_DEVICE auto NAME(_Value __value, LANE __lane,                      \
                             int __width = warpSize)                           \
      -> decltype(NAME##_sync(0u, __value, __lane, __width)) {                 \
    return NAME##_sync(__activemask(), __value, __lane, __width);              \
  }
__GPUPORT_SHUFFLE(__shfl, int)
__GPUPORT_SHUFFLE(__shfl_down, unsigned)
__GPUPORT_SHUFFLE(__shfl_up, unsigned)
__GPUPORT_SHUFFLE(__shfl_xor, int)
#undef __GPUPORT_SHUFFLE

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__GPUPORT_DEVICE int __reduce_add_sync(unsigned __mask, int __value) {
  return __reduce_add_sync(__mask, unsigned(__value));
}
#endif

__GPUPORT_DEVICE float __tanhf(float __x) {
  asm("tanh.approx.f32 %0, %0;" : "+f"(__x));
  return __x;
}

// A cache hint does not change the value that is read or written.

#define __GPUPORT_LOAD(NAME)                                                   \
  template <class _Value> __GPUPORT_DEVICE _Value NAME(const _Value *__from) { \
    return *__from;                                                            \
  }
#define __GPUPORT_STORE(NAME)                                                  \
  template <class _Value, class _Given>                                        \
  __GPUPORT_DEVICE void NAME(_Value *__to, _Given __value) {                   \
    *__to = __value;                                                           \
  }
__GPUPORT_LOAD(__ldca)
__GPUPORT_LOAD(__ldlu)
__GPUPORT_STORE(__stcg)
__GPUPORT_STORE(__stcs)
__GPUPORT_STORE(__stwb)
#undef __GPUPORT_STORE
#undef __GPUPORT_LOAD

#undef __GPUPORT_DEVICE
