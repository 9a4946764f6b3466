// What HIP lacks or rounds otherwise for half and bfloat16. A template here
// serves both types, through float, which holds either exactly.

//@ to_nearest
// Rounds once to a 16-bit float: an inexact float in between is made odd.
template <typename T> __host__ __device__ T to_nearest(double exact) {
  float between = exact;
  unsigned bits;
  __builtin_memcpy(&bits, &between, 4);
  if (between != exact && exact == exact && bits % 2 == 0)
    bits += fabs(exact) > fabs(double(between)) ? 1 : -1;
  __builtin_memcpy(&between, &bits, 4);
  return T(between);
}

//@ to_directed
// Rounds to a 16-bit float in a given direction.
template <typename T> __host__ __device__ T to_directed(double exact, Rounding way) {
  T result = T(float(exact));
  unsigned short bits;
  __builtin_memcpy(&bits, &result, 2);
  bool outward = way == (exact < 0 ? Rounding::down : Rounding::up);
  double size = fabs(double(float(result)));
  bits += outward ? size < fabs(exact) : -(size > fabs(exact));
  __builtin_memcpy((void *)&result, &bits, 2);
  return result;
}

//@ to_integer
#include <limits>
// Converts a whole number, saturating. NaN gives zero, or 1 << 63 in 64 bits.
template <typename T> __host__ __device__ T to_integer(float whole) {
  constexpr T low = std::numeric_limits<T>::min(), high = std::numeric_limits<T>::max();
  if (whole != whole)
    return sizeof(T) == 8 ? T(1ull << 63) : 0;
  return whole <= float(low) ? low : whole >= float(high) ? high : T(whole);
}

//@ __half2short_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline short half2short_rd(__half x) {
  return to_integer<short>(floorf(float(x)));
}

//@ __half2short_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline short half2short_rn(__half x) {
  return to_integer<short>(rintf(float(x)));
}

//@ __half2short_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline short half2short_ru(__half x) {
  return to_integer<short>(ceilf(float(x)));
}

//@ __half2short_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline short half2short_rz(__half x) {
  return to_integer<short>(truncf(float(x)));
}

//@ __half2ushort_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned short half2ushort_rd(__half x) {
  return to_integer<unsigned short>(floorf(float(x)));
}

//@ __half2ushort_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned short half2ushort_rn(__half x) {
  return to_integer<unsigned short>(rintf(float(x)));
}

//@ __half2ushort_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned short half2ushort_ru(__half x) {
  return to_integer<unsigned short>(ceilf(float(x)));
}

//@ __half2ushort_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned short half2ushort_rz(__half x) {
  return to_integer<unsigned short>(truncf(float(x)));
}

//@ __half2int_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline int half2int_rd(__half x) { return to_integer<int>(floorf(float(x))); }

//@ __half2int_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline int half2int_rn(__half x) { return to_integer<int>(rintf(float(x))); }

//@ __half2int_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline int half2int_ru(__half x) { return to_integer<int>(ceilf(float(x))); }

//@ __half2int_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline int half2int_rz(__half x) { return to_integer<int>(truncf(float(x))); }

//@ __half2uint_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned half2uint_rd(__half x) {
  return to_integer<unsigned>(floorf(float(x)));
}

//@ __half2uint_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned half2uint_rn(__half x) {
  return to_integer<unsigned>(rintf(float(x)));
}

//@ __half2uint_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned half2uint_ru(__half x) {
  return to_integer<unsigned>(ceilf(float(x)));
}

//@ __half2uint_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned half2uint_rz(__half x) {
  return to_integer<unsigned>(truncf(float(x)));
}

//@ __half2ll_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline long long half2ll_rd(__half x) {
  return to_integer<long long>(floorf(float(x)));
}

//@ __half2ll_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline long long half2ll_rn(__half x) {
  return to_integer<long long>(rintf(float(x)));
}

//@ __half2ll_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline long long half2ll_ru(__half x) {
  return to_integer<long long>(ceilf(float(x)));
}

