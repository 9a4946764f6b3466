// Maths that nvcc declares for the host as well, or for more types than HIP.

//@ min
// For any two numbers. HIP's takes only int on the host, and no mixed types.
template <typename A, typename B> __host__ __device__ constexpr auto min(A a, B b) {
  decltype(a + b) x = a, y = b;
  return y < x || x != x ? y : x;
}

//@ umin
__host__ __device__ inline unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }

//@ llmin
__host__ __device__ inline long long llmin(long long a, long long b) { return a < b ? a : b; }

//@ ullmin
__host__ __device__ inline unsigned long long ullmin(unsigned long long a, unsigned long long b) {
  return a < b ? a : b;
}

//@ max
// For any two numbers. HIP's takes only int on the host, and no mixed types.
template <typename A, typename B> __host__ __device__ constexpr auto max(A a, B b) {
  decltype(a + b) x = a, y = b;
  return y > x || x != x ? y : x;
}

//@ umax
__host__ __device__ inline unsigned umax(unsigned a, unsigned b) { return a > b ? a : b; }

//@ llmax
__host__ __device__ inline long long llmax(long long a, long long b) { return a > b ? a : b; }

//@ ullmax
__host__ __device__ inline unsigned long long ullmax(unsigned long long a, unsigned long long b) {
  return a > b ? a : b;
}

//@ __saturatef
// Unlike HIP's, turns NaN into zero.
__device__ inline float saturatef(float x) { return fminf(fmaxf(x, 0.0f), 1.0f); }

//@ host_erfc_inverse
// Solves erfc(x) = y by bisection, near 1 through erf to keep small digits.
inline double host_erfc_inverse(double y, double one_minus_y) {
  if (y <= 0 || y >= 2)
    return y == 0 ? INFINITY : y == 2 ? -INFINITY : NAN;
  if (y > 1 && one_minus_y < -0.5)
    return -host_erfc_inverse(2 - y, -one_minus_y);
  double low = -1, high = 28, x = 0;
  for (; low < x && x < high; x = (low + high) / 2) {
    double miss = y > 0.5 ? std::erf(x) - one_minus_y : y - std::erfc(x);
    if (!(miss < 0 || miss > 0))
      return x + miss;
    (miss < 0 ? low : high) = x;
  }
  return x;
}

//@ host_sin_pi
// sin(pi * (x + turns / 2)), exact at the multiples of a half.
inline double host_sin_pi(double x, int turns) {
  int halves;
  double angle = 3.14159265358979323846 * std::remquo(x, 0.5, &halves);
  turns += halves;
  return (turns & 2 ? -1 : 1) * (turns & 1 ? std::cos(angle) : std::sin(angle)) + 0.0;
}

//@ any_rsqrt any_rsqrtf
// HIP has rsqrt on the device alone.
__host__ __device__ inline double any_rsqrt(double x) {
#ifdef __HIP_DEVICE_COMPILE__
  return rsqrt(x);
#else
  return 1 / std::sqrt(x);
#endif
}
__host__ __device__ inline float any_rsqrtf(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  return rsqrtf(x);
#else
  return any_rsqrt(x);
#endif
}

//@ any_rcbrt any_rcbrtf
// HIP has rcbrt on the device alone.
__host__ __device__ inline double any_rcbrt(double x) {
#ifdef __HIP_DEVICE_COMPILE__
  return rcbrt(x);
#else
  return 1 / std::cbrt(x);
#endif
}
__host__ __device__ inline float any_rcbrtf(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  return rcbrtf(x);
#else
  return any_rcbrt(x);
#endif
}

//@ any_sinpi any_sinpif
// HIP has sinpi on the device alone.
__host__ __device__ inline double any_sinpi(double x) {
#ifdef __HIP_DEVICE_COMPILE__
  return sinpi(x);
#else
  return host_sin_pi(x, 0);
#endif
}
__host__ __device__ inline float any_sinpif(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  return sinpif(x);
#else
  return any_sinpi(x);
#endif
}

//@ any_cospi any_cospif
// HIP has cospi on the device alone.
__host__ __device__ inline double any_cospi(double x) {
#ifdef __HIP_DEVICE_COMPILE__
  return cospi(x);
#else
  return host_sin_pi(x, 1);
#endif
}
__host__ __device__ inline float any_cospif(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  return cospif(x);
#else
  return any_cospi(x);
#endif
}

//@ any_normcdf any_normcdff
// HIP has normcdf on the device alone.
__host__ __device__ inline double any_normcdf(double x) {
#ifdef __HIP_DEVICE_COMPILE__
  return normcdf(x);
#else
  return std::erfc(-x / std::sqrt(2.0)) / 2;
#endif
}
__host__ __device__ inline float any_normcdff(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  return normcdff(x);
#else
  return any_normcdf(x);
#endif
}

