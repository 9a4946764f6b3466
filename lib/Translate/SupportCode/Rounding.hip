// Arithmetic with a stated rounding. HIP's _rn functions may be fused with their
// neighbours, and it has no other directions.

//@ __fadd_rn
// Rounded on its own, where HIP's may be fused into a multiply-add.
__device__ inline float fadd_rn(float a, float b) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __fadd_rn(a, b);
#else
#pragma clang fp contract(off)
  return a + b;
#endif
}

//@ __fsub_rn
// Rounded on its own, where HIP's may be fused into a multiply-add.
__device__ inline float fsub_rn(float a, float b) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __fsub_rn(a, b);
#else
#pragma clang fp contract(off)
  return a - b;
#endif
}

//@ __fmul_rn
// Rounded on its own, where HIP's may be fused into a multiply-add.
__device__ inline float fmul_rn(float a, float b) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __fmul_rn(a, b);
#else
#pragma clang fp contract(off)
  return a * b;
#endif
}

//@ __dadd_rn
// Rounded on its own, where HIP's may be fused into a multiply-add.
__device__ inline double dadd_rn(double a, double b) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __dadd_rn(a, b);
#else
#pragma clang fp contract(off)
  return a + b;
#endif
}

//@ __dsub_rn
// Rounded on its own, where HIP's may be fused into a multiply-add.
__device__ inline double dsub_rn(double a, double b) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __dsub_rn(a, b);
#else
#pragma clang fp contract(off)
  return a - b;
#endif
}

//@ __dmul_rn
// Rounded on its own, where HIP's may be fused into a multiply-add.
__device__ inline double dmul_rn(double a, double b) {
#ifdef __HIP_PLATFORM_NVIDIA__
  return __dmul_rn(a, b);
#else
#pragma clang fp contract(off)
  return a * b;
#endif
}

//@ __fsqrt_rn
// Correctly rounded, where HIP's is an approximation.
__device__ inline float fsqrt_rn(float x) { return sqrt(double(x)); }

//@ __frsqrt_rn
// Correctly rounded, where HIP's is an approximation.
__device__ inline float frsqrt_rn(float x) { return 1 / sqrt(double(x)); }

//@ Rounding
enum class Rounding { down, up, to_zero };

//@ redirect
// Moves the nearest result by one step if the exact one lies the wanted way.
// `error` has the sign of the exact result minus `nearest`.
template <typename T> __device__ T redirect(T nearest, double error, Rounding way) {
  if (way == Rounding::to_zero && nearest == 0)
    return nearest;
  bool up = way == Rounding::up || (way == Rounding::to_zero && nearest < 0);
  return (up ? error > 0 : error < 0) ? nextafter(nearest, T(up ? INFINITY : -INFINITY)) : nearest;
}

//@ sum_error
// What rounding took from `sum`, which is a + b.
__device__ inline double sum_error(double a, double b, double sum) {
  bool ordered = fabs(a) >= fabs(b);
  return dsub_rn(ordered ? b : a, dsub_rn(sum, ordered ? a : b));
}

//@ rounded_add
template <typename T> __device__ T rounded_add(T a, T b, Rounding way) {
  T sum = dadd_rn(a, b);
  if (sum == 0 && way == Rounding::down)
    return -dsub_rn(-a, b);
  return redirect(sum, sum_error(a, b, sum), way);
}

//@ rounded_mul
template <typename T> __device__ T rounded_mul(T a, T b, Rounding way) {
  int ea, eb; // Without their exponents, the error cannot underflow.
  double ma = frexp(double(a), &ea), mb = frexp(double(b), &eb);
  T product = dmul_rn(a, b);
  return redirect(product, fma(ma, mb, -ldexp(double(product), -ea - eb)), way);
}

//@ rounded_div
template <typename T> __device__ T rounded_div(T a, T b, Rounding way) {
  int ea, eb; // Without their exponents, the error cannot underflow.
  double ma = frexp(double(a), &ea), mb = frexp(double(b), &eb);
  T quotient = double(a) / double(b);
  return redirect(quotient, mb * fma(-ldexp(double(quotient), eb - ea), mb, ma), way);
}

//@ rounded_sqrt
template <typename T> __device__ T rounded_sqrt(T x, Rounding way) {
  T root = sqrt(double(x));
  int e; // Without its exponent, the error cannot underflow.
  double m = frexp(double(root), &e);
  return redirect(root, fma(-m, m, ldexp(double(x), -2 * e)), way);
}