//@ __half2ll_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline long long half2ll_rz(__half x) {
  return to_integer<long long>(truncf(float(x)));
}

//@ __half2ull_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned long long half2ull_rd(__half x) {
  return to_integer<unsigned long long>(floorf(float(x)));
}

//@ __half2ull_rn
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned long long half2ull_rn(__half x) {
  return to_integer<unsigned long long>(rintf(float(x)));
}

//@ __half2ull_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned long long half2ull_ru(__half x) {
  return to_integer<unsigned long long>(ceilf(float(x)));
}

//@ __half2ull_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned long long half2ull_rz(__half x) {
  return to_integer<unsigned long long>(truncf(float(x)));
}

//@ __half2char_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline signed char half2char_rz(__half x) {
  return to_integer<signed char>(truncf(float(x)));
}

//@ __half2uchar_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned char half2uchar_rz(__half x) {
  return to_integer<unsigned char>(truncf(float(x)));
}

//@ __short2half_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline __half short2half_rd(short x) {
  return to_directed<__half>(x, Rounding::down);
}

//@ __short2half_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline __half short2half_ru(short x) {
  return to_directed<__half>(x, Rounding::up);
}

//@ __short2half_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline __half short2half_rz(short x) {
  return to_directed<__half>(x, Rounding::to_zero);
}

//@ __ushort2half_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ushort2half_rd(unsigned short x) {
  return to_directed<__half>(x, Rounding::down);
}

//@ __ushort2half_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ushort2half_ru(unsigned short x) {
  return to_directed<__half>(x, Rounding::up);
}

//@ __ushort2half_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ushort2half_rz(unsigned short x) {
  return to_directed<__half>(x, Rounding::to_zero);
}

//@ __int2half_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline __half int2half_rd(int x) {
  return to_directed<__half>(x, Rounding::down);
}

//@ __int2half_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline __half int2half_ru(int x) {
  return to_directed<__half>(x, Rounding::up);
}

//@ __int2half_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline __half int2half_rz(int x) {
  return to_directed<__half>(x, Rounding::to_zero);
}

//@ __uint2half_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline __half uint2half_rd(unsigned x) {
  return to_directed<__half>(x, Rounding::down);
}

//@ __uint2half_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline __half uint2half_ru(unsigned x) {
  return to_directed<__half>(x, Rounding::up);
}

//@ __uint2half_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline __half uint2half_rz(unsigned x) {
  return to_directed<__half>(x, Rounding::to_zero);
}

//@ __ll2half_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ll2half_rd(long long x) {
  return to_directed<__half>(x, Rounding::down);
}

//@ __ll2half_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ll2half_ru(long long x) {
  return to_directed<__half>(x, Rounding::up);
}

//@ __ll2half_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ll2half_rz(long long x) {
  return to_directed<__half>(x, Rounding::to_zero);
}

//@ __ull2half_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ull2half_rd(unsigned long long x) {
  return to_directed<__half>(x, Rounding::down);
}

//@ __ull2half_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ull2half_ru(unsigned long long x) {
  return to_directed<__half>(x, Rounding::up);
}

//@ __ull2half_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline __half ull2half_rz(unsigned long long x) {
  return to_directed<__half>(x, Rounding::to_zero);
}

//@ __float2half_rd
#include <hip/hip_fp16.h>
__host__ __device__ inline __half float2half_rd(float x) {
  return to_directed<__half>(x, Rounding::down);
}

//@ __float2half_ru
#include <hip/hip_fp16.h>
__host__ __device__ inline __half float2half_ru(float x) {
  return to_directed<__half>(x, Rounding::up);
}

//@ __float2half_rz
#include <hip/hip_fp16.h>
__host__ __device__ inline __half float2half_rz(float x) {
  return to_directed<__half>(x, Rounding::to_zero);
}

//@ __double2half
#include <hip/hip_fp16.h>
__host__ __device__ inline __half double2half(double x) { return to_nearest<__half>(x); }

