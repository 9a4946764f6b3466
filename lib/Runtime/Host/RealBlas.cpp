#include "Runtime/Host/BlasRoutine.h"

#include <cmath>

/// OpenBLAS's function for the type T, given its name for float and double.
#define BY_TYPE(ForFloat, ForDouble)                                           \
  [] {                                                                         \
    if constexpr (std::is_same_v<T, float>)                                    \
      return OPENBLAS(ForFloat);                                               \
    else                                                                       \
      return OPENBLAS(ForDouble);                                              \
  }()
#define CBLAS(Name) BY_TYPE(cblas_s##Name, cblas_d##Name)

namespace gpuport::rt::host {
namespace {

/// Issues a routine whose \p Body takes the values of \p Alpha and \p Beta.
template <typename T>
Status issueScaled(BlasHandle H, const Routine &What, const T *Alpha,
                   const T *Beta, auto Body) {
  const BlasSettings *Settings = blasSettings(H);
  if (!Settings)
    return Status::InvalidHandle;
  if (!Alpha || !Beta)
    return Status::InvalidValue;
  Factor First(*Settings, Alpha, What.Type), Second(*Settings, Beta, What.Type);
  return issue(*Settings, What, [=](const BlasRun &Run) {
    auto *A = static_cast<const T *>(First.read(Run));
    auto *B = static_cast<const T *>(Second.read(Run));
    if (A && B)
      Body(Run, *A, *B);
  });
}

/// For a routine with one factor.
template <typename T>
Status issueScaled(BlasHandle H, const Routine &What, const T *Alpha,
                   auto Body) {
  return issueScaled(H, What, Alpha, Alpha,
                     [=](const BlasRun &Run, T A, T) { Body(Run, A); });
}

Status issuePlain(BlasHandle H, const Routine &What, auto Body) {
  const BlasSettings *Settings = blasSettings(H);
  return Settings ? issue(*Settings, What, Body) : Status::InvalidHandle;
}

/// Stores what \p Reduce makes of the operands in \p Result, or 0 if they have
/// no values. The host waits for a result that is in its own memory.
template <typename R>
Status issueReduction(BlasHandle H, const char *Name, Operand X, Operand Y,
                      R *Result, auto Reduce) {
  const BlasSettings *Settings = blasSettings(H);
  if (!Settings || !Result)
    return Settings ? Status::InvalidValue : Status::InvalidHandle;
  bool OnDevice = Settings->ScalarsOnDevice;
  return issue(
      *Settings, {Name, X.Type, std::max<int64_t>(X.Columns, 1)},
      [=](const BlasRun &Run) {
        if (Run.reads(X) && Run.reads(Y) &&
            (!OnDevice || Run.writes({Result, ElementOf<R>, 1, 1, 1})))
          *Result = X.Columns > 0 ? static_cast<R>(Reduce()) : 0;
      },
      !OnDevice);
}

/// For the routines that take a stride below 1 to mean no values.
template <typename T> Operand forward(Vector<T> X, int N) {
  return operand(X, X.Stride > 0 ? N : 0);
}

/// The place, from 1, of the first value whose size \p Beats all others'.
template <typename T> int findExtreme(Vector<const T> X, int N, auto Beats) {
  int64_t Best = 0;
  for (int64_t Index = 1; Index < N; ++Index)
    if (Beats(std::abs(X.Start[Index * X.Stride]),
              std::abs(X.Start[Best * X.Stride])))
      Best = Index;
  return static_cast<int>(Best + 1);
}

/// With a factor of 0, what an output held is not read, and may be anything.
bool scales(const BlasRun &Run, const Operand &Output, double Beta) {
  return Beta == 0 ? Run.writes(Output) : Run.updates(Output);
}

template <typename T> T &at(Matrix<T> A, int64_t Row, int64_t Column) {
  return A.Op == Transpose::No ? A.Start[Column * A.Leading + Row]
                               : A.Start[Row * A.Leading + Column];
}

} // namespace

template <typename T>
Status RealBlas<T>::axpy(BlasHandle H, int N, const T *Alpha, In X, Out Y) {
  return issueScaled(
      H, {"axpy", ElementOf<T>, N}, Alpha, [=](const BlasRun &Run, T A) {
        if (Run.reads(operand(X, N)) && Run.updates(operand(Y, N)))
          CBLAS(axpy)(N, A, X.Start, X.Stride, Y.Start, Y.Stride);
      });
}

template <typename T>
Status RealBlas<T>::scal(BlasHandle H, int N, const T *Alpha, Out X) {
  return issueScaled(H, {"scal", ElementOf<T>, forward(X, N).Columns}, Alpha,
                     [=](const BlasRun &Run, T A) {
                       if (scales(Run, operand(X, N), A))
                         CBLAS(scal)(N, A, X.Start, X.Stride);
                     });
}

template <typename T>
Status RealBlas<T>::copy(BlasHandle H, int N, In X, Out Y) {
  return issuePlain(H, {"copy", ElementOf<T>, N}, [=](const BlasRun &Run) {
    if (Run.reads(operand(X, N)) && Run.writes(operand(Y, N)))
      CBLAS(copy)(N, X.Start, X.Stride, Y.Start, Y.Stride);
  });
}

template <typename T>
Status RealBlas<T>::swap(BlasHandle H, int N, Out X, Out Y) {
  return issuePlain(H, {"swap", ElementOf<T>, N}, [=](const BlasRun &Run) {
    if (Run.updates(operand(X, N)) && Run.updates(operand(Y, N)))
      CBLAS(swap)(N, X.Start, X.Stride, Y.Start, Y.Stride);
  });
}

template <typename T>
Status RealBlas<T>::dot(BlasHandle H, int N, In X, In Y, T *Result) {
  return issueReduction(H, "dot", operand(X, N), operand(Y, N), Result, [=] {
    return CBLAS(dot)(N, X.Start, X.Stride, Y.Start, Y.Stride);
  });
}

template <typename T>
Status RealBlas<T>::nrm2(BlasHandle H, int N, In X, T *Result) {
  return issueReduction(H, "nrm2", forward(X, N), {}, Result,
                        [=] { return CBLAS(nrm2)(N, X.Start, X.Stride); });
}

template <typename T>
Status RealBlas<T>::asum(BlasHandle H, int N, In X, T *Result) {
  return issueReduction(H, "asum", forward(X, N), {}, Result,
                        [=] { return CBLAS(asum)(N, X.Start, X.Stride); });
}

template <typename T>
Status RealBlas<T>::amax(BlasHandle H, int N, In X, int *Result) {
  return issueReduction(H, "amax", forward(X, N), {}, Result,
                        [=] { return findExtreme(X, N, std::greater()); });
}

template <typename T>
Status RealBlas<T>::amin(BlasHandle H, int N, In X, int *Result) {
  return issueReduction(H, "amin", forward(X, N), {}, Result,
                        [=] { return findExtreme(X, N, std::less()); });
}

template <typename T>
Status RealBlas<T>::gemv(BlasHandle H, int M, int N, const T *Alpha,
                         Matrix<const T> A, In X, const T *Beta, Out Y) {
  if (X.Stride == 0 || Y.Stride == 0)
    unsupported("gemv with an increment of 0");
  auto [Rows, Columns] =
      A.Op == Transpose::No ? std::pair(M, N) : std::pair(N, M);
  Operand Stored = operand(A, Rows, Columns);
  return issueScaled(
      H,
      {"gemv",
       ElementOf<T>,
       int64_t{M} * N,
       {{M >= 0, 2}, {N >= 0, 3}, {isWellSpaced(Stored), 6}}},
      Alpha, Beta, [=](const BlasRun &Run, T Al, T Be) {
        if (Run.reads(Stored) && Run.reads(operand(X, Columns)) &&
            scales(Run, operand(Y, Rows), Be))
          CBLAS(gemv)(CblasColMajor, cblas(A.Op), M, N, Al, A.Start, A.Leading,
                      X.Start, X.Stride, Be, Y.Start, Y.Stride);
      });
}

template <typename T>
Status RealBlas<T>::ger(BlasHandle H, int M, int N, const T *Alpha, In X, In Y,
                        Matrix<T> A) {
  Operand Stored = operand(A, M, N);
  return issueScaled(H,
                     {"ger",
                      ElementOf<T>,
                      int64_t{M} * N,
                      {{M >= 0, 1},
                       {N >= 0, 2},
                       {X.Stride != 0, 5},
                       {Y.Stride != 0, 7},
                       {isWellSpaced(Stored), 9}}},
                     Alpha, [=](const BlasRun &Run, T Al) {
                       if (Run.reads(operand(X, M)) &&
                           Run.reads(operand(Y, N)) && Run.updates(Stored))
                         CBLAS(ger)(CblasColMajor, M, N, Al, X.Start, X.Stride,
                                    Y.Start, Y.Stride, A.Start, A.Leading);
                     });
}

template <typename T>
Status RealBlas<T>::geam(BlasHandle H, int M, int N, const T *Alpha,
                         Matrix<const T> A, const T *Beta, Matrix<const T> B,
                         Matrix<T> C) {
  Operand First = operand(A, M, N), Second = operand(B, M, N),
          Sum = operand(C, M, N);
  return issueScaled(H,
                     {"geam",
                      ElementOf<T>,
                      int64_t{M} * N,
                      {{M >= 0, 3},
                       {N >= 0, 4},
                       {isWellSpaced(First), 7},
                       {isWellSpaced(Second), 10},
                       {isWellSpaced(Sum), 12}}},
                     Alpha, Beta, [=](const BlasRun &Run, T Al, T Be) {
                       if ((Al != 0 && !Run.reads(First)) ||
                           (Be != 0 && !Run.reads(Second)) || !Run.writes(Sum))
                         return;
                       for (int Column = 0; Column < N; ++Column)
                         for (int Row = 0; Row < M; ++Row)
                           at(C, Row, Column) =
                               (Al != 0 ? Al * at(A, Row, Column) : 0) +
                               (Be != 0 ? Be * at(B, Row, Column) : 0);
                     });
}

template <typename T>
Status RealBlas<T>::syrk(BlasHandle H, Triangle Part, int N, int K,
                         const T *Alpha, Matrix<const T> A, const T *Beta,
                         Matrix<T> C) {
  Operand Input = operand(A, N, K), Output = operand(C, N, N);
  Output.Part = Part;
  return issueScaled(
      H,
      {"syrk",
       ElementOf<T>,
       int64_t{N} * N * std::max(K, 1),
       {{N >= 0, 3},
        {K >= 0, 4},
        {isWellSpaced(Input), 7},
        {isWellSpaced(Output), 10}}},
      Alpha, Beta, [=](const BlasRun &Run, T Al, T Be) {
        if (Run.reads(Input) && scales(Run, Output, Be))
          CBLAS(syrk)(CblasColMajor, static_cast<CBLAS_UPLO>(Part), cblas(A.Op),
                      N, K, Al, A.Start, A.Leading, Be, C.Start, C.Leading);
      });
}

template <typename T>
Status RealBlas<T>::trsm(BlasHandle H, MatrixSide Side, Triangle Part,
                         Diagonal Diag, int M, int N, const T *Alpha,
                         Matrix<const T> A, Matrix<T> B) {
  int Order = Side == MatrixSide::Left ? M : N;
  Operand Input = operand(A, Order, Order), Output = operand(B, M, N);
  Input.Part = Part;
  Input.SkipsDiagonal = Diag == Diagonal::Ones;
  return issueScaled(H,
                     {"trsm",
                      ElementOf<T>,
                      int64_t{M} * N * Order,
                      {{M >= 0, 5},
                       {N >= 0, 6},
                       {isWellSpaced(Input), 9},
                       {isWellSpaced(Output), 11}}},
                     Alpha, [=](const BlasRun &Run, T Al) {
                       if (Run.reads(Input) && Run.updates(Output))
                         CBLAS(trsm)(CblasColMajor,
                                     static_cast<CBLAS_SIDE>(Side),
                                     static_cast<CBLAS_UPLO>(Part), cblas(A.Op),
                                     static_cast<CBLAS_DIAG>(Diag), M, N, Al,
                                     A.Start, A.Leading, B.Start, B.Leading);
                     });
}

template struct RealBlas<float>;
template struct RealBlas<double>;

} // namespace gpuport::rt::host