//@ rounded_fma
// Exact unless a product of doubles is itself out of range.
template <typename T> __device__ T rounded_fma(T a, T b, T c, Rounding way) {
  T nearest = fma(a, b, c);
  double high = dmul_rn(a, b), low = fma(double(a), double(b), -high);
  if (nearest == 0 && high == -c && way == Rounding::down)
    return -fma(-a, b, -c);
  if (isinf(nearest))
    return redirect(nearest, isinf(a) || isinf(b) || isinf(c) ? 0 : -nearest, way);
  double tail = dadd_rn(c, low), sum = dadd_rn(high, tail);
  double error = dadd_rn(dsub_rn(sum, nearest), sum_error(high, tail, sum));
  return redirect(nearest, dadd_rn(error, sum_error(c, low, tail)), way);
}

//@ __fadd_rd
__device__ inline float fadd_rd(float a, float b) { return rounded_add(a, b, Rounding::down); }

//@ __fadd_ru
__device__ inline float fadd_ru(float a, float b) { return rounded_add(a, b, Rounding::up); }

//@ __fadd_rz
__device__ inline float fadd_rz(float a, float b) { return rounded_add(a, b, Rounding::to_zero); }

//@ __fsub_rd
__device__ inline float fsub_rd(float a, float b) { return rounded_add(a, -b, Rounding::down); }

//@ __fsub_ru
__device__ inline float fsub_ru(float a, float b) { return rounded_add(a, -b, Rounding::up); }

//@ __fsub_rz
__device__ inline float fsub_rz(float a, float b) { return rounded_add(a, -b, Rounding::to_zero); }

//@ __fmul_rd
__device__ inline float fmul_rd(float a, float b) { return rounded_mul(a, b, Rounding::down); }

//@ __fmul_ru
__device__ inline float fmul_ru(float a, float b) { return rounded_mul(a, b, Rounding::up); }

//@ __fmul_rz
__device__ inline float fmul_rz(float a, float b) { return rounded_mul(a, b, Rounding::to_zero); }

//@ __fdiv_rd
__device__ inline float fdiv_rd(float a, float b) { return rounded_div(a, b, Rounding::down); }

//@ __fdiv_ru
__device__ inline float fdiv_ru(float a, float b) { return rounded_div(a, b, Rounding::up); }

//@ __fdiv_rz
__device__ inline float fdiv_rz(float a, float b) { return rounded_div(a, b, Rounding::to_zero); }

//@ __frcp_rd
__device__ inline float frcp_rd(float a) { return rounded_div(1.0f, a, Rounding::down); }

//@ __frcp_ru
__device__ inline float frcp_ru(float a) { return rounded_div(1.0f, a, Rounding::up); }

//@ __frcp_rz
__device__ inline float frcp_rz(float a) { return rounded_div(1.0f, a, Rounding::to_zero); }

//@ __fsqrt_rd
__device__ inline float fsqrt_rd(float a) { return rounded_sqrt(a, Rounding::down); }

//@ __fsqrt_ru
__device__ inline float fsqrt_ru(float a) { return rounded_sqrt(a, Rounding::up); }

//@ __fsqrt_rz
__device__ inline float fsqrt_rz(float a) { return rounded_sqrt(a, Rounding::to_zero); }

//@ __fmaf_rd
__device__ inline float fmaf_rd(float a, float b, float c) {
  return rounded_fma(a, b, c, Rounding::down);
}

//@ __fmaf_ru
__device__ inline float fmaf_ru(float a, float b, float c) {
  return rounded_fma(a, b, c, Rounding::up);
}

//@ __fmaf_rz
__device__ inline float fmaf_rz(float a, float b, float c) {
  return rounded_fma(a, b, c, Rounding::to_zero);
}

//@ __dadd_rd
__device__ inline double dadd_rd(double a, double b) { return rounded_add(a, b, Rounding::down); }

//@ __dadd_ru
__device__ inline double dadd_ru(double a, double b) { return rounded_add(a, b, Rounding::up); }

//@ __dadd_rz
__device__ inline double dadd_rz(double a, double b) {
  return rounded_add(a, b, Rounding::to_zero);
}

//@ __dsub_rd
__device__ inline double dsub_rd(double a, double b) { return rounded_add(a, -b, Rounding::down); }

//@ __dsub_ru
__device__ inline double dsub_ru(double a, double b) { return rounded_add(a, -b, Rounding::up); }

//@ __dsub_rz
__device__ inline double dsub_rz(double a, double b) {
  return rounded_add(a, -b, Rounding::to_zero);
}

//@ __dmul_rd
__device__ inline double dmul_rd(double a, double b) { return rounded_mul(a, b, Rounding::down); }

//@ __dmul_ru
__device__ inline double dmul_ru(double a, double b) { return rounded_mul(a, b, Rounding::up); }

