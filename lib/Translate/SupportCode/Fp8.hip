// Floats of eight bits, in the OCP formats that NVIDIA's GPUs have. HIP's types of those formats are
// missing from kernels for gfx942, whose own have another bias and no negative zero.

//@ __nv_saturation_t __NV_NOSAT __NV_SATFINITE
enum nv_saturation_t { NV_NOSAT, NV_SATFINITE };

//@ __nv_fp8_interpretation_t __NV_E4M3 __NV_E5M2
enum nv_fp8_interpretation_t { NV_E4M3, NV_E5M2 };

//@ __nv_fp8_storage_t __nv_fp8x2_storage_t __nv_fp8x4_storage_t
using nv_fp8_storage_t = unsigned char;
using nv_fp8x2_storage_t = unsigned short;
using nv_fp8x4_storage_t = unsigned;

//@ __nv_cvt_double_to_fp8
// Rounds to nearest, with ties to even.
__host__ __device__ inline unsigned char nv_cvt_double_to_fp8(double x, nv_saturation_t limit,
                                                              nv_fp8_interpretation_t format) {
  bool wide = format == NV_E5M2;
  int fraction = wide ? 2 : 3, least = wide ? -14 : -6, largest = wide ? 0x7b : 0x7e, exponent;
  unsigned long long bits = __builtin_bit_cast(unsigned long long, x);
  if (x != x)
    return (bits >> 56 & 0x80) | 0x7e | (!wide || bits >> 50 & 1);
  double size = __builtin_fmin(__builtin_fabs(x), 1e6);
  __builtin_frexp(size, &exponent);
  exponent = size != 0 && exponent > least ? exponent - 1 : least;
  int code = ((exponent - least) << fraction) +
             int(__builtin_rint(__builtin_ldexp(size, fraction - exponent)));
  if (code > largest)
    code = largest + (limit == NV_NOSAT);
  return code | (bits >> 56 & 0x80);
}

//@ __nv_cvt_float_to_fp8
__host__ __device__ inline unsigned char nv_cvt_float_to_fp8(float x, nv_saturation_t limit,
                                                             nv_fp8_interpretation_t format) {
  return x != x ? 0x7f : nv_cvt_double_to_fp8(x, limit, format);
}

//@ __nv_cvt_halfraw_to_fp8
#include <hip/hip_fp16.h>
__host__ __device__ inline unsigned char nv_cvt_halfraw_to_fp8(__half_raw x, nv_saturation_t limit,
                                                               nv_fp8_interpretation_t format) {
  return nv_cvt_float_to_fp8(__half2float(x), limit, format);
}

//@ __nv_cvt_bfloat16raw_to_fp8
#include <hip/hip_bf16.h>
__host__ __device__ inline unsigned char nv_cvt_bfloat16raw_to_fp8(__hip_bfloat16_raw x,
                                                                   nv_saturation_t limit,
                                                                   nv_fp8_interpretation_t format) {
  return nv_cvt_float_to_fp8(__builtin_bit_cast(float, unsigned(x.x) << 16), limit, format);
}

//@ __nv_cvt_double2_to_fp8x2
__host__ __device__ inline unsigned short nv_cvt_double2_to_fp8x2(double2 x, nv_saturation_t limit,
                                                                  nv_fp8_interpretation_t format) {
  return nv_cvt_double_to_fp8(x.x, limit, format) | nv_cvt_double_to_fp8(x.y, limit, format) << 8;
}

//@ __nv_cvt_float2_to_fp8x2
__host__ __device__ inline unsigned short nv_cvt_float2_to_fp8x2(float2 x, nv_saturation_t limit,
                                                                 nv_fp8_interpretation_t format) {
  return nv_cvt_float_to_fp8(x.x, limit, format) | nv_cvt_float_to_fp8(x.y, limit, format) << 8;
}

//@ __nv_cvt_halfraw2_to_fp8x2
__host__ __device__ inline unsigned short
nv_cvt_halfraw2_to_fp8x2(__half2_raw x, nv_saturation_t limit, nv_fp8_interpretation_t format) {
  __half_raw parts[2];
  __builtin_memcpy(parts, &x, 4);
  return nv_cvt_halfraw_to_fp8(parts[0], limit, format) |
         nv_cvt_halfraw_to_fp8(parts[1], limit, format) << 8;
}

//@ __nv_cvt_bfloat16raw2_to_fp8x2
__host__ __device__ inline unsigned short
nv_cvt_bfloat16raw2_to_fp8x2(__hip_bfloat162_raw x, nv_saturation_t limit,
                             nv_fp8_interpretation_t format) {
  __hip_bfloat16_raw parts[2];
  __builtin_memcpy(parts, &x, 4);
  return nv_cvt_bfloat16raw_to_fp8(parts[0], limit, format) |
         nv_cvt_bfloat16raw_to_fp8(parts[1], limit, format) << 8;
}

//@ __nv_cvt_fp8_to_halfraw
#include <hip/hip_fp16.h>
__host__ __device__ inline __half_raw nv_cvt_fp8_to_halfraw(unsigned char x,
                                                            nv_fp8_interpretation_t format) {
  unsigned size = x & 0x7f;
  unsigned short bits = x << 8;
  if (size > (format == NV_E5M2 ? 0x7c : 0x7e))
    bits = 0x7fff;
  else if (format == NV_E4M3) // Its exponent's bias is 8 less than a half's.
    bits = (bits & 0x8000) |
           __builtin_bit_cast(
               unsigned short,
               _Float16(256 * float(__builtin_bit_cast(_Float16, (unsigned short)(size << 7)))));
  __half_raw result;
  result.x = bits;
  return result;
}

