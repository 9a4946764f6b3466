#include "Runtime/Host/BlasMatmul.h"

#include "Runtime/Host/BlasElements.h"
#include "Runtime/Host/BlasRoutine.h"
#include "Runtime/Host/TiledProduct.h"

#include <climits>

namespace gpuport::rt::host {
namespace {

/// The memory of the matrix at \p Index of its batch. Rows that are stored one
/// after another are the columns of its transpose.
Operand stored(const MatmulOperand &Matrix, int Index) {
  const char *Start =
      static_cast<const char *>(Matrix.Start) +
      Index * Matrix.Stride * static_cast<int64_t>(sizeOf(Matrix.Type));
  return {Start, Matrix.Type, Matrix.ByRows ? Matrix.Columns : Matrix.Rows,
          Matrix.ByRows ? Matrix.Rows : Matrix.Columns, Matrix.Leading};
}

int64_t indexOf(const MatmulOperand &Matrix, int64_t Row, int64_t Column) {
  return Matrix.ByRows ? Row * Matrix.Leading + Column
                       : Column * Matrix.Leading + Row;
}

/// By columns, with no gaps.
template <typename T>
std::vector<T> valuesOf(const MatmulOperand &Matrix, int Index) {
  const void *Start = stored(Matrix, Index).Start;
  std::vector<T> Values;
  Values.reserve(Matrix.Rows * Matrix.Columns);
  for (int64_t Column = 0; Column < Matrix.Columns; ++Column)
    for (int64_t Row = 0; Row < Matrix.Rows; ++Row)
      Values.push_back(load(Start, Matrix.Type, indexOf(Matrix, Row, Column)));
  return Values;
}

int64_t depthOf(const Matmul &What) {
  return What.TransposesA ? What.A.Rows : What.A.Columns;
}

template <typename T>
void compute(auto Function, const Matmul &What, int Index, T Alpha, T Beta) {
  const MatmulOperand &D = What.D;
  std::vector<T> Sums = Beta == 0 ? std::vector<T>(D.Rows * D.Columns)
                                  : valuesOf<T>(What.C, Index);
  std::vector<T> A, B;
  if (Alpha != 0) {
    A = valuesOf<T>(What.A, Index);
    B = valuesOf<T>(What.B, Index);
  }
  auto Packed = [](const std::vector<T> &Values, const MatmulOperand &Shape) {
    return Operand{Values.data(), ElementOf<T>, Shape.Rows, Shape.Columns,
                   std::max<int64_t>(Shape.Rows, 1)};
  };
  Operand Left = Packed(A, What.A), Right = Packed(B, What.B);
  forEachTile(Left, What.TransposesA, Right, What.TransposesB, Packed(Sums, D),
              [&](const Tile &Part) {
                Function(
                    CblasColMajor, What.TransposesA ? CblasTrans : CblasNoTrans,
                    What.TransposesB ? CblasTrans : CblasNoTrans, Part.Rows,
                    Part.Columns, Alpha == 0 ? 0 : depthOf(What), Alpha,
                    static_cast<const T *>(Part.A), Left.Leading,
                    static_cast<const T *>(Part.B), Right.Leading, Beta,
                    static_cast<T *>(Part.C), D.Rows);
              });
  void *Start = const_cast<void *>(stored(D, Index).Start);
  for (int64_t Column = 0; Column < D.Columns; ++Column)
    for (int64_t Row = 0; Row < D.Rows; ++Row) {
      T Value = Sums[Column * D.Rows + Row];
      if (What.AddsBias)
        Value += static_cast<T>(load(What.Bias, What.BiasType, Row));
      store(Start, D.Type, indexOf(D, Row, Column),
            What.Rectifies && Value < 0 ? 0 : Value);
    }
}

void runBatch(const BlasRun &Run, const Matmul &What, double Alpha,
              double Beta) {
  if (What.AddsBias &&
      !Run.reads({What.Bias, What.BiasType, What.D.Rows, 1, What.D.Rows}))
    return;
  for (int Index = 0; Index < What.D.Batch; ++Index) {
    if ((Alpha != 0 && !(Run.reads(stored(What.A, Index)) &&
                         Run.reads(stored(What.B, Index)))) ||
        (Beta != 0 && !Run.reads(stored(What.C, Index))) ||
        !Run.writes(stored(What.D, Index)))
      return;
    if (What.D.Type == Element::Double)
      compute<double>(OPENBLAS(cblas_dgemm), What, Index, Alpha, Beta);
    else
      compute<float>(OPENBLAS(cblas_sgemm), What, Index, Alpha, Beta);
  }
}

bool isOffered(const Matmul &What) {
  using enum Element;
  Element In = What.A.Type, Out = What.D.Type;
  for (Element Type : {In, What.B.Type, Out})
    if (Type != Float && Type != Double && Type != Half && Type != BFloat)
      unsupported("a product of integers or complex numbers with descriptors");
  if (In != What.B.Type || Out != What.C.Type)
    return false;
  if ((In == Half || In == BFloat) && What.Factors == Float)
    return Out == In || Out == Float;
  return In != BFloat && Out == In && What.Factors == In;
}

} // namespace

Status checkMatmul(const Matmul &What) {
  const MatmulOperand &A = What.A, &B = What.B, &C = What.C, &D = What.D;
  for (const MatmulOperand &Each : {A, B, C, D}) {
    if (Each.Rows < 0 || Each.Columns < 0 || Each.Batch != D.Batch ||
        Each.Batch < 1 || Each.Leading < stored(Each, 0).Rows)
      return Status::InvalidValue;
    if (std::max(Each.Rows, Each.Columns) > INT_MAX)
      unsupported("a matrix with more than 2^31 rows or columns");
  }
  if ((What.TransposesA ? A.Columns : A.Rows) != D.Rows ||
      (What.TransposesB ? B.Rows : B.Columns) != D.Columns ||
      (What.TransposesB ? B.Columns : B.Rows) != depthOf(What) ||
      C.Rows != D.Rows || C.Columns != D.Columns)
    return Status::InvalidValue;
  if (!isOffered(What) || C.ByRows != D.ByRows || (D.ByRows && What.AddsBias))
    return Status::NotSupported;
  return Status::Success;
}

Status matmul(const Matmul &What, StreamHandle Stream) {
  if (Status Checked = checkMatmul(What); failed(Checked))
    return Checked;
  if (!What.Alpha || !What.Beta || (What.AddsBias && !What.Bias))
    return Status::InvalidValue;
  BlasSettings Settings{Stream, What.ScalarsOnDevice};
  Factor Alpha(Settings, What.Alpha, What.Factors),
      Beta(Settings, What.Beta, What.Factors);
  int64_t Size = What.D.Rows * What.D.Columns *
                 std::max<int64_t>(depthOf(What), 1) * What.D.Batch;
  return issue(Settings, {"matmul", What.D.Type, Size},
               [=](const BlasRun &Run) {
                 const void *First = Alpha.read(Run), *Second = Beta.read(Run);
                 if (First && Second)
                   runBatch(Run, What, load(First, What.Factors),
                            load(Second, What.Factors));
               });
}

} // namespace gpuport::rt::host