//@ __bfloat162short_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline short bfloat162short_rd(__hip_bfloat16 x) {
  return to_integer<short>(floorf(float(x)));
}

//@ __bfloat162short_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline short bfloat162short_rn(__hip_bfloat16 x) {
  return to_integer<short>(rintf(float(x)));
}

//@ __bfloat162short_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline short bfloat162short_ru(__hip_bfloat16 x) {
  return to_integer<short>(ceilf(float(x)));
}

//@ __bfloat162short_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline short bfloat162short_rz(__hip_bfloat16 x) {
  return to_integer<short>(truncf(float(x)));
}

//@ __bfloat162ushort_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned short bfloat162ushort_rd(__hip_bfloat16 x) {
  return to_integer<unsigned short>(floorf(float(x)));
}

//@ __bfloat162ushort_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned short bfloat162ushort_rn(__hip_bfloat16 x) {
  return to_integer<unsigned short>(rintf(float(x)));
}

//@ __bfloat162ushort_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned short bfloat162ushort_ru(__hip_bfloat16 x) {
  return to_integer<unsigned short>(ceilf(float(x)));
}

//@ __bfloat162ushort_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned short bfloat162ushort_rz(__hip_bfloat16 x) {
  return to_integer<unsigned short>(truncf(float(x)));
}

//@ __bfloat162int_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline int bfloat162int_rd(__hip_bfloat16 x) {
  return to_integer<int>(floorf(float(x)));
}

//@ __bfloat162int_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline int bfloat162int_rn(__hip_bfloat16 x) {
  return to_integer<int>(rintf(float(x)));
}

//@ __bfloat162int_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline int bfloat162int_ru(__hip_bfloat16 x) {
  return to_integer<int>(ceilf(float(x)));
}

//@ __bfloat162int_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline int bfloat162int_rz(__hip_bfloat16 x) {
  return to_integer<int>(truncf(float(x)));
}

//@ __bfloat162uint_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned bfloat162uint_rd(__hip_bfloat16 x) {
  return to_integer<unsigned>(floorf(float(x)));
}

//@ __bfloat162uint_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned bfloat162uint_rn(__hip_bfloat16 x) {
  return to_integer<unsigned>(rintf(float(x)));
}

//@ __bfloat162uint_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned bfloat162uint_ru(__hip_bfloat16 x) {
  return to_integer<unsigned>(ceilf(float(x)));
}

//@ __bfloat162uint_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned bfloat162uint_rz(__hip_bfloat16 x) {
  return to_integer<unsigned>(truncf(float(x)));
}

//@ __bfloat162ll_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline long long bfloat162ll_rd(__hip_bfloat16 x) {
  return to_integer<long long>(floorf(float(x)));
}

//@ __bfloat162ll_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline long long bfloat162ll_rn(__hip_bfloat16 x) {
  return to_integer<long long>(rintf(float(x)));
}

//@ __bfloat162ll_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline long long bfloat162ll_ru(__hip_bfloat16 x) {
  return to_integer<long long>(ceilf(float(x)));
}

//@ __bfloat162ll_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline long long bfloat162ll_rz(__hip_bfloat16 x) {
  return to_integer<long long>(truncf(float(x)));
}

//@ __bfloat162ull_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned long long bfloat162ull_rd(__hip_bfloat16 x) {
  return to_integer<unsigned long long>(floorf(float(x)));
}

//@ __bfloat162ull_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned long long bfloat162ull_rn(__hip_bfloat16 x) {
  return to_integer<unsigned long long>(rintf(float(x)));
}

//@ __bfloat162ull_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned long long bfloat162ull_ru(__hip_bfloat16 x) {
  return to_integer<unsigned long long>(ceilf(float(x)));
}

//@ __bfloat162ull_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned long long bfloat162ull_rz(__hip_bfloat16 x) {
  return to_integer<unsigned long long>(truncf(float(x)));
}

