// The overloads that nvcc adds to the maths functions. A port names one in a
// using-declaration where the types of a call may vary.

//@ promoting_pow
#include <cmath>
// nvcc raises a float to an int's power in double, and HIP in float.
template <typename A, typename B> __host__ __device__ auto promoting_pow(A base, B exponent) {
  using std::pow;
  return pow(base, exponent);
}
__host__ __device__ inline double promoting_pow(float base, int exponent) {
  return std::pow(double(base), double(exponent));
}

//@ FloatOrDouble
#include <type_traits>
template <typename T>
using FloatOrDouble = typename std::enable_if<
    std::is_arithmetic<T>::value,
    typename std::conditional<std::is_same<T, float>::value, float, double>::type>::type;

//@ all_rsqrt
// HIP has rsqrt for double alone, and only on the device.
namespace all_rsqrt {
template <typename T> __host__ __device__ FloatOrDouble<T> rsqrt(T x) {
  return std::is_same<T, float>::value ? any_rsqrtf(x) : any_rsqrt(x);
}
} // namespace all_rsqrt

//@ all_rcbrt
// HIP has rcbrt for double alone, and only on the device.
namespace all_rcbrt {
template <typename T> __host__ __device__ FloatOrDouble<T> rcbrt(T x) {
  return std::is_same<T, float>::value ? any_rcbrtf(x) : any_rcbrt(x);
}
} // namespace all_rcbrt

//@ all_sinpi
// HIP has sinpi for double alone, and only on the device.
namespace all_sinpi {
template <typename T> __host__ __device__ FloatOrDouble<T> sinpi(T x) {
  return std::is_same<T, float>::value ? any_sinpif(x) : any_sinpi(x);
}
} // namespace all_sinpi

//@ all_cospi
// HIP has cospi for double alone, and only on the device.
namespace all_cospi {
template <typename T> __host__ __device__ FloatOrDouble<T> cospi(T x) {
  return std::is_same<T, float>::value ? any_cospif(x) : any_cospi(x);
}
} // namespace all_cospi

//@ all_normcdfinv
// HIP has normcdfinv for double alone, and only on the device.
namespace all_normcdfinv {
template <typename T> __host__ __device__ FloatOrDouble<T> normcdfinv(T x) {
  return std::is_same<T, float>::value ? any_normcdfinvf(x) : any_normcdfinv(x);
}
} // namespace all_normcdfinv

//@ all_erfinv
// HIP has erfinv for double alone, and only on the device.
namespace all_erfinv {
template <typename T> __host__ __device__ FloatOrDouble<T> erfinv(T x) {
  return std::is_same<T, float>::value ? any_erfinvf(x) : any_erfinv(x);
}
} // namespace all_erfinv

//@ all_erfcinv
// HIP has erfcinv for double alone, and only on the device.
namespace all_erfcinv {
template <typename T> __host__ __device__ FloatOrDouble<T> erfcinv(T x) {
  return std::is_same<T, float>::value ? any_erfcinvf(x) : any_erfcinv(x);
}
} // namespace all_erfcinv

//@ all_erfcx
// HIP has erfcx for double alone, and only on the device.
namespace all_erfcx {
template <typename T> __host__ __device__ FloatOrDouble<T> erfcx(T x) {
  return std::is_same<T, float>::value ? any_erfcxf(x) : any_erfcx(x);
}
} // namespace all_erfcx

//@ all_normcdf
// HIP has normcdf for double alone, and only on the device.
namespace all_normcdf {
template <typename T> __host__ __device__ FloatOrDouble<T> normcdf(T x) {
  return std::is_same<T, float>::value ? any_normcdff(x) : any_normcdf(x);
}
} // namespace all_normcdf

//@ all_exp10
#include <type_traits>
// HIP has exp10 for double alone.
namespace all_exp10 {
template <typename T>
__host__ __device__ typename std::enable_if<std::is_same<T, float>::value, T>::type exp10(T x) {
  return exp10f(x);
}
} // namespace all_exp10

//@ all_j0
#include <type_traits>
// HIP has j0 for double alone.
namespace all_j0 {
template <typename T>
__host__ __device__ typename std::enable_if<std::is_same<T, float>::value, T>::type j0(T x) {
  return j0f(x);
}
} // namespace all_j0

//@ all_j1
#include <type_traits>
// HIP has j1 for double alone.
namespace all_j1 {
template <typename T>
__host__ __device__ typename std::enable_if<std::is_same<T, float>::value, T>::type j1(T x) {
  return j1f(x);
}
} // namespace all_j1

//@ all_jn
#include <type_traits>
// HIP has jn for double alone.
namespace all_jn {
template <typename T>
__host__ __device__ typename std::enable_if<std::is_same<T, float>::value, T>::type jn(int order,
                                                                                       T x) {
  return jnf(order, x);
}
} // namespace all_jn

//@ all_y0
#include <type_traits>
// HIP has y0 for double alone.
namespace all_y0 {
template <typename T>
__host__ __device__ typename std::enable_if<std::is_same<T, float>::value, T>::type y0(T x) {
  return y0f(x);
}
} // namespace all_y0

//@ all_y1
#include <type_traits>
// HIP has y1 for double alone.
namespace all_y1 {
template <typename T>
__host__ __device__ typename std::enable_if<std::is_same<T, float>::value, T>::type y1(T x) {
  return y1f(x);
}
} // namespace all_y1

//@ all_yn
#include <type_traits>
// HIP has yn for double alone.
namespace all_yn {
template <typename T>
__host__ __device__ typename std::enable_if<std::is_same<T, float>::value, T>::type yn(int order,
                                                                                       T x) {
  return ynf(order, x);
}
} // namespace all_yn

//@ all_cyl_bessel_i0
#include <type_traits>
// HIP has cyl_bessel_i0 for double alone.
namespace all_cyl_bessel_i0 {
template <typename T>
__host__ __device__ typename std::enable_if<std::is_same<T, float>::value, T>::type
cyl_bessel_i0(T x) {
  return cyl_bessel_i0f(x);
}
} // namespace all_cyl_bessel_i0

//@ all_cyl_bessel_i1
#include <type_traits>
// HIP has cyl_bessel_i1 for double alone.
namespace all_cyl_bessel_i1 {
template <typename T>
__host__ __device__ typename std::enable_if<std::is_same<T, float>::value, T>::type
cyl_bessel_i1(T x) {
  return cyl_bessel_i1f(x);
}
} // namespace all_cyl_bessel_i1
