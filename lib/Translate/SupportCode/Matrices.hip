// The warp matrix functions of nvcuda::wmma. AMD's matrix cores spread a fragment over a whole
// wavefront and round otherwise, so these use shuffles among 32 lanes and ordinary arithmetic.
// Sums are rounded as an H100 rounds them.

//@ nvcuda::wmma
#include <hip/hip_fp16.h>
#include <type_traits>
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

// A matrix is made of tiles of eight lines. Four lanes share a line, and each holds a run of it.
// The lines are rows, except in matrix_b.
template <typename Use, int M, int N, int K, typename T, typename Layout = void>
struct alignas(8) fragment {
  using element_type = T;
  using storage_element_type =
      typename std::conditional<std::is_same<T, precision::tf32>::value, float, T>::type;
  static constexpr bool sums = std::is_same<Use, accumulator>::value;
  static constexpr bool right = std::is_same<Use, matrix_b>::value;
  static constexpr int lines = right ? N : M, length = sums ? N : K;
  static constexpr int run =
      sums ? 2 : (sizeof(storage_element_type) + 3) / sizeof(storage_element_type);
  static constexpr int distinct = lines * length / 32, bands = lines / 8,
                       steps = length / (4 * run);
  // A factor of halves repeats its elements.
  enum { num_elements = !sums && std::is_same<T, __half>::value ? 16 : distinct };
  enum { num_storage_elements = num_elements };
  storage_element_type x[num_elements];

  // Where element i of this lane is in the matrix.
  __device__ static int band(int i) { return right ? i / run / steps : i / run % bands; }
  __device__ static int step(int i) { return right ? i / run % steps : i / run / bands; }
  __device__ static size_t offset(int i, size_t stride, bool by_rows) {
    size_t line = band(i) * 8 + lane_id() / 4,
           along = (step(i) * 4 + lane_id() % 4) * run + i % run;
    return by_rows != right ? line * stride + along : along * stride + line;
  }
  __device__ void load(const storage_element_type *from, unsigned stride, bool by_rows) {
    syncwarp();
    for (int i = 0; i < num_elements; ++i)
      x[i] = i < distinct ? from[offset(i, stride, by_rows)] : x[i - distinct];
  }
  // Collects, from the lanes that hold it, one line of each band.
  __device__ void gather(unsigned line, storage_element_type (&all)[bands][length]) const {
    struct Run {
      alignas(4) char bytes[run * sizeof *x];
    } own;
#pragma unroll
    for (int i = 0; i < distinct; i += run) {
      __builtin_memcpy(&own, x + i, sizeof own);
#pragma unroll
      for (int part = 0; part < 4; ++part) {
        Run theirs = shfl_sync(~0u, own, line * 4 + part);
        __builtin_memcpy((void *)&all[band(i)][(step(i) * 4 + part) * run], &theirs, sizeof own);
      }
    }
  }
};

template <typename Fragment>
__device__ void fill_fragment(Fragment &all, const typename Fragment::storage_element_type &value) {
  for (auto &element : all.x)
    element = value;
}
template <typename Use, int M, int N, int K, typename T, typename Layout>
__device__ void
load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to,
                 const typename fragment<Use, M, N, K, T, Layout>::storage_element_type *from,
                 unsigned stride) {
  to.load(from, stride, std::is_same<Layout, row_major>::value);
}
template <int M, int N, int K, typename T>
__device__ void
load_matrix_sync(fragment<accumulator, M, N, K, T> &to,
                 const typename fragment<accumulator, M, N, K, T>::element_type *from,
                 unsigned stride, layout_t layout) {
  to.load(from, stride, layout == mem_row_major);
}
template <int M, int N, int K, typename T>
__device__ void store_matrix_sync(T *to, const fragment<accumulator, M, N, K, T> &from,
                                  unsigned stride, layout_t layout) {
  syncwarp();
  for (int i = 0; i < from.num_elements; ++i)
    to[from.offset(i, stride, layout == mem_row_major)] = from.x[i];
  syncwarp();
}
// To nearest, with ties away from zero.
__device__ inline float __float_to_tf32(float value) {
  return __uint_as_float((__float_as_uint(value) + (value == value ? 0x1000 : 0)) & ~0x1fffu);
}