//@ __bfloat162char_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline signed char bfloat162char_rz(__hip_bfloat16 x) {
  return to_integer<signed char>(truncf(float(x)));
}

//@ __bfloat162uchar_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned char bfloat162uchar_rz(__hip_bfloat16 x) {
  return to_integer<unsigned char>(truncf(float(x)));
}

//@ __short2bfloat16_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 short2bfloat16_rd(short x) {
  return to_directed<__hip_bfloat16>(x, Rounding::down);
}

//@ __short2bfloat16_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 short2bfloat16_rn(short x) {
  return to_nearest<__hip_bfloat16>(x);
}

//@ __short2bfloat16_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 short2bfloat16_ru(short x) {
  return to_directed<__hip_bfloat16>(x, Rounding::up);
}

//@ __short2bfloat16_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 short2bfloat16_rz(short x) {
  return to_directed<__hip_bfloat16>(x, Rounding::to_zero);
}

//@ __ushort2bfloat16_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ushort2bfloat16_rd(unsigned short x) {
  return to_directed<__hip_bfloat16>(x, Rounding::down);
}

//@ __ushort2bfloat16_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ushort2bfloat16_rn(unsigned short x) {
  return to_nearest<__hip_bfloat16>(x);
}

//@ __ushort2bfloat16_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ushort2bfloat16_ru(unsigned short x) {
  return to_directed<__hip_bfloat16>(x, Rounding::up);
}

//@ __ushort2bfloat16_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ushort2bfloat16_rz(unsigned short x) {
  return to_directed<__hip_bfloat16>(x, Rounding::to_zero);
}

//@ __int2bfloat16_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 int2bfloat16_rd(int x) {
  return to_directed<__hip_bfloat16>(x, Rounding::down);
}

//@ __int2bfloat16_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 int2bfloat16_rn(int x) {
  return to_nearest<__hip_bfloat16>(x);
}

//@ __int2bfloat16_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 int2bfloat16_ru(int x) {
  return to_directed<__hip_bfloat16>(x, Rounding::up);
}

//@ __int2bfloat16_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 int2bfloat16_rz(int x) {
  return to_directed<__hip_bfloat16>(x, Rounding::to_zero);
}

//@ __uint2bfloat16_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 uint2bfloat16_rd(unsigned x) {
  return to_directed<__hip_bfloat16>(x, Rounding::down);
}

//@ __uint2bfloat16_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 uint2bfloat16_rn(unsigned x) {
  return to_nearest<__hip_bfloat16>(x);
}

//@ __uint2bfloat16_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 uint2bfloat16_ru(unsigned x) {
  return to_directed<__hip_bfloat16>(x, Rounding::up);
}

//@ __uint2bfloat16_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 uint2bfloat16_rz(unsigned x) {
  return to_directed<__hip_bfloat16>(x, Rounding::to_zero);
}

//@ __ll2bfloat16_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ll2bfloat16_rd(long long x) {
  return to_directed<__hip_bfloat16>(x, Rounding::down);
}

//@ __ll2bfloat16_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ll2bfloat16_rn(long long x) {
  return to_nearest<__hip_bfloat16>(x);
}

//@ __ll2bfloat16_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ll2bfloat16_ru(long long x) {
  return to_directed<__hip_bfloat16>(x, Rounding::up);
}

//@ __ll2bfloat16_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ll2bfloat16_rz(long long x) {
  return to_directed<__hip_bfloat16>(x, Rounding::to_zero);
}

//@ __ull2bfloat16_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ull2bfloat16_rd(unsigned long long x) {
  return to_directed<__hip_bfloat16>(x, Rounding::down);
}

//@ __ull2bfloat16_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ull2bfloat16_rn(unsigned long long x) {
  return to_nearest<__hip_bfloat16>(x);
}

//@ __ull2bfloat16_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ull2bfloat16_ru(unsigned long long x) {
  return to_directed<__hip_bfloat16>(x, Rounding::up);
}

