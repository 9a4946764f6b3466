// Matrix products. Types that OpenBLAS lacks are widened to one that it has.

#include "Runtime/Host/BlasElements.h"
#include "Runtime/Host/BlasRoutine.h"
#include "Runtime/Host/TiledProduct.h"

namespace gpuport::rt::host {
namespace {

/// One product of a batch.
struct Product {
  const Gemm &Call;
  Operand A, B, C;
  const void *Alpha, *Beta;
};

Operand stored(const GemmOperand &Given, int Rows, int Columns) {
  if (Given.Op != Transpose::No)
    std::swap(Rows, Columns);
  return {Given.Start, Given.Type, Rows, Columns, Given.Leading};
}

bool isComplex(Element Type) {
  return Type == Element::ComplexFloat || Type == Element::ComplexDouble;
}

bool isZero(const void *Factor, Element Type) {
  return load(Factor, Type) == 0 &&
         (!isComplex(Type) || load(Factor, Type, 1) == 0);
}

template <typename T>
void multiply(auto Function, const Product &P, auto Alpha, auto Beta) {
  forEachTile(P.A, P.Call.A.Op != Transpose::No, P.B,
              P.Call.B.Op != Transpose::No, P.C, [&](const Tile &Part) {
                Function(CblasColMajor, cblas(P.Call.A.Op), cblas(P.Call.B.Op),
                         Part.Rows, Part.Columns, P.Call.K, Alpha,
                         static_cast<const T *>(Part.A), P.A.Leading,
                         static_cast<const T *>(Part.B), P.B.Leading, Beta,
                         static_cast<T *>(Part.C), P.C.Leading);
              });
}

/// Copies \p A into \p Values, and makes it describe them.
template <typename T> void widen(Operand &A, std::vector<T> &Values) {
  Values.reserve(A.Rows * A.Columns);
  for (int64_t Column = 0; Column < A.Columns; ++Column)
    for (int64_t Row = 0; Row < A.Rows; ++Row)
      Values.push_back(load(A.Start, A.Type, Column * A.Leading + Row));
  A = {Values.data(), ElementOf<T>, A.Rows, A.Columns,
       std::max<int64_t>(A.Rows, 1)};
}

template <typename T> void multiplyWidened(auto Function, const Product &P) {
  Product Wide = P;
  std::vector<T> A, B, C;
  widen(Wide.A, A);
  widen(Wide.B, B);
  widen(Wide.C, C);
  multiply<T>(Function, Wide, load(P.Alpha, P.Call.Factors),
              load(P.Beta, P.Call.Factors));
  for (int64_t Column = 0; Column < P.C.Columns; ++Column)
    for (int64_t Row = 0; Row < P.C.Rows; ++Row)
      store(const_cast<void *>(P.C.Start), P.C.Type, Column * P.C.Leading + Row,
            C[Column * P.C.Rows + Row]);
}

void compute(const Product &P) {
  Element Type = P.A.Type;
  switch (Type) {
  case Element::Float:
    return multiply<float>(OPENBLAS(cblas_sgemm), P, load(P.Alpha, Type),
                           load(P.Beta, Type));
  case Element::Double:
    return multiply<double>(OPENBLAS(cblas_dgemm), P, load(P.Alpha, Type),
                            load(P.Beta, Type));
  case Element::ComplexFloat:
    return multiply<void>(OPENBLAS(cblas_cgemm), P, P.Alpha, P.Beta);
  case Element::ComplexDouble:
    return multiply<void>(OPENBLAS(cblas_zgemm), P, P.Alpha, P.Beta);
  case Element::Int8:
    return multiplyWidened<double>(OPENBLAS(cblas_dgemm), P);
  default:
    return multiplyWidened<float>(OPENBLAS(cblas_sgemm), P);
  }
}

/// Whether both vendors offer this mix of types.
bool isOffered(const Gemm &What) {
  using enum Element;
  Element In = What.A.Type, Out = What.C.Type;
  if (In != What.B.Type || In == Int32)
    return false;
  if (In == Int8)
    return Out == What.Factors && (Out == Int32 || Out == Float);
  if ((In == Half || In == BFloat) && What.Factors == Float)
    return Out == In || Out == Float;
  return In != BFloat && Out == In && What.Factors == In;
}

/// Makes \p Matrix the one at \p Index of its batch.
bool select(const BlasRun &Run, const Gemm &What, const GemmOperand &Given,
            int Index, Operand &Matrix) {
  if (!What.Indirect) {
    Matrix.Start =
        static_cast<const char *>(Given.Start) +
        Index * Given.Stride * static_cast<int64_t>(sizeOf(Given.Type));
    return true;
  }
  auto *Pointer = static_cast<const void *const *>(Given.Start) + Index;
  if (!Run.reads({Pointer, Element::Int8, sizeof *Pointer, 1, sizeof *Pointer}))
    return false;
  Matrix.Start = *Pointer;
  return true;
}

void runBatch(const BlasRun &Run, Product P) {
  const Gemm &What = P.Call;
  for (int Index = 0; Index < What.Batch; ++Index) {
    if (!select(Run, What, What.A, Index, P.A) ||
        !select(Run, What, What.B, Index, P.B) ||
        !select(Run, What, What.C, Index, P.C) || !Run.reads(P.A) ||
        !Run.reads(P.B) ||
        !(isZero(P.Beta, What.Factors) ? Run.writes(P.C) : Run.updates(P.C)))
      return;
    compute(P);
  }
}

} // namespace

Status gemm(BlasHandle H, const Gemm &What) {
  const BlasSettings *Settings = blasSettings(H);
  if (!Settings)
    return Status::InvalidHandle;
  if (!isOffered(What))
    return Status::NotSupported;
  if (!What.Alpha || !What.Beta || What.Batch < 0)
    return Status::InvalidValue;
  Operand A = stored(What.A, What.M, What.K),
          B = stored(What.B, What.K, What.N),
          C = stored(What.C, What.M, What.N);
  Factor Alpha(*Settings, What.Alpha, What.Factors),
      Beta(*Settings, What.Beta, What.Factors);
  return issue(*Settings,
               {"gemm",
                What.C.Type,
                C.Rows * C.Columns * std::max(What.K, 1) * What.Batch,
                {{What.M >= 0, 3},
                 {What.N >= 0, 4},
                 {What.K >= 0, 5},
                 {isWellSpaced(A), 8},
                 {isWellSpaced(B), 10},
                 {isWellSpaced(C), 13}}},
               [=](const BlasRun &Run) {
                 Product First{What, A, B, C, Alpha.read(Run), Beta.read(Run)};
                 if (First.Alpha && First.Beta)
                   runBatch(Run, First);
               });
}

} // namespace gpuport::rt::host