//@ __nv_cvt_fp8x2_to_halfraw2
__host__ __device__ inline __half2_raw nv_cvt_fp8x2_to_halfraw2(unsigned short x,
                                                                nv_fp8_interpretation_t format) {
  __half_raw parts[2] = {nv_cvt_fp8_to_halfraw(x, format), nv_cvt_fp8_to_halfraw(x >> 8, format)};
  __half2_raw both;
  __builtin_memcpy((void *)&both, parts, 4);
  return both;
}

//@ fp8 __nv_fp8_e4m3 __nv_fp8_e5m2
#include <hip/hip_bf16.h>
#include <type_traits>
template <nv_fp8_interpretation_t Format> struct fp8 {
  template <typename T>
  using Number =
      typename std::enable_if<std::is_arithmetic<T>::value || std::is_enum<T>::value>::type;
  template <typename T> using Whole = typename std::enable_if<std::is_integral<T>::value>::type;
  unsigned char __x;

  fp8() = default;
  template <typename T, typename = Number<T>>
  __host__ __device__ explicit fp8(T x) : __x(nv_cvt_double_to_fp8(x, NV_SATFINITE, Format)) {}
  __host__ __device__ explicit fp8(float x) : __x(nv_cvt_float_to_fp8(x, NV_SATFINITE, Format)) {}
  __host__ __device__ explicit fp8(__half x) : fp8(__half2float(x)) {}
  __host__ __device__ explicit fp8(__hip_bfloat16 x) : fp8(__bfloat162float(x)) {}
  __host__ __device__ explicit operator __half() const {
    return nv_cvt_fp8_to_halfraw(__x, Format);
  }
  __host__ __device__ explicit operator float() const {
    __half_raw x = nv_cvt_fp8_to_halfraw(__x, Format);
    unsigned bits = __builtin_bit_cast(unsigned, __half2float(x));
    return __builtin_bit_cast(float, bits | (x.x == 0x7fff ? 0x7fffffff : 0));
  }
  __host__ __device__ explicit operator double() const { return float(*this); }
  __host__ __device__ explicit operator __hip_bfloat16() const {
    return __hip_bfloat16_raw{(unsigned short)(__builtin_bit_cast(unsigned, float(*this)) >> 16)};
  }
  __host__ __device__ explicit operator bool() const { return __x & 0x7f; }
  template <typename T, typename = Whole<T>> __host__ __device__ explicit operator T() const {
    return to_integer<T>(__builtin_truncf(float(*this)));
  }
};
using nv_fp8_e4m3 = fp8<NV_E4M3>;
using nv_fp8_e5m2 = fp8<NV_E5M2>;

//@ fp8x2 __nv_fp8x2_e4m3 __nv_fp8x2_e5m2
#include <hip/hip_bf16.h>
template <nv_fp8_interpretation_t Format> struct fp8x2 {
  unsigned short __x;

  fp8x2() = default;
  __host__ __device__ explicit fp8x2(double2 x)
      : __x(nv_cvt_double2_to_fp8x2(x, NV_SATFINITE, Format)) {}
  __host__ __device__ explicit fp8x2(float2 x)
      : __x(nv_cvt_float2_to_fp8x2(x, NV_SATFINITE, Format)) {}
  __host__ __device__ explicit fp8x2(__half2 x) : fp8x2(__half22float2(x)) {}
  __host__ __device__ explicit fp8x2(__hip_bfloat162 x) : fp8x2(__bfloat1622float2(x)) {}
  __host__ __device__ explicit operator __half2() const {
    return nv_cvt_fp8x2_to_halfraw2(__x, Format);
  }
  __host__ __device__ explicit operator float2() const {
    fp8<Format> low, high;
    low.__x = __x, high.__x = __x >> 8;
    return make_float2(float(low), float(high));
  }
};
using nv_fp8x2_e4m3 = fp8x2<NV_E4M3>;
using nv_fp8x2_e5m2 = fp8x2<NV_E5M2>;

//@ __nv_fp8x4_e4m3 __nv_fp8x4_e5m2
template <nv_fp8_interpretation_t Format> struct fp8x4 {
  using Two = fp8x2<Format>;
  unsigned __x;

  fp8x4() = default;
  __host__ __device__ fp8x4(Two low, Two high) : __x(low.__x | unsigned(high.__x) << 16) {}
  __host__ __device__ explicit fp8x4(__half2 low, __half2 high) : fp8x4(Two(low), Two(high)) {}
  __host__ __device__ explicit fp8x4(__hip_bfloat162 low, __hip_bfloat162 high)
      : fp8x4(Two(low), Two(high)) {}
  __host__ __device__ explicit fp8x4(double4 x)
      : fp8x4(Two(make_double2(x.x, x.y)), Two(make_double2(x.z, x.w))) {}
  __host__ __device__ explicit fp8x4(float4 x)
      : fp8x4(Two(make_float2(x.x, x.y)), Two(make_float2(x.z, x.w))) {}
  __host__ __device__ explicit operator float4() const {
    Two low, high;
    low.__x = __x, high.__x = __x >> 16;
    float2 xy = low.operator float2(), zw = high.operator float2();
    return make_float4(xy.x, xy.y, zw.x, zw.y);
  }
};
using nv_fp8x4_e4m3 = fp8x4<NV_E4M3>;
using nv_fp8x4_e5m2 = fp8x4<NV_E5M2>;