//@ __ull2bfloat16_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 ull2bfloat16_rz(unsigned long long x) {
  return to_directed<__hip_bfloat16>(x, Rounding::to_zero);
}

//@ __float2bfloat16_rd
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 float2bfloat16_rd(float x) {
  return to_directed<__hip_bfloat16>(x, Rounding::down);
}

//@ __float2bfloat16_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 float2bfloat16_rn(float x) {
  return to_nearest<__hip_bfloat16>(x);
}

//@ __float2bfloat16_ru
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 float2bfloat16_ru(float x) {
  return to_directed<__hip_bfloat16>(x, Rounding::up);
}

//@ __float2bfloat16_rz
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 float2bfloat16_rz(float x) {
  return to_directed<__hip_bfloat16>(x, Rounding::to_zero);
}

//@ make_bfloat162
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat162 make_bfloat162(__hip_bfloat16 x, __hip_bfloat16 y) {
  return {x, y};
}

//@ __floats2bfloat162_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat162 floats2bfloat162_rn(float x, float y) {
  return {__float2bfloat16(x), __float2bfloat16(y)};
}

//@ __float2bfloat162_rn
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat162 float2bfloat162_rn(float x) {
  return floats2bfloat162_rn(x, x);
}

//@ __hadd_rn
// Rounded on its own, never fused.
template <typename T> __host__ __device__ T hadd_rn(T a, T b) {
  return to_nearest<T>(double(float(a)) + float(b));
}

//@ __hadd2_rn
template <typename T> __host__ __device__ T hadd2_rn(T a, T b) {
  return {hadd_rn(a.x, b.x), hadd_rn(a.y, b.y)};
}

//@ __hsub_rn
// Rounded on its own, never fused.
template <typename T> __host__ __device__ T hsub_rn(T a, T b) {
  return to_nearest<T>(double(float(a)) - float(b));
}

//@ __hsub2_rn
template <typename T> __host__ __device__ T hsub2_rn(T a, T b) {
  return {hsub_rn(a.x, b.x), hsub_rn(a.y, b.y)};
}

//@ __hmul_rn
// Rounded on its own, never fused.
template <typename T> __host__ __device__ T hmul_rn(T a, T b) {
  return to_nearest<T>(double(float(a)) * float(b));
}

//@ __hmul2_rn
template <typename T> __host__ __device__ T hmul2_rn(T a, T b) {
  return {hmul_rn(a.x, b.x), hmul_rn(a.y, b.y)};
}

//@ __hfma_relu
template <typename T> __device__ T hfma_relu(T a, T b, T c) {
  T sum = __hfma(a, b, c);
  return float(sum) < 0 ? T(0.0f) : sum;
}

//@ __hfma2_relu
template <typename T> __device__ T hfma2_relu(T a, T b, T c) {
  return {hfma_relu(a.x, b.x, c.x), hfma_relu(a.y, b.y, c.y)};
}

//@ __hcmadd
template <typename T> __device__ T hcmadd(T a, T b, T c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.x, b.y, __hfma(a.y, b.x, c.y))};
}

//@ __hmax2
template <typename T> __device__ T hmax2(T a, T b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }

//@ __hmax_nan
template <typename T> __device__ T hmax_nan(T a, T b) {
  return __hisnan(a) ? a : __hisnan(b) ? b : __hmax(a, b);
}

//@ __hmax2_nan
template <typename T> __device__ T hmax2_nan(T a, T b) {
  return {hmax_nan(a.x, b.x), hmax_nan(a.y, b.y)};
}

//@ __hmin2
template <typename T> __device__ T hmin2(T a, T b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }

//@ __hmin_nan
template <typename T> __device__ T hmin_nan(T a, T b) {
  return __hisnan(a) ? a : __hisnan(b) ? b : __hmin(a, b);
}

//@ __hmin2_nan
template <typename T> __device__ T hmin2_nan(T a, T b) {
  return {hmin_nan(a.x, b.x), hmin_nan(a.y, b.y)};
}