//@ any_normcdfinv any_normcdfinvf
// HIP has normcdfinv on the device alone.
__host__ __device__ inline double any_normcdfinv(double x) {
#ifdef __HIP_DEVICE_COMPILE__
  return normcdfinv(x);
#else
  return -std::sqrt(2.0) * host_erfc_inverse(2 * x, 1 - 2 * x);
#endif
}
__host__ __device__ inline float any_normcdfinvf(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  return normcdfinvf(x);
#else
  return any_normcdfinv(x);
#endif
}

//@ any_erfinv any_erfinvf
// HIP has erfinv on the device alone.
__host__ __device__ inline double any_erfinv(double x) {
#ifdef __HIP_DEVICE_COMPILE__
  return erfinv(x);
#else
  return x < 0 ? -host_erfc_inverse(1 + x, -x) : host_erfc_inverse(1 - x, x);
#endif
}
__host__ __device__ inline float any_erfinvf(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  return erfinvf(x);
#else
  return any_erfinv(x);
#endif
}

//@ any_erfcinv any_erfcinvf
// HIP has erfcinv on the device alone.
__host__ __device__ inline double any_erfcinv(double x) {
#ifdef __HIP_DEVICE_COMPILE__
  return erfcinv(x);
#else
  return host_erfc_inverse(x, 1 - x);
#endif
}
__host__ __device__ inline float any_erfcinvf(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  return erfcinvf(x);
#else
  return any_erfcinv(x);
#endif
}

//@ any_erfcx any_erfcxf
// HIP has erfcx on the device alone.
__host__ __device__ inline double any_erfcx(double x) {
#ifdef __HIP_DEVICE_COMPILE__
  return erfcx(x);
#else
  return x > 100 ? (1 - (0.5 - 0.75 / (x * x)) / (x * x)) / (x * 1.7724538509055160)
                 : std::exp((long double)x * x) * std::erfc((long double)x);
#endif
}
__host__ __device__ inline float any_erfcxf(float x) {
#ifdef __HIP_DEVICE_COMPILE__
  return erfcxf(x);
#else
  return any_erfcx(x);
#endif
}

//@ any_sincos
// HIP has no overload for float.
__host__ __device__ inline void any_sincos(float x, float *sine, float *cosine) {
  sincosf(x, sine, cosine);
}
__host__ __device__ inline void any_sincos(double x, double *sine, double *cosine) {
  sincos(x, sine, cosine);
}

//@ any_sincospi any_sincospif
template <typename T> __host__ __device__ void any_sincospi(double x, T *sine, T *cosine) {
  *sine = any_sinpi(x);
  *cosine = any_cospi(x);
}
__host__ __device__ inline void any_sincospif(float x, float *sine, float *cosine) {
  *sine = any_sinpif(x);
  *cosine = any_cospif(x);
}

//@ scaled_modulus
// Unlike HIP's, squares nothing that could overflow or vanish.
template <typename T> __host__ __device__ T scaled_modulus(T x, T y) {
  T large = std::fmax(std::fabs(x), std::fabs(y)), ratio = std::fmin(std::fabs(x), std::fabs(y)) / large;
  return large == 0 || !std::isfinite(x) || !std::isfinite(y) ? std::fabs(x) + std::fabs(y)
                                                              : large * std::sqrt(1 + ratio * ratio);
}

//@ cuCabsf
#include <hip/hip_complex.h>
__host__ __device__ inline float cuCabsf(hipFloatComplex z) { return scaled_modulus(z.x, z.y); }

//@ cuCabs
#include <hip/hip_complex.h>
__host__ __device__ inline double cuCabs(hipDoubleComplex z) { return scaled_modulus(z.x, z.y); }

//@ scaled_quotient
// Unlike HIP's, brings the divisor near 1 before it squares it.
template <typename C> __host__ __device__ C scaled_quotient(C a, C b) {
  auto scale = 1 / (std::fabs(b.x) + std::fabs(b.y));
  auto ax = a.x * scale, ay = a.y * scale, bx = b.x * scale, by = b.y * scale;
  scale = 1 / (bx * bx + by * by);
  return {(ax * bx + ay * by) * scale, (ay * bx - ax * by) * scale};
}

//@ cuCdivf
#include <hip/hip_complex.h>
__host__ __device__ inline hipFloatComplex cuCdivf(hipFloatComplex a, hipFloatComplex b) {
  return scaled_quotient(a, b);
}

//@ cuCdiv
#include <hip/hip_complex.h>
__host__ __device__ inline hipDoubleComplex cuCdiv(hipDoubleComplex a, hipDoubleComplex b) {
  return scaled_quotient(a, b);
}
