// The numbers, functions and clocks of libcu++ that the standard library of C++17 lacks, lays out
// differently, or keeps to the host.

//@ libcu::std::complex libcu::std::polar +real +imag +conj +abs +arg +norm +exp +log +sqrt +pow +sin +cos +tan +sinh +cosh +tanh +asin +acos +atan +asinh +acosh +atanh +log10 +proj
#include <cmath>
#include <complex>
// Unlike the standard library's, it is aligned to its size.
template <typename T> class alignas(2 * sizeof(T)) complex {
  using Plain = ::std::complex<T>;
  T re, im;

public:
  using value_type = T;
  constexpr complex(const T &re = T(), const T &im = T()) : re(re), im(im) {}
  template <typename U> constexpr complex(const complex<U> &z) : re(z.real()), im(z.imag()) {}
  template <typename U>
  constexpr complex(const ::std::complex<U> &z) : re(z.real()), im(z.imag()) {}
  constexpr operator Plain() const { return {re, im}; }
  constexpr T real() const { return re; }
  constexpr T imag() const { return im; }
  constexpr void real(T value) { re = value; }
  constexpr void imag(T value) { im = value; }

  constexpr complex operator+() const { return *this; }
  constexpr complex operator-() const { return {-re, -im}; }
  friend constexpr complex operator+(complex a, complex b) { return {a.re + b.re, a.im + b.im}; }
  friend constexpr complex operator+(complex a, T b) { return {a.re + b, a.im}; }
  friend constexpr complex operator+(T a, complex b) { return b + a; }
  friend constexpr complex operator-(complex a, complex b) { return {a.re - b.re, a.im - b.im}; }
  friend constexpr complex operator-(complex a, T b) { return {a.re - b, a.im}; }
  friend constexpr complex operator-(T a, complex b) { return -b + a; }
  friend constexpr complex operator*(complex a, T b) { return {a.re * b, a.im * b}; }
  friend constexpr complex operator*(T a, complex b) { return b * a; }
  friend constexpr complex operator/(complex a, T b) { return {a.re / b, a.im / b}; }
  // Where the plain formulas give no number, the standard library knows the infinities.
  friend constexpr complex operator*(complex a, complex b) {
    complex z(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
    return z.re != z.re && z.im != z.im ? complex(Plain(a) * Plain(b)) : z;
  }
  friend __host__ __device__ complex operator/(complex a, complex b) {
    T largest = ::std::fmax(::std::fabs(b.re), ::std::fabs(b.im));
    if (b == complex())
      return a / b.re;
    int shift = ::std::isfinite(largest) && largest > 0 ? -::std::ilogb(largest) : 0;
    T c = ::std::scalbn(b.re, shift), d = ::std::scalbn(b.im, shift), size = c * c + d * d;
    complex z(::std::scalbn((a.re * c + a.im * d) / size, shift),
              ::std::scalbn((a.im * c - a.re * d) / size, shift));
    return z.re != z.re && z.im != z.im ? complex(Plain(a) / Plain(b)) : z;
  }
  friend constexpr bool operator==(complex a, complex b) { return a.re == b.re && a.im == b.im; }
  friend constexpr bool operator!=(complex a, complex b) { return !(a == b); }
  template <typename U> using Operand = std::conditional_t<std::is_convertible_v<U, T>, T, complex>;
  template <typename U> constexpr complex &operator+=(const U &z) {
    return *this = *this + Operand<U>(z);
  }
  template <typename U> constexpr complex &operator-=(const U &z) {
    return *this = *this - Operand<U>(z);
  }
  template <typename U> constexpr complex &operator*=(const U &z) {
    return *this = *this * Operand<U>(z);
  }
  template <typename U> constexpr complex &operator/=(const U &z) {
    return *this = *this / Operand<U>(z);
  }
  template <typename Char> friend auto &operator<<(::std::basic_ostream<Char> &out, complex z) {
    return out << Plain(z);
  }
};
using ::std::abs, ::std::arg, ::std::conj, ::std::exp, ::std::imag, ::std::log, ::std::norm,
    ::std::pow, ::std::real, ::std::sqrt, ::std::tan, ::std::tanh;
template <typename T> constexpr T real(complex<T> z) { return z.real(); }
template <typename T> constexpr T imag(complex<T> z) { return z.imag(); }
template <typename T> constexpr complex<T> conj(complex<T> z) { return {z.real(), -z.imag()}; }
template <typename T> __host__ __device__ T abs(complex<T> z) {
  return ::std::hypot(z.real(), z.imag());
}
template <typename T> __host__ __device__ T arg(complex<T> z) {
  return ::std::atan2(z.imag(), z.real());
}
template <typename T> __host__ __device__ T norm(complex<T> z) {
  bool endless = ::std::isinf(z.real()) || ::std::isinf(z.imag());
  return endless ? T(INFINITY) : z.real() * z.real() + z.imag() * z.imag();
}
template <typename T> __host__ __device__ complex<T> polar(const T &size, const T &angle = T()) {
  return size >= 0 ? complex<T>(size * ::std::cos(angle), size * ::std::sin(angle))
                   : complex<T>(NAN, NAN);
}
template <typename T> __host__ __device__ complex<T> exp(complex<T> z) {
  T size = ::std::exp(z.real());
  return z.imag() == 0 ? complex<T>(size, z.imag()) : polar(size, z.imag());
}
template <typename T> __host__ __device__ complex<T> log(complex<T> z) {
  return {::std::log(abs(z)), arg(z)};
}
template <typename T> __host__ __device__ complex<T> sqrt(complex<T> z) {
  T size = abs(z);
  return ::std::isinf(size) ? complex<T>(::std::sqrt(::std::complex<T>(z)))
                            : polar(::std::sqrt(size), arg(z) / 2);
}
// An integer counts as a double.
template <typename T, typename U>
using ComplexPower =
    complex<std::common_type_t<T, std::conditional_t<std::is_integral_v<U>, double, U>>>;
template <typename T, typename U>
__host__ __device__ ComplexPower<T, U> pow(complex<T> z, complex<U> power) {
  return exp(ComplexPower<T, U>(power) * log(ComplexPower<T, U>(z)));
}
template <typename T, typename U, typename = std::enable_if_t<std::is_arithmetic_v<U>>>
__host__ __device__ ComplexPower<T, U> pow(complex<T> z, U power) {
  return pow(z, ComplexPower<T, U>(power));
}
template <typename T, typename U, typename = std::enable_if_t<std::is_arithmetic_v<U>>>
__host__ __device__ ComplexPower<T, U> pow(U base, complex<T> power) {
  return pow(ComplexPower<T, U>(base), power);
}
template <typename T> __host__ __device__ complex<T> tanh(complex<T> z) {
  T x = 2 * z.real(), y = 2 * z.imag(), size = ::std::cosh(x) + ::std::cos(y);
  return {::std::isinf(size) ? ::std::tanh(x) : ::std::sinh(x) / size, ::std::sin(y) / size};
}
template <typename T> __host__ __device__ complex<T> tan(complex<T> z) {
  z = tanh(complex<T>(-z.imag(), z.real()));
  return {z.imag(), -z.real()};
}
#define GPUPORT_AS_STANDARD(name)                                                                  \
  using ::std::name;                                                                               \
  template <typename T> __host__ __device__ complex<T> name(complex<T> z) {                        \
    return ::std::name(::std::complex<T>(z));                                                      \
  }
GPUPORT_AS_STANDARD(sin)
GPUPORT_AS_STANDARD(cos)
GPUPORT_AS_STANDARD(sinh)
GPUPORT_AS_STANDARD(cosh)
GPUPORT_AS_STANDARD(asin)
GPUPORT_AS_STANDARD(acos)
GPUPORT_AS_STANDARD(atan)
GPUPORT_AS_STANDARD(asinh)
GPUPORT_AS_STANDARD(acosh)
GPUPORT_AS_STANDARD(atanh)
GPUPORT_AS_STANDARD(log10)
GPUPORT_AS_STANDARD(proj)
#undef GPUPORT_AS_STANDARD

//@ libcu::std::narrow_limits +numeric_limits
#include <hip/hip_bf16.h>
#include <hip/hip_fp16.h>
// The limits of a 16-bit float with that many bits of exponent.
template <typename T, int Exponent> struct narrow_limits : ::std::numeric_limits<float> {
  static constexpr int digits = 16 - Exponent, digits10 = (digits - 1) * 3 / 10;
  static constexpr int max_digits10 = 2 + digits * 3 / 10;
  static constexpr int max_exponent = 1 << (Exponent - 1), min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = max_exponent * 3 / 10,
                       min_exponent10 = (min_exponent - 1) * 3 / 10;
  static constexpr bool is_iec559 = Exponent == 5;
  static constexpr int one = 1 << (digits - 1), endless = 0x8000 - one;
  __host__ __device__ static T of(unsigned short bits) {
    T value;
    __builtin_memcpy((void *)&value, &bits, 2);
    return value;
  }
  __host__ __device__ static T min() { return of(one); }
  __host__ __device__ static T max() { return of(endless - 1); }
  __host__ __device__ static T lowest() { return of(0x8000 + endless - 1); }
  __host__ __device__ static T epsilon() { return of((max_exponent - digits) * one); }
  __host__ __device__ static T round_error() { return of((max_exponent - 2) * one); }
  __host__ __device__ static T infinity() { return of(endless); }
  __host__ __device__ static T quiet_NaN() { return of(endless + one / 2); }
  __host__ __device__ static T signaling_NaN() { return of(endless + one / 4); }
  __host__ __device__ static T denorm_min() { return of(1); }
};
template <typename T> struct numeric_limits : ::std::numeric_limits<T> {};
template <typename T> struct numeric_limits<const T> : numeric_limits<T> {};
template <> struct numeric_limits<__half> : narrow_limits<__half, 5> {};
template <> struct numeric_limits<__hip_bfloat16> : narrow_limits<__hip_bfloat16, 8> {};

//@ libcu::std::chrono
#include <chrono>
namespace chrono {
using ::std::chrono::duration, ::std::chrono::duration_cast, ::std::chrono::duration_values,
    ::std::chrono::time_point, ::std::chrono::time_point_cast, ::std::chrono::nanoseconds,
    ::std::chrono::microseconds, ::std::chrono::milliseconds, ::std::chrono::seconds,
    ::std::chrono::minutes, ::std::chrono::hours, ::std::chrono::floor, ::std::chrono::ceil,
    ::std::chrono::round, ::std::chrono::abs;
using days = duration<int, ::std::ratio<86400>>;
using weeks = duration<int, ::std::ratio<604800>>;
// In a kernel it reads AMD's constant clock, which ticks at 100 MHz and has an epoch of its own.
struct system_clock {
  using duration = nanoseconds;
  using rep = duration::rep;
  using period = duration::period;
  using time_point = ::std::chrono::time_point<system_clock, duration>;
  static constexpr bool is_steady = false;
  __host__ __device__ static time_point now() {
#ifdef __HIP_DEVICE_COMPILE__
    return time_point(duration(wall_clock64() * 10));
#else
    return time_point(::std::chrono::system_clock::now().time_since_epoch());
#endif
  }
  static constexpr time_t to_time_t(time_point when) {
    return when.time_since_epoch() / seconds(1);
  }
  static constexpr time_point from_time_t(time_t when) { return time_point(seconds(when)); }
};
using high_resolution_clock = system_clock;
} // namespace chrono

//@ libcu::std::numbers
namespace numbers {
#define GPUPORT_NUMBER(name, value)                                                                \
  template <typename T> constexpr T name##_v = T(value);                                           \
  constexpr double name = value;
GPUPORT_NUMBER(e, 2.718281828459045235)
GPUPORT_NUMBER(pi, 3.141592653589793238)
GPUPORT_NUMBER(log2e, 1.442695040888963407)
GPUPORT_NUMBER(log10e, 0.434294481903251828)
GPUPORT_NUMBER(ln2, 0.693147180559945309)
GPUPORT_NUMBER(ln10, 2.302585092994045684)
GPUPORT_NUMBER(sqrt2, 1.414213562373095049)
GPUPORT_NUMBER(sqrt3, 1.732050807568877294)
GPUPORT_NUMBER(inv_pi, 0.318309886183790672)
GPUPORT_NUMBER(inv_sqrtpi, 0.564189583547756287)
GPUPORT_NUMBER(inv_sqrt3, 0.577350269189625765)
GPUPORT_NUMBER(egamma, 0.577215664901532861)
GPUPORT_NUMBER(phi, 1.618033988749894848)
#undef GPUPORT_NUMBER
} // namespace numbers

//@ libcu::std::bit_cast
template <typename To, typename From> constexpr To bit_cast(const From &value) {
  return __builtin_bit_cast(To, value);
}

//@ libcu::std::popcount libcu::std::has_single_bit
template <typename T> constexpr int popcount(T x) { return __builtin_popcountll(x); }
template <typename T> constexpr bool has_single_bit(T x) { return std::popcount(x) == 1; }

//@ libcu::std::bit_width libcu::std::countl_zero libcu::std::countl_one libcu::std::bit_floor libcu::std::bit_ceil
template <typename T> constexpr int bit_width(T x) { return x ? 64 - __builtin_clzll(x) : 0; }
template <typename T> constexpr int countl_zero(T x) { return 8 * sizeof(T) - std::bit_width(x); }
template <typename T> constexpr int countl_one(T x) { return std::countl_zero(T(~x)); }
template <typename T> constexpr T bit_floor(T x) { return x ? T(1) << (std::bit_width(x) - 1) : 0; }
template <typename T> constexpr T bit_ceil(T x) {
  return x > 1 ? T(1) << std::bit_width(T(x - 1)) : 1;
}

//@ libcu::std::countr_zero libcu::std::countr_one
template <typename T> constexpr int countr_zero(T x) {
  return x ? __builtin_ctzll(x) : 8 * sizeof(T);
}
template <typename T> constexpr int countr_one(T x) { return std::countr_zero(T(~x)); }

//@ libcu::std::rotl libcu::std::rotr
template <typename T> constexpr T rotl(T x, int count) {
  unsigned width = 8 * sizeof(T), up = count % width;
  return x << up | x >> (width - up) % width;
}
template <typename T> constexpr T rotr(T x, int count) { return std::rotl(x, -count); }

//@ libcu::std::byteswap
template <typename T> constexpr T byteswap(T x) {
  return __builtin_bswap64(x) >> (64 - 8 * sizeof(T));
}

//@ libcu::std::memcpy libcu::std::memset
#include <cstring>
using ::memcpy, ::memset;

//@ libcu::std::malloc libcu::std::free
#include <cstdlib>
using ::free, ::malloc;

//@ libcu::std::remove_cvref libcu::std::remove_cvref_t
template <typename T> using remove_cvref = std::remove_cv<std::remove_reference_t<T>>;
template <typename T> using remove_cvref_t = typename remove_cvref<T>::type;

//@ libcu::std::type_identity libcu::std::type_identity_t
template <typename T> struct type_identity {
  using type = T;
};
template <typename T> using type_identity_t = typename type_identity<T>::type;

//@ libcu::std::identity
struct identity {
  // A temporary is moved, since rocThrust's iterators cannot return a reference to one.
  template <typename T> constexpr T operator()(T &&value) const { return std::forward<T>(value); }
};

//@ libcu::std::to_underlying
template <typename T> constexpr auto to_underlying(T value) {
  return std::underlying_type_t<T>(value);
}

//@ libcu::std::is_constant_evaluated
constexpr bool is_constant_evaluated() { return __builtin_is_constant_evaluated(); }

//@ libcu::std::ssize
#include <iterator>
template <typename Range> constexpr ptrdiff_t ssize(const Range &range) { return std::size(range); }

//@ libcu::std::cmp_equal libcu::std::cmp_not_equal libcu::std::cmp_less libcu::std::cmp_greater libcu::std::cmp_less_equal libcu::std::cmp_greater_equal
constexpr bool cmp_equal(__int128 a, __int128 b) { return a == b; }
constexpr bool cmp_not_equal(__int128 a, __int128 b) { return a != b; }
constexpr bool cmp_less(__int128 a, __int128 b) { return a < b; }
constexpr bool cmp_greater(__int128 a, __int128 b) { return a > b; }
constexpr bool cmp_less_equal(__int128 a, __int128 b) { return a <= b; }
constexpr bool cmp_greater_equal(__int128 a, __int128 b) { return a >= b; }

//@ libcu::std::invoke
template <typename Function, typename... Arguments>
constexpr decltype(auto) invoke(Function &&function, Arguments &&...arguments) {
  return std::forward<Function>(function)(std::forward<Arguments>(arguments)...);
}

//@ libcu::std::accumulate
#include <functional>
template <typename Iterator, typename T, typename Combine = ::std::plus<>>
constexpr T accumulate(Iterator next, Iterator end, T total, Combine combine = {}) {
  for (; next != end; ++next)
    total = combine(std::move(total), *next);
  return total;
}

//@ libcu::std::inner_product
#include <functional>
template <typename A, typename B, typename T, typename Add = ::std::plus<>,
          typename Multiply = ::std::multiplies<>>
constexpr T inner_product(A a, A end, B b, T total, Add add = {}, Multiply multiply = {}) {
  for (; a != end; ++a, ++b)
    total = add(std::move(total), multiply(*a, *b));
  return total;
}

//@ libcu::std::iota
template <typename Iterator, typename T> constexpr void iota(Iterator next, Iterator end, T value) {
  for (; next != end; ++next, ++value)
    *next = value;
}

//@ libcu::ceil_div libcu::round_up libcu::round_down
template <typename A, typename B> constexpr std::common_type_t<A, B> ceil_div(A a, B b) {
  return a / b + (a % b != 0);
}
template <typename A, typename B> constexpr std::common_type_t<A, B> round_up(A a, B b) {
  return libcu::ceil_div(a, b) * b;
}
template <typename A, typename B> constexpr std::common_type_t<A, B> round_down(A a, B b) {
  return a / b * b;
}

//@ libcu::maximum
template <typename T = void> struct maximum {
  constexpr T operator()(const T &a, const T &b) const { return a < b ? b : a; }
};
template <> struct maximum<void> {
  template <typename A, typename B>
  constexpr std::common_type_t<A, B> operator()(const A &a, const B &b) const {
    return a < b ? b : a;
  }
};

//@ libcu::minimum
template <typename T = void> struct minimum {
  constexpr T operator()(const T &a, const T &b) const { return a < b ? a : b; }
};
template <> struct minimum<void> {
  template <typename A, typename B>
  constexpr std::common_type_t<A, B> operator()(const A &a, const B &b) const {
    return a < b ? a : b;
  }
};

//@ libcu::proclaim_return_type
// Only nvcc needs to be told what a device lambda returns.
template <typename, typename Function> constexpr Function proclaim_return_type(Function function) {
  return function;
}