//@ htanh
template <typename T> __host__ __device__ T htanh(T x) { return T(tanhf(float(x))); }

//@ htanh_approx
template <typename T> __host__ __device__ T htanh_approx(T x) { return htanh(x); }

//@ h2tanh
template <typename T> __host__ __device__ T h2tanh(T v) { return {htanh(v.x), htanh(v.y)}; }

//@ h2tanh_approx
template <typename T> __host__ __device__ T h2tanh_approx(T v) { return h2tanh(v); }

//@ __hne
// False for NaN, unlike HIP's.
template <typename T> __host__ __device__ bool hne(T a, T b) {
  return float(a) < float(b) || float(a) > float(b);
}

//@ __hbne2
template <typename T> __host__ __device__ bool hbne2(T a, T b) {
  return hne(a.x, b.x) && hne(a.y, b.y);
}

//@ __hbequ2
template <typename T> __host__ __device__ bool hbequ2(T a, T b) {
  return __hequ(a.x, b.x) && __hequ(a.y, b.y);
}

//@ __hbneu2
template <typename T> __host__ __device__ bool hbneu2(T a, T b) {
  return __hneu(a.x, b.x) && __hneu(a.y, b.y);
}

//@ __hbgeu2
template <typename T> __host__ __device__ bool hbgeu2(T a, T b) {
  return __hgeu(a.x, b.x) && __hgeu(a.y, b.y);
}

//@ __hbgtu2
template <typename T> __host__ __device__ bool hbgtu2(T a, T b) {
  return __hgtu(a.x, b.x) && __hgtu(a.y, b.y);
}

//@ __hbleu2
template <typename T> __host__ __device__ bool hbleu2(T a, T b) {
  return __hleu(a.x, b.x) && __hleu(a.y, b.y);
}

//@ __hbltu2
template <typename T> __host__ __device__ bool hbltu2(T a, T b) {
  return __hltu(a.x, b.x) && __hltu(a.y, b.y);
}

