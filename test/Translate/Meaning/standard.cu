// What cuda::std offers to kernels, by its full name, an alias and a directive.
// RUN: same-when-ported %s %t

#include "show.cuh"
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/chrono>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda/std/numbers>
#include <cuda/std/numeric>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

namespace cs = cuda::std;

__device__ cs::tuple<int, float> divide(int A) { return {A / 7, A % 7 * 0.5f}; }
__device__ cs::optional<int> halve(int A) {
  if (A % 2)
    return cs::nullopt;
  return A / 2;
}
__device__ int total(cuda::std::span<const int> All) { return cs::accumulate(All.begin(), All.end(), 0); }

__device__ void containers(int T) {
  cuda::std::array<int, 4> A{T, 2, 3}, B;
  B.fill(5);
  A.at(3) = 9;
  cuda::std::swap(A, B);
  A.swap(B);
  auto [W, X, Y, Z] = A;
  SHOW(W + X * Y - Z + cs::get<1>(B) + (A < B) + 2 * (A != B) + *A.rbegin());
  SHOW(total(A) + total(cs::span(B).subspan(1, 2)) + cs::span<int, 4>(A).last<2>()[0]);
  SHOW(sizeof(cs::span<int, 4>) + 100 * sizeof(cs::span<int>));
  cuda::std::pair<int, float> P = cs::make_pair(T, 1.5), Q;
  Q = P;
  P = {3, 4};
  SHOW(P.first + Q.second + cs::get<0>(Q) + (P > Q));
  cs::tuple<char, int, short, short> Record('a', T, 3, 4), Blank;
  SHOW((char *)&cs::get<2>(Record) - (char *)&Record + 100 * sizeof Record);
  Blank = Record;
  SHOW((Blank == Record) + 2 * (cs::make_tuple(T, 2) <= cs::make_tuple(40, 1.5)));
  auto [Whole, Rest] = divide(T);
  cs::tie(Whole, cs::ignore) = divide(T + 20);
  cs::tie(X, Y) = cs::make_tuple(Y, X);
  cs::tie(Z, Rest) = P;
  SHOW(Whole + Rest + X * 10 + Z + cs::get<float>(divide(T)));
  SHOW(cs::apply([](int I, float F, int J, float G) { return I * F - J * G; }, cs::tuple_cat(divide(T), Q)));
  SHOW(cs::tuple_size<decltype(Record)>::value + sizeof(cs::tuple_element_t<2, decltype(Record)>));
  cs::optional<int> Half = halve(T), Other;
  SHOW(Half.value_or(-1) + (Half == Other) + (Half != 3));
  Other = 4;
  Half.swap(Other);
  Other.reset();
  SHOW(Half.value() + Other.has_value());
  SHOW(Other.emplace(T));
  SHOW(cs::exchange(W, 3));
}

template <typename T> __device__ void limits() {
  using L = cuda::std::numeric_limits<T>;
  for (T Each : {L::min(), L::max(), L::lowest(), L::epsilon(), L::infinity(), L::denorm_min(), L::round_error()})
    SHOW(Each);
  for (int Each : {+L::digits, +L::digits10, +L::max_digits10, +L::min_exponent, +L::max_exponent,
                   +L::min_exponent10, +L::max_exponent10})
    SHOW(Each);
}

__device__ void numbers(unsigned T) {
  using namespace cuda::std;
  static_assert(is_same_v<conditional_t<is_integral<int>::value, remove_cvref_t<const int &>, float>, int>);
  array<cuda::std::uint8_t, 2> Bytes = {cuda::std::uint8_t(T), 7};
  SHOW(popcount(T) + 10 * countl_zero(Bytes[0]) + 100 * countr_one(T) + 1000 * bit_ceil(T) + has_single_bit(T));
  SHOW(rotl(T, -3) + rotr(Bytes[0], 11) + byteswap(T) + cs::bit_cast<unsigned>(T * 0.5f) + bit_floor(T));
  SHOW(cuda::ceil_div(T, 7) + cuda::round_up(T, 8u) + cuda::maximum<>{}(T, 9u) + cuda::minimum<int>{}(T, 3));
  SHOW(cs::sqrt(float(T)) + cs::fabs(-1.5) + cs::floor(T / 3.0) + cs::abs(-2) + cs::isnan(1.f) + cs::min(T, 5u));
  SHOW(cs::numbers::pi_v<float> * T);
  SHOW(numeric_limits<int>::max());
  SHOW(chrono::duration_cast<chrono::microseconds>(chrono::milliseconds(T) + chrono::seconds(1)).count());
  auto Start = cuda::std::chrono::system_clock::now();
  SHOW(cuda::std::chrono::high_resolution_clock::now() >= Start);
  limits<float>();
  limits<__half>();
  limits<__nv_bfloat16>();
}

__global__ void run() {
  containers(threadIdx.x);
  numbers(threadIdx.x);
}

template <typename T> __host__ __device__ void show(cs::complex<T> Z) {
  printf("%.3f %.3f\n", double(Z.real()), double(Z.imag()));
}

template <typename T> __host__ __device__ void complexes(T Re) {
  cuda::std::complex<T> A(Re, -2), B{0.5, 3}, C = 2;
  printf("%d %d\n", int(sizeof A), int(alignof(decltype(A))));
  C *= A;
  C /= T(3);
  C -= conj(B);
  for (auto Z : {A * B + T(1), A / B, T(2) / -A, C, cs::exp(A), cs::log(A), sqrt(A), cs::pow(A, B), cs::sin(B),
                 cs::tanh(B), cs::acos(B), cs::polar(T(2), Re), cs::complex<T>(cs::pow(A, 2)),
                 cs::sqrt(cs::complex<T>(-4)), A * T(1e30) / (B * T(1e30))})
    show(Z);
  show(cs::complex<T>(cs::abs(A) + norm(B), cs::arg(A) + (A == B) + (A != T(1))));
}

__global__ void complexesOnDevice() {
  complexes(1.5f);
  complexes(-0.75);
}

int main() {
  run<<<1, 96>>>();
  complexesOnDevice<<<1, 1>>>();
  cudaDeviceSynchronize();
  complexes(1.25f);
  printDigests();
}