//@ __dmul_rz
__device__ inline double dmul_rz(double a, double b) {
  return rounded_mul(a, b, Rounding::to_zero);
}

//@ __ddiv_rd
__device__ inline double ddiv_rd(double a, double b) { return rounded_div(a, b, Rounding::down); }

//@ __ddiv_ru
__device__ inline double ddiv_ru(double a, double b) { return rounded_div(a, b, Rounding::up); }

//@ __ddiv_rz
__device__ inline double ddiv_rz(double a, double b) {
  return rounded_div(a, b, Rounding::to_zero);
}

//@ __drcp_rd
__device__ inline double drcp_rd(double a) { return rounded_div(1.0, a, Rounding::down); }

//@ __drcp_ru
__device__ inline double drcp_ru(double a) { return rounded_div(1.0, a, Rounding::up); }

//@ __drcp_rz
__device__ inline double drcp_rz(double a) { return rounded_div(1.0, a, Rounding::to_zero); }

//@ __dsqrt_rd
__device__ inline double dsqrt_rd(double a) { return rounded_sqrt(a, Rounding::down); }

//@ __dsqrt_ru
__device__ inline double dsqrt_ru(double a) { return rounded_sqrt(a, Rounding::up); }

//@ __dsqrt_rz
__device__ inline double dsqrt_rz(double a) { return rounded_sqrt(a, Rounding::to_zero); }

//@ __fma_rd
__device__ inline double fma_rd(double a, double b, double c) {
  return rounded_fma(a, b, c, Rounding::down);
}

//@ __fma_ru
__device__ inline double fma_ru(double a, double b, double c) {
  return rounded_fma(a, b, c, Rounding::up);
}

//@ __fma_rz
__device__ inline double fma_rz(double a, double b, double c) {
  return rounded_fma(a, b, c, Rounding::to_zero);
}

//@ to_long_long
// Saturates, as NVIDIA's conversion does and AMD's does not.
__device__ inline long long to_long_long(double whole) {
  return fabs(whole) < 0x1p63 ? (long long)whole : whole > 0 ? INT64_MAX : INT64_MIN;
}

//@ to_unsigned_long_long
// Saturates, as NVIDIA's conversion does and AMD's does not.
__device__ inline unsigned long long to_unsigned_long_long(double whole) {
  return isnan(whole)      ? 1ull << 63
         : whole >= 0x1p64 ? UINT64_MAX
                           : (unsigned long long)fmax(whole, 0.0);
}

//@ __float2ll_rd
__device__ inline long long float2ll_rd(float x) { return to_long_long(floor(x)); }

//@ __float2ll_rn
__device__ inline long long float2ll_rn(float x) { return to_long_long(rint(x)); }

//@ __float2ll_ru
__device__ inline long long float2ll_ru(float x) { return to_long_long(ceil(x)); }

//@ __float2ll_rz
__device__ inline long long float2ll_rz(float x) { return to_long_long(trunc(x)); }

//@ __float2ull_rd
__device__ inline unsigned long long float2ull_rd(float x) {
  return to_unsigned_long_long(floor(x));
}

//@ __float2ull_rn
__device__ inline unsigned long long float2ull_rn(float x) {
  return to_unsigned_long_long(rint(x));
}

//@ __float2ull_ru
__device__ inline unsigned long long float2ull_ru(float x) {
  return to_unsigned_long_long(ceil(x));
}

//@ __float2ull_rz
__device__ inline unsigned long long float2ull_rz(float x) {
  return to_unsigned_long_long(trunc(x));
}

//@ __double2ll_rd
__device__ inline long long double2ll_rd(double x) { return to_long_long(floor(x)); }

//@ __double2ll_rn
__device__ inline long long double2ll_rn(double x) { return to_long_long(rint(x)); }

//@ __double2ll_ru
__device__ inline long long double2ll_ru(double x) { return to_long_long(ceil(x)); }

//@ __double2ll_rz
__device__ inline long long double2ll_rz(double x) { return to_long_long(trunc(x)); }

//@ __double2ull_rd
__device__ inline unsigned long long double2ull_rd(double x) {
  return to_unsigned_long_long(floor(x));
}

//@ __double2ull_rn
__device__ inline unsigned long long double2ull_rn(double x) {
  return to_unsigned_long_long(rint(x));
}

//@ __double2ull_ru
__device__ inline unsigned long long double2ull_ru(double x) {
  return to_unsigned_long_long(ceil(x));
}

//@ __double2ull_rz
__device__ inline unsigned long long double2ull_rz(double x) {
  return to_unsigned_long_long(trunc(x));
}