//@ __heq2_mask
template <typename T> __device__ unsigned heq2_mask(T a, T b) {
  return (__heq(a.x, b.x) ? 0xffffu : 0) | (__heq(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hne2
template <typename T> __device__ T hne2(T a, T b) {
  using Half = decltype(a.x);
  return {Half(float(hne(a.x, b.x))), Half(float(hne(a.y, b.y)))};
}

//@ __hgt2
// HIP's for bfloat16 always gives 1 as the second member.
template <typename T> __device__ T hgt2(T a, T b) {
  using Half = decltype(a.x);
  return {Half(float(__hgt(a.x, b.x))), Half(float(__hgt(a.y, b.y)))};
}

//@ __hisnan2
// HIP's for bfloat16 always gives 1 as the second member.
template <typename T> __device__ T hisnan2(T a) {
  using Half = decltype(a.x);
  return {Half(float(__hisnan(a.x))), Half(float(__hisnan(a.y)))};
}

//@ __hne2_mask
template <typename T> __device__ unsigned hne2_mask(T a, T b) {
  return (hne(a.x, b.x) ? 0xffffu : 0) | (hne(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hge2_mask
template <typename T> __device__ unsigned hge2_mask(T a, T b) {
  return (__hge(a.x, b.x) ? 0xffffu : 0) | (__hge(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hgt2_mask
template <typename T> __device__ unsigned hgt2_mask(T a, T b) {
  return (__hgt(a.x, b.x) ? 0xffffu : 0) | (__hgt(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hle2_mask
template <typename T> __device__ unsigned hle2_mask(T a, T b) {
  return (__hle(a.x, b.x) ? 0xffffu : 0) | (__hle(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hlt2_mask
template <typename T> __device__ unsigned hlt2_mask(T a, T b) {
  return (__hlt(a.x, b.x) ? 0xffffu : 0) | (__hlt(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hequ2
template <typename T> __device__ T hequ2(T a, T b) {
  using Half = decltype(a.x);
  return {Half(float(__hequ(a.x, b.x))), Half(float(__hequ(a.y, b.y)))};
}

//@ __hequ2_mask
template <typename T> __device__ unsigned hequ2_mask(T a, T b) {
  return (__hequ(a.x, b.x) ? 0xffffu : 0) | (__hequ(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hneu2
template <typename T> __device__ T hneu2(T a, T b) {
  using Half = decltype(a.x);
  return {Half(float(__hneu(a.x, b.x))), Half(float(__hneu(a.y, b.y)))};
}

//@ __hneu2_mask
template <typename T> __device__ unsigned hneu2_mask(T a, T b) {
  return (__hneu(a.x, b.x) ? 0xffffu : 0) | (__hneu(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hgeu2
template <typename T> __device__ T hgeu2(T a, T b) {
  using Half = decltype(a.x);
  return {Half(float(__hgeu(a.x, b.x))), Half(float(__hgeu(a.y, b.y)))};
}

//@ __hgeu2_mask
template <typename T> __device__ unsigned hgeu2_mask(T a, T b) {
  return (__hgeu(a.x, b.x) ? 0xffffu : 0) | (__hgeu(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hgtu2
template <typename T> __device__ T hgtu2(T a, T b) {
  using Half = decltype(a.x);
  return {Half(float(__hgtu(a.x, b.x))), Half(float(__hgtu(a.y, b.y)))};
}

//@ __hgtu2_mask
template <typename T> __device__ unsigned hgtu2_mask(T a, T b) {
  return (__hgtu(a.x, b.x) ? 0xffffu : 0) | (__hgtu(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hleu2
template <typename T> __device__ T hleu2(T a, T b) {
  using Half = decltype(a.x);
  return {Half(float(__hleu(a.x, b.x))), Half(float(__hleu(a.y, b.y)))};
}

//@ __hleu2_mask
template <typename T> __device__ unsigned hleu2_mask(T a, T b) {
  return (__hleu(a.x, b.x) ? 0xffffu : 0) | (__hleu(a.y, b.y) ? 0xffff0000u : 0);
}

//@ __hltu2
template <typename T> __device__ T hltu2(T a, T b) {
  using Half = decltype(a.x);
  return {Half(float(__hltu(a.x, b.x))), Half(float(__hltu(a.y, b.y)))};
}

//@ __hltu2_mask
template <typename T> __device__ unsigned hltu2_mask(T a, T b) {
  return (__hltu(a.x, b.x) ? 0xffffu : 0) | (__hltu(a.y, b.y) ? 0xffff0000u : 0);
}

//@ both_members
// Makes a comparison of pairs true only if it is so for both members.
template <typename T> struct BothMembers {
  float x, y;
  __host__ __device__ bool operator!=(T b) const { return x != float(b.x) && y != float(b.y); }
  __host__ __device__ bool operator<(T b) const { return x < float(b.x) && y < float(b.y); }
  __host__ __device__ bool operator>(T b) const { return x > float(b.x) && y > float(b.y); }
  __host__ __device__ bool operator<=(T b) const { return x <= float(b.x) && y <= float(b.y); }
  __host__ __device__ bool operator>=(T b) const { return x >= float(b.x) && y >= float(b.y); }
};
template <typename T> __host__ __device__ BothMembers<T> both_members(T pair) {
  return {float(pair.x), float(pair.y)};
}

//@ comparable
#include <hip/hip_fp16.h>
#include <type_traits>
// Makes a half or a pair compare as in CUDA, and leaves other types as they are.
struct ComparedHalf {
  float x;
  __host__ __device__ bool operator!=(__half b) const { return x != float(b); }
  __host__ __device__ bool operator<(__half b) const { return x < float(b); }
  __host__ __device__ bool operator>(__half b) const { return x > float(b); }
  __host__ __device__ bool operator<=(__half b) const { return x <= float(b); }
  __host__ __device__ bool operator>=(__half b) const { return x >= float(b); }
};
template <typename T, typename = typename std::enable_if<std::is_same<T, __half>::value>::type>
__host__ __device__ ComparedHalf compared_by_type(const T &single, int) {
  return {float(single)};
}
template <typename T, typename = typename std::enable_if<std::is_class<T>::value && sizeof(T) == 4>::type>
__host__ __device__ auto compared_by_type(const T &pair, int)
    -> decltype(void(__hisnan2(pair)), BothMembers<T>()) {
  return both_members(pair);
}
template <typename T> __host__ __device__ T compared_by_type(const T &other, long) { return other; }
template <typename T> __host__ __device__ auto comparable(T value) {
  return compared_by_type(value, 0);
}

//@ __hisinf
// Unlike HIP's, gives -1 for negative infinity.
template <typename T> __host__ __device__ int hisinf(T x) {
  return (float(x) == INFINITY) - (float(x) == -INFINITY);
}

//@ __double2bfloat16
#include <hip/hip_bf16.h>
__host__ __device__ inline __hip_bfloat16 double2bfloat16(double x) {
  return to_nearest<__hip_bfloat16>(x);
}

//@ to_unit
// Clamps to between 0 and 1. Unlike HIP's saturating functions, NaN gives 0.
template <typename T> __device__ T to_unit(T x) {
  return float(x) >= 1 ? T(1.0f) : float(x) > 0 ? x : T(0.0f);
}

//@ __hadd_sat
#include <hip/hip_fp16.h>
template <typename T> __device__ T hadd_sat(T a, T b) {
  return to_unit(__hadd(a, b));
}
// For arguments that convert.
__device__ inline __half hadd_sat(__half a, __half b) {
  return hadd_sat<__half>(a, b);
}

//@ __hadd2_sat
template <typename T> __device__ T hadd2_sat(T a, T b) {
  return {hadd_sat(a.x, b.x), hadd_sat(a.y, b.y)};
}
__device__ inline __half2 hadd2_sat(__half2 a, __half2 b) {
  return hadd2_sat<__half2>(a, b);
}

//@ __hsub_sat
#include <hip/hip_fp16.h>
template <typename T> __device__ T hsub_sat(T a, T b) {
  return to_unit(__hsub(a, b));
}
// For arguments that convert.
__device__ inline __half hsub_sat(__half a, __half b) {
  return hsub_sat<__half>(a, b);
}

//@ __hsub2_sat
template <typename T> __device__ T hsub2_sat(T a, T b) {
  return {hsub_sat(a.x, b.x), hsub_sat(a.y, b.y)};
}
__device__ inline __half2 hsub2_sat(__half2 a, __half2 b) {
  return hsub2_sat<__half2>(a, b);
}

//@ __hmul_sat
#include <hip/hip_fp16.h>
template <typename T> __device__ T hmul_sat(T a, T b) {
  return to_unit(__hmul(a, b));
}
// For arguments that convert.
__device__ inline __half hmul_sat(__half a, __half b) {
  return hmul_sat<__half>(a, b);
}

//@ __hmul2_sat
template <typename T> __device__ T hmul2_sat(T a, T b) {
  return {hmul_sat(a.x, b.x), hmul_sat(a.y, b.y)};
}
__device__ inline __half2 hmul2_sat(__half2 a, __half2 b) {
  return hmul2_sat<__half2>(a, b);
}

//@ __hfma_sat
#include <hip/hip_fp16.h>
template <typename T> __device__ T hfma_sat(T a, T b, T c) {
  return to_unit(__hfma(a, b, c));
}
// For arguments that convert.
__device__ inline __half hfma_sat(__half a, __half b, __half c) {
  return hfma_sat<__half>(a, b, c);
}

//@ __hfma2_sat
template <typename T> __device__ T hfma2_sat(T a, T b, T c) {
  return {hfma_sat(a.x, b.x, c.x), hfma_sat(a.y, b.y, c.y)};
}
__device__ inline __half2 hfma2_sat(__half2 a, __half2 b, __half2 c) {
  return hfma2_sat<__half2>(a, b, c);
}
