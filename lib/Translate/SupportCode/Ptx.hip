// The PTX instructions that take more than a C++ expression.

//@ bit_cast
template <typename To, typename From> __device__ To bit_cast(From value) {
  To bits = To();
  __builtin_memcpy((void *)&bits, &value, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return bits;
}

//@ shift_left
// PTX's shl: a count past the width shifts everything out.
template <typename T> __device__ T shift_left(T value, unsigned count) {
  return count < 8 * sizeof(T) ? T((unsigned long long)value << count) : 0;
}

//@ shift_right
// PTX's shr: a count past the width leaves only the sign.
template <typename T> __device__ T shift_right(T value, unsigned count) {
  return count < 8 * sizeof(T) ? value >> count : value >> (8 * sizeof(T) - 1) >> 1;
}

//@ bit_field_extract
// PTX's bfe: `length` bits from bit `first` on, extended by their sign if signed.
template <typename T> __device__ T bit_field_extract(T word, unsigned first, unsigned length) {
  unsigned width = 8 * sizeof(T);
  length %= 256;
  T field = shift_right(word, first % 256);
  return length >= width ? field : shift_right(shift_left(field, width - length), width - length);
}

//@ bit_field_insert
// PTX's bfi: `word`, with `length` bits of `field` placed at bit `first`.
template <typename T>
__device__ T bit_field_insert(T field, T word, unsigned first, unsigned length) {
  T place = shift_left(T(shift_left(T(1), length % 256) - 1), first % 256);
  return (word & ~place) | (shift_left(field, first % 256) & place);
}

//@ highest_bit
// PTX's bfind: the highest bit that differs from the sign, or ~0.
template <typename T> __device__ unsigned highest_bit(T value, bool as_shift = false) {
  unsigned bit = 63 - __clzll(value < 0 ? T(~value) : value);
  return as_shift && bit != ~0u ? 8 * sizeof(T) - 1 - bit : bit;
}

//@ permute_bytes
// PTX's prmt: each digit of `picks` selects a byte, or with 8 added, its sign.
__device__ inline unsigned permute_bytes(unsigned a, unsigned b, unsigned picks) {
  unsigned word = __byte_perm(a, b, picks & 0x7777);
  for (int i = 0; i < 4; ++i)
    if (picks >> 4 * i & 8)
      word = word >> 8 * i & 0x80 ? word | 0xffu << 8 * i : word & ~(0xffu << 8 * i);
  return word;
}

//@ truth_table
// PTX's lop3: any function of three bits, applied to each bit of three words.
__device__ inline unsigned truth_table(unsigned a, unsigned b, unsigned c, unsigned table) {
  unsigned word = 0;
  for (int row = 0; row < 8; ++row)
    if (table >> row & 1)
      word |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
  return word;
}

//@ high_product
// PTX's mul.hi.
__device__ inline int high_product(int a, int b) { return __mulhi(a, b); }
__device__ inline unsigned high_product(unsigned a, unsigned b) { return __umulhi(a, b); }
__device__ inline int64_t high_product(int64_t a, int64_t b) { return __mul64hi(a, b); }
__device__ inline uint64_t high_product(uint64_t a, uint64_t b) { return __umul64hi(a, b); }

//@ add_with_carry
#include <type_traits>
// Takes `carry` in, and sets it to the carry out.
template <typename T> __device__ T add_with_carry(T left, T right, bool &carry) {
  typename std::make_unsigned<T>::type a = left, b = right, sum = a + b + carry;
  carry = carry ? sum <= a : sum < a;
  return sum;
}

//@ subtract_with_borrow
#include <type_traits>
// Takes `borrow` in, and sets it to the borrow out.
template <typename T> __device__ T subtract_with_borrow(T left, T right, bool &borrow) {
  typename std::make_unsigned<T>::type a = left, b = right, difference = a - b - borrow;
  borrow = borrow ? a <= b : a < b;
  return difference;
}

//@ Shuffle shuffle_lanes
// PTX's shfl, whose `limits` holds a segment mask above a last lane.
enum class Shuffle { up, down, bfly, idx };
__device__ inline unsigned shuffle_lanes(Shuffle mode, unsigned value, unsigned operand,
                                         unsigned limits, unsigned mask, bool *in_range = nullptr) {
  int self = lane_id(), b = operand & 31, segment = limits >> 8 & 31;
  int last = (self & segment) | (limits & 31 & ~segment);
  int from = mode == Shuffle::up     ? self - b
             : mode == Shuffle::down ? self + b
             : mode == Shuffle::bfly ? self ^ b
                                     : (self & segment) | (b & ~segment);
  bool valid = mode == Shuffle::up ? from >= last : from <= last;
  if (in_range)
    *in_range = valid;
  return shfl_sync(mask, value, valid ? from : self);
}

//@ warp_id
// The place of this thread's warp of 32 in its block.
__device__ inline unsigned warp_id() {
  return (threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z)) / 32;
}

//@ video_distance
__device__ inline int64_t video_distance(int64_t a, int64_t b) { return a < b ? b - a : a - b; }

//@ video_least
template <typename T> __device__ T video_least(T a, int64_t b) { return a < b ? a : b; }

//@ video_greatest
template <typename T> __device__ T video_greatest(T a, int64_t b) { return a < b ? b : a; }

//@ video_average
// Rounds away from zero.
__device__ inline int64_t video_average(int64_t a, int64_t b) {
  return (a + b + (a + b >= 0)) >> 1;
}

//@ video_clamp
#include <limits>
template <typename To, typename T> __device__ int64_t video_clamp(T value) {
  return video_least(video_greatest(value, std::numeric_limits<To>::min()),
                     std::numeric_limits<To>::max());
}

//@ __cvta_generic_to_shared
// A place in shared memory, as a number of 32 bits.
__device__ inline size_t cvta_generic_to_shared(const void *pointer) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __cvta_generic_to_shared(pointer);
#else
  return uint32_t(size_t(pointer));
#endif
}

//@ __cvta_shared_to_generic
__device__ inline void *cvta_shared_to_generic(size_t address) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __cvta_shared_to_generic(address);
#else
  return (void *)(__attribute__((address_space(3))) void *)uint32_t(address);
#endif
}

//@ __cvta_generic_to_global
__device__ inline size_t cvta_generic_to_global(const void *pointer) { return size_t(pointer); }

//@ __cvta_global_to_generic
__device__ inline void *cvta_global_to_generic(size_t address) { return (void *)address; }

//@ copy_to_shared
// PTX's cp.async, made at once. What lies beyond the first `given` bytes becomes zero.
template <size_t Bytes>
__device__ void copy_to_shared(void *to, const void *from, size_t given = Bytes) {
  if (given >= Bytes)
    __builtin_memcpy(__builtin_assume_aligned(to, Bytes), __builtin_assume_aligned(from, Bytes),
                     Bytes);
  else
    for (size_t i = 0; i < Bytes; ++i)
      ((char *)to)[i] = i < given ? ((const char *)from)[i] : 0;
}
