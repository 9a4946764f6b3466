// CUDA's warp of 32 lanes, on any wavefront. These use none of HIP's _sync
// functions, whose masks must name every active lane of the wavefront.

//@ warp_size
// A warp is 32 lanes here, so a wavefront of 64 holds two.
constexpr int warp_size = 32;

//@ lane_id
// The thread's place in its warp of 32. A wavefront of 64 holds two warps.
__device__ inline unsigned lane_id() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) % 32;
}

//@ __ballot_sync
// The votes of this thread's warp of 32. A wavefront of 64 holds two warps.
__device__ inline unsigned ballot_sync(unsigned mask, int predicate) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __ballot_sync(mask, predicate);
#else
  return unsigned(__ballot(predicate) >> (__lane_id() & 32)) & mask;
#endif
}

//@ __activemask
__device__ inline unsigned activemask() {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __activemask();
#else
  return ballot_sync(~0u, true);
#endif
}

//@ __any_sync
__device__ inline int any_sync(unsigned mask, int predicate) {
  return ballot_sync(mask, predicate) != 0;
}

//@ __all_sync
__device__ inline int all_sync(unsigned mask, int predicate) {
  return ballot_sync(mask, !predicate) == 0;
}

//@ __uni_sync
__device__ inline int uni_sync(unsigned mask, int predicate) {
  int some = any_sync(mask, predicate), every = all_sync(mask, predicate);
  return some == every;
}

//@ __syncwarp
// A wavefront runs in step, so it is enough to keep memory accesses in order.
__device__ inline void syncwarp(unsigned mask = ~0u) {
#ifdef __HIP_PLATFORM_NVIDIA__
  __syncwarp(mask);
#else
  (void)mask;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#endif
}

//@ __shfl_sync
// Reads `value` from another lane of this thread's warp of 32. Others may leave it unset.
template <typename T>
__device__ T shfl_sync(unsigned mask, __attribute__((maybe_undef)) T value, int lane,
                       int width = 32) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words)
#ifdef __HIP_PLATFORM_NVIDIA__
    word = __shfl_sync(mask, word, lane, width);
#else
    word = __shfl(word, lane, width);
#endif
  (void)mask;
  __builtin_memcpy((void *)&value, words, sizeof(T));
  return value;
}

//@ __shfl_down_sync
template <typename T>
__device__ T shfl_down_sync(unsigned mask, __attribute__((maybe_undef)) T value, unsigned delta,
                            int width = 32) {
  int self = lane_id() % width, from = self + delta % 32;
  return shfl_sync(mask, value, from < width ? from : self, width);
}

//@ __shfl_up_sync
template <typename T>
__device__ T shfl_up_sync(unsigned mask, __attribute__((maybe_undef)) T value, unsigned delta,
                          int width = 32) {
  int self = lane_id() % width, from = self - int(delta % 32);
  return shfl_sync(mask, value, from >= 0 ? from : self, width);
}

//@ __shfl_xor_sync
template <typename T>
__device__ T shfl_xor_sync(unsigned mask, __attribute__((maybe_undef)) T value, int bits,
                           int width = 32) {
  int self = lane_id(), from = self ^ (bits & 31);
  return shfl_sync(mask, value, from / width > self / width ? self : from);
}

//@ __match_any_sync
#include <type_traits>
// The lanes of `mask` whose value has the same bits as this lane's.
template <typename T> __device__ unsigned match_any_sync(unsigned mask, T value) {
  typename std::conditional<sizeof(T) <= 4, unsigned, unsigned long long>::type bits = 0;
  __builtin_memcpy(&bits, &value, sizeof(T));
  unsigned same = 0;
  for (unsigned rest = ballot_sync(mask, true); rest; rest &= rest - 1)
    if (shfl_sync(mask, bits, __ffs(rest) - 1) == bits)
      same |= rest & -rest;
  return same;
}

//@ __match_all_sync
template <typename T> __device__ unsigned match_all_sync(unsigned mask, T value, int *agreed) {
  unsigned present = ballot_sync(mask, true);
  *agreed = match_any_sync(mask, value) == present;
  return *agreed ? mask : 0;
}

//@ fold_lanes
// Combines the values of the lanes of `mask`. Small integers become int.
template <typename T, typename Combine>
__device__ auto fold_lanes(unsigned mask, T value, Combine combine) {
  unsigned rest = ballot_sync(mask, true);
  auto total = shfl_sync(mask, +value, __ffs(rest) - 1);
  while (rest &= rest - 1)
    total = combine(total, shfl_sync(mask, +value, __ffs(rest) - 1));
  return total;
}

//@ __reduce_add_sync
template <typename T> __device__ auto reduce_add_sync(unsigned mask, T value) {
  return fold_lanes(mask, value, [](unsigned a, unsigned b) { return a + b; });
}

//@ __reduce_min_sync
template <typename T> __device__ auto reduce_min_sync(unsigned mask, T value) {
  return fold_lanes(mask, value, [](auto a, auto b) { return a < b ? a : b; });
}

//@ __reduce_max_sync
template <typename T> __device__ auto reduce_max_sync(unsigned mask, T value) {
  return fold_lanes(mask, value, [](auto a, auto b) { return a > b ? a : b; });
}

//@ __reduce_and_sync
__device__ inline unsigned reduce_and_sync(unsigned mask, unsigned value) {
  return fold_lanes(mask, value, [](unsigned a, unsigned b) { return a & b; });
}

//@ __reduce_or_sync
__device__ inline unsigned reduce_or_sync(unsigned mask, unsigned value) {
  return fold_lanes(mask, value, [](unsigned a, unsigned b) { return a | b; });
}

//@ __reduce_xor_sync
__device__ inline unsigned reduce_xor_sync(unsigned mask, unsigned value) {
  return fold_lanes(mask, value, [](unsigned a, unsigned b) { return a ^ b; });
}

//@ __ballot
__device__ inline unsigned ballot(int predicate) { return ballot_sync(activemask(), predicate); }

//@ __any
__device__ inline int any(int predicate) { return any_sync(activemask(), predicate); }

//@ __all
__device__ inline int all(int predicate) { return all_sync(activemask(), predicate); }

//@ __shfl
template <typename T>
__device__ T shfl(__attribute__((maybe_undef)) T value, int lane, int width = 32) {
  return shfl_sync(activemask(), value, lane, width);
}

//@ __shfl_down
template <typename T>
__device__ T shfl_down(__attribute__((maybe_undef)) T value, unsigned delta, int width = 32) {
  return shfl_down_sync(activemask(), value, delta, width);
}

//@ __shfl_up
template <typename T>
__device__ T shfl_up(__attribute__((maybe_undef)) T value, unsigned delta, int width = 32) {
  return shfl_up_sync(activemask(), value, delta, width);
}

//@ __shfl_xor
template <typename T>
__device__ T shfl_xor(__attribute__((maybe_undef)) T value, int bits, int width = 32) {
  return shfl_xor_sync(activemask(), value, bits, width);
}

//@ get_warp_size
// Asks the device for an attribute, but reports a warp of 32.
inline hipError_t get_warp_size(int *lanes, hipDeviceAttribute_t what, int device) {
  hipError_t status = hipDeviceGetAttribute(lanes, what, device);
  if (status == hipSuccess && what == hipDeviceAttributeWarpSize)
    *lanes = 32;
  return status;
}

//@ warp_size_for
// The kernels work with warps of 32, however wide the device's wavefront is.
inline int warp_size_for(int /*wavefront*/) { return 32; }