namespace tensor_arithmetic {
// A value with its exponent as stored, by which the hardware lines up the terms of a sum.
struct Term {
  float value;
  int exponent;
  __device__ Term(float value, int least = -126)
      : value(value), exponent(::max(int(__float_as_uint(value) >> 23 & 255) - 127, least)) {}
  __device__ Term(__half value) : Term(__half2float(value), -14) {}
};
__device__ inline Term factor(float value) {
  return __uint_as_float(__float_as_uint(value) & ~0x1fffu);
}
__device__ inline Term factor(__half value) { return value; }
template <typename BFloat> __device__ Term factor(BFloat value) { return float(value); }
// All the terms are added at once, each cut off 25 bits below the largest.
template <int K, typename T>
__device__ double aligned_sum(const T *row, const T *column, Term addend) {
  int largest = addend.value != 0 ? addend.exponent : -133;
  double plain = addend.value;
#pragma unroll
  for (int k = 0; k < K; ++k) {
    Term a = factor(row[k]), b = factor(column[k]);
    plain += double(a.value) * b.value;
    if (a.value != 0 && b.value != 0)
      largest = ::max(largest, a.exponent + b.exponent);
  }
  double scale = __builtin_ldexp(1.0, 25 - largest), sum = __builtin_trunc(addend.value * scale);
#pragma unroll
  for (int k = 0; k < K; ++k)
    sum += __builtin_trunc(scale * factor(row[k]).value * factor(column[k]).value);
  return __builtin_isfinite(plain) ? __builtin_ldexp(sum, largest - 25) + 0.0 : plain;
}
// A float is cut toward zero, and a half is rounded to nearest.
__device__ inline void round_into(float &to, double sum) {
  float nearest = sum;
  bool over = __builtin_fabs(nearest) > __builtin_fabs(sum) &&
              __builtin_fabs(sum) < __builtin_ldexp(1.0, 128);
  to = __uint_as_float(sum != sum ? 0x7fffffff : __float_as_uint(nearest) - over);
}
__device__ inline void round_into(__half &to, double sum) {
  to = to_nearest<__half>(sum);
  if (sum != sum || __half2float(to) == 0)
    to = __ushort_as_half(sum != sum ? 0x7fff : 0);
}
template <int K, typename D, typename T, typename C>
__device__ void dot(D &to, const T (&row)[K], const T (&column)[K], C addend, bool) {
  round_into(to, aligned_sum<K>(row, column, addend));
}
// The product of tf32 is made in two steps.
__device__ inline void dot(float &to, const float (&row)[8], const float (&column)[8], float addend,
                           bool) {
  round_into(addend, aligned_sum<4>(row, column, addend));
  round_into(to, aligned_sum<4>(row + 4, column + 4, addend));
}
__device__ inline void dot(double &to, const double (&row)[4], const double (&column)[4],
                           double addend, bool) {
  for (int k = 0; k < 4; ++k)
    addend = __builtin_fma(row[k], column[k], addend);
  to = addend;
}
template <typename T>
__device__ void dot(int &to, const T (&row)[16], const T (&column)[16], int addend,
                    bool saturates) {
  long long sum = addend;
  for (int k = 0; k < 16; ++k)
    sum += row[k] * column[k];
  to = saturates && sum != int(sum) ? sum < 0 ? INT32_MIN : INT32_MAX : int(sum);
}
} // namespace tensor_arithmetic

template <int M, int N, int K, typename D, typename C, typename T, typename LayoutA,
          typename LayoutB>
__device__ void mma_sync(fragment<accumulator, M, N, K, D> &d,
                         const fragment<matrix_a, M, N, K, T, LayoutA> &a,
                         const fragment<matrix_b, M, N, K, T, LayoutB> &b,
                         const fragment<accumulator, M, N, K, C> &c, bool saturates = false) {
  typename fragment<matrix_a, M, N, K, T, LayoutA>::storage_element_type rows[M / 8][K],
      columns[2][N / 8][K];
  a.gather(lane_id() / 4, rows);
  b.gather(lane_id() % 4 * 2, columns[0]);
  b.gather(lane_id() % 4 * 2 + 1, columns[1]);
#pragma unroll
  for (int i = 0; i < M * N / 32; ++i)
    tensor_arithmetic::dot(d.x[i], rows[d.band(i)], columns[i % 2][d.step(i)], c.x[i], saturates);
}
} // namespace wmma
