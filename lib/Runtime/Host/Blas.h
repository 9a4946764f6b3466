// The common routines of cuBLAS and hipBLAS, computed by OpenBLAS. Each is one
// operation in its handle's stream. Matrices are stored by columns.

#ifndef GPUPORT_RUNTIME_HOST_BLAS_H
#define GPUPORT_RUNTIME_HOST_BLAS_H

#include "Runtime/Host/Streams.h"

namespace gpuport::rt::host {

using BlasHandle = void *;

struct BlasSettings {
  StreamHandle Stream = nullptr;
  /// Whether factors and scalar results are in device memory.
  bool ScalarsOnDevice = false;
  // These are kept to be read back. Sums are always in full precision.
  int MathMode = 0;
  int AtomicsMode = 0;
};

Status createBlas(BlasHandle *Created);
Status destroyBlas(BlasHandle Handle);
/// Null unless \p Handle is live.
BlasSettings *blasSettings(BlasHandle Handle);

// The numbers of these four are CBLAS's.
enum class Transpose { No = 111, Yes, Conjugate };
enum class Triangle { Upper = 121, Lower };
enum class Diagonal { Stored = 131, Ones };
enum class MatrixSide { Left = 141, Right };

template <typename T> struct Vector {
  T *Start;
  int Stride;
};

template <typename T> struct Matrix {
  T *Start;
  int Leading;
  Transpose Op = Transpose::No;
};

/// The routines on float or double, with their arguments in BLAS's order.
template <typename T> struct RealBlas {
  using In = Vector<const T>;
  using Out = Vector<T>;

  static Status axpy(BlasHandle H, int N, const T *Alpha, In X, Out Y);
  static Status scal(BlasHandle H, int N, const T *Alpha, Out X);
  static Status copy(BlasHandle H, int N, In X, Out Y);
  static Status swap(BlasHandle H, int N, Out X, Out Y);
  static Status dot(BlasHandle H, int N, In X, In Y, T *Result);
  static Status nrm2(BlasHandle H, int N, In X, T *Result);
  static Status asum(BlasHandle H, int N, In X, T *Result);
  static Status amax(BlasHandle H, int N, In X, int *Result);
  static Status amin(BlasHandle H, int N, In X, int *Result);

  static Status gemv(BlasHandle H, int M, int N, const T *Alpha,
                     Matrix<const T> A, In X, const T *Beta, Out Y);
  static Status ger(BlasHandle H, int M, int N, const T *Alpha, In X, In Y,
                    Matrix<T> A);
  static Status geam(BlasHandle H, int M, int N, const T *Alpha,
                     Matrix<const T> A, const T *Beta, Matrix<const T> B,
                     Matrix<T> C);
  static Status syrk(BlasHandle H, Triangle Part, int N, int K, const T *Alpha,
                     Matrix<const T> A, const T *Beta, Matrix<T> C);
  static Status trsm(BlasHandle H, MatrixSide Side, Triangle Part,
                     Diagonal Diag, int M, int N, const T *Alpha,
                     Matrix<const T> A, Matrix<T> B);
};

enum class Element {
  Float,
  Double,
  Half,
  BFloat,
  Int8,
  Int32,
  ComplexFloat,
  ComplexDouble,
};

struct GemmOperand {
  const void *Start;
  Element Type;
  int Leading;
  Transpose Op = Transpose::No;
  /// In elements, from one matrix of a batch to the next.
  long long Stride = 0;
};

/// C = Alpha * A * B + Beta * C, in all its variants.
struct Gemm {
  int M, N, K;
  /// The type of Alpha and Beta.
  Element Factors;
  const void *Alpha;
  GemmOperand A, B;
  const void *Beta;
  GemmOperand C;
  int Batch = 1;
  /// Whether each operand starts a device array of pointers to its matrices.
  bool Indirect = false;
};

Status gemm(BlasHandle H, const Gemm &What);

} // namespace gpuport::rt::host

#endif
