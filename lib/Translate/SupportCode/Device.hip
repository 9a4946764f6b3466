// Device functions for memory and control that HIP lacks.

//@ __trap
__device__ inline void trap() {
#ifdef __HIP_PLATFORM_NVIDIA__
  __trap();
#else
  __builtin_trap();
#endif
}

//@ __brkpt
__device__ inline void brkpt() { trap(); }

//@ __nanosleep
// Like CUDA's, it may sleep for less than it is asked to.
__device__ inline void nanosleep(unsigned nanoseconds) {
#ifdef __HIP_PLATFORM_NVIDIA__
  __nanosleep(nanoseconds);
#else
  for (unsigned slept = 0; slept < nanoseconds && slept < 1000000; slept += 64)
    __builtin_amdgcn_s_sleep(1);
#endif
}

//@ __isShared
__device__ inline unsigned isShared(const void *address) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __isShared(address);
#else
  return __builtin_amdgcn_is_shared(address);
#endif
}

//@ __isLocal
__device__ inline unsigned isLocal(const void *address) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __isLocal(address);
#else
  return __builtin_amdgcn_is_private(address);
#endif
}

//@ __isGlobal
__device__ inline unsigned isGlobal(const void *address) {
  return !isShared(address) && !isLocal(address);
}

//@ __ldca
// The cache hint changes no value.
template <typename T> __device__ T ldca(const T *from) { return *from; }

//@ __ldcs
// The cache hint changes no value.
template <typename T> __device__ T ldcs(const T *from) { return *from; }

//@ __ldlu
// The cache hint changes no value.
template <typename T> __device__ T ldlu(const T *from) { return *from; }

//@ __ldcv
#include <type_traits>
// Reads memory afresh each time.
template <typename T> __device__ T ldcv(const T *from) {
  using Word = typename std::conditional<
      alignof(T) % 8 == 0, long long,
      typename std::conditional<alignof(T) % 4 == 0, int, char>::type>::type;
  Word words[sizeof(T) / sizeof(Word)];
  for (unsigned i = 0; i < sizeof(T) / sizeof(Word); ++i)
    words[i] = ((const volatile Word *)from)[i];
  T value;
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}

//@ __ldcg
template <typename T> __device__ T ldcg(const T *from) { return ldcv(from); }

//@ __stcg
// The cache hint changes no value.
template <typename T, typename Value> __device__ void stcg(T *to, Value value) { *to = value; }

//@ __stcs
// The cache hint changes no value.
template <typename T, typename Value> __device__ void stcs(T *to, Value value) { *to = value; }

//@ __stwb
// The cache hint changes no value.
template <typename T, typename Value> __device__ void stwb(T *to, Value value) { *to = value; }

//@ __stwt
// The cache hint changes no value.
template <typename T, typename Value> __device__ void stwt(T *to, Value value) { *to = value; }

//@ __pipeline_memcpy_async __pipeline_commit __pipeline_wait_prior
// The copy is made at once, which leaves nothing to wait for.
__device__ inline void pipeline_memcpy_async(void *to, const void *from, size_t bytes,
                                             size_t zeros = 0) {
  memcpy(to, from, bytes - zeros);
  memset((char *)to + bytes - zeros, 0, zeros);
}
__device__ inline void pipeline_commit() {}
__device__ inline void pipeline_wait_prior(size_t) {}

//@ atomic_update
#include <type_traits>
// Replaces a value of 2 or 4 bytes in one step, and returns the old one.
template <typename T, typename Update> __device__ T atomic_update(T *address, Update update) {
  using Bits = typename std::conditional<sizeof(T) == 2, unsigned short, unsigned>::type;
  for (Bits seen = 0;;) {
    T old = bit_cast<T>(seen);
    Bits expected = seen, wanted = bit_cast<Bits>(T(update(old)));
#ifdef __HIP_PLATFORM_NVIDIA__
    seen = atomicCAS((Bits *)address, seen, wanted);
#else
    __atomic_compare_exchange_n((Bits *)address, &seen, wanted, false, __ATOMIC_RELAXED,
                                __ATOMIC_RELAXED);
#endif
    if (seen == expected)
      return old;
  }
}

//@ atomicInc_system
__device__ inline unsigned atomicInc_system(unsigned *address, unsigned limit) {
  return atomic_update(address, [=](unsigned old) { return old >= limit ? 0 : old + 1; });
}

//@ atomicDec_system
__device__ inline unsigned atomicDec_system(unsigned *address, unsigned limit) {
  return atomic_update(address,
                       [=](unsigned old) { return old == 0 || old > limit ? limit : old - 1; });
}

//@ atomic_cas
template <typename T, typename A, typename B>
__device__ T atomic_cas(T *address, A expected, B value) {
  return atomicCAS(address, T(expected), T(value));
}
// HIP has no atomicCAS for 16 bits.
template <typename A, typename B>
__device__ unsigned short atomic_cas(unsigned short *address, A expected, B value) {
  using T = unsigned short;
  return atomic_update(address, [=](T old) { return old == T(expected) ? T(value) : old; });
}

//@ atomic_add
#include <type_traits>
// HIP has no atomicAdd for halves, bfloat16 or vectors.
template <typename T, typename Value>
__device__ typename std::enable_if<std::is_class<T>::value, T>::type atomic_add(T *address,
                                                                                Value value) {
  return atomic_update(address, [=](T old) { return old + T(value); });
}
template <typename T, typename Value>
__device__ typename std::enable_if<!std::is_class<T>::value, T>::type atomic_add(T *address,
                                                                                 Value value) {
  return atomicAdd(address, T(value));
}
__device__ inline float2 atomic_add(float2 *address, float2 v) {
  return make_float2(atomicAdd(&address->x, v.x), atomicAdd(&address->y, v.y));
}
__device__ inline float4 atomic_add(float4 *address, float4 v) {
  return make_float4(atomicAdd(&address->x, v.x), atomicAdd(&address->y, v.y),
                     atomicAdd(&address->z, v.z), atomicAdd(&address->w, v.w));
}

//@ atomic_and atomic_or atomic_xor
#include <type_traits>
// HIP has these for every integer but long long.
template <typename T, typename Value> __device__ T atomic_and(T *address, Value value) {
  using Bits = typename std::make_unsigned<T>::type;
  return atomicAnd((Bits *)address, Bits(value));
}
template <typename T, typename Value> __device__ T atomic_or(T *address, Value value) {
  using Bits = typename std::make_unsigned<T>::type;
  return atomicOr((Bits *)address, Bits(value));
}
template <typename T, typename Value> __device__ T atomic_xor(T *address, Value value) {
  using Bits = typename std::make_unsigned<T>::type;
  return atomicXor((Bits *)address, Bits(value));
}
