// cuBLASLt and hipBLASLt: the descriptors of a matrix product, and the product.

#include "Runtime/Adapter/Blas.h"
#include "Runtime/Adapter/Refusals.h"
#include "Runtime/Core/Device.h"
#include "Runtime/Host/BlasMatmul.h"
#include "Runtime/Host/Handles.h"

#include <array>
#include <cstring>

#ifndef BLAS
#elif defined(__HIP_PLATFORM_AMD__) && __has_include(<hipblaslt/hipblaslt.h>)
#include <hipblaslt/hipblaslt.h>
#define LT(Name) hipblasLt##Name
#define LT_CONSTANT(Name) HIPBLASLT_##Name
#elif !defined(__HIP_PLATFORM_AMD__) && __has_include(<cublasLt.h>)
#include <cublasLt.h>
#define LT(Name) cublasLt##Name
#define LT_CONSTANT(Name) CUBLASLT_##Name
#endif

#ifdef LT
namespace gpuport::adapter {
namespace {

/// The bytes of one attribute of a descriptor.
using Field = std::span<std::byte>;

Field bytesOf(auto &Value) {
  return std::as_writable_bytes(std::span(&Value, 1));
}

struct LayoutSettings {
  API(DataType) Type;
  uint64_t Rows, Columns;
  int64_t Leading;
  int32_t Order = LT_CONSTANT(ORDER_COL), Batch = 1;
  int64_t Stride = 0;

  Field field(LT(MatrixLayoutAttribute_t) Which) {
    switch (Which) {
    case LT_CONSTANT(MATRIX_LAYOUT_TYPE):
      return bytesOf(Type);
    case LT_CONSTANT(MATRIX_LAYOUT_ROWS):
      return bytesOf(Rows);
    case LT_CONSTANT(MATRIX_LAYOUT_COLS):
      return bytesOf(Columns);
    case LT_CONSTANT(MATRIX_LAYOUT_LD):
      return bytesOf(Leading);
    case LT_CONSTANT(MATRIX_LAYOUT_ORDER):
      return bytesOf(Order);
    case LT_CONSTANT(MATRIX_LAYOUT_BATCH_COUNT):
      return bytesOf(Batch);
    case LT_CONSTANT(MATRIX_LAYOUT_STRIDED_BATCH_OFFSET):
      return bytesOf(Stride);
    default:
      unsupported("matrix layout attribute", Which);
    }
  }
};

struct ProductSettings {
  BLAS(ComputeType_t) Compute;
  API(DataType) Factors;
  BlasOperation OpA = BLAS_CONSTANT(OP_N), OpB = BLAS_CONSTANT(OP_N);
  uint32_t Epilogue = LT_CONSTANT(EPILOGUE_DEFAULT);
  const void *Bias = nullptr;
  /// Negative for the type of the result.
  int32_t BiasType = -1;
  int32_t PointerMode = LT_CONSTANT(POINTER_MODE_HOST);

  Field field(LT(MatmulDescAttributes_t) Which) {
    switch (Which) {
    case LT_CONSTANT(MATMUL_DESC_TRANSA):
      return bytesOf(OpA);
    case LT_CONSTANT(MATMUL_DESC_TRANSB):
      return bytesOf(OpB);
    case LT_CONSTANT(MATMUL_DESC_EPILOGUE):
      return bytesOf(Epilogue);
    case LT_CONSTANT(MATMUL_DESC_BIAS_POINTER):
      return bytesOf(Bias);
    case LT_CONSTANT(MATMUL_DESC_BIAS_DATA_TYPE):
      return bytesOf(BiasType);
    case LT_CONSTANT(MATMUL_DESC_POINTER_MODE):
      return bytesOf(PointerMode);
#ifndef __HIP_PLATFORM_AMD__
    case CUBLASLT_MATMUL_DESC_COMPUTE_TYPE:
      return bytesOf(Compute);
    case CUBLASLT_MATMUL_DESC_SCALE_TYPE:
      return bytesOf(Factors);
#endif
    default:
      unsupported("matrix product attribute", Which);
    }
  }
};

/// These are kept to be read back: there is one algorithm, with no workspace.
struct SearchSettings {
  uint32_t Mode = 0;
  uint64_t Workspace = 0;

  Field field(LT(MatmulPreferenceAttributes_t) Which) {
    if (Which == LT_CONSTANT(MATMUL_PREF_SEARCH_MODE))
      return bytesOf(Mode);
    if (Which != LT_CONSTANT(MATMUL_PREF_MAX_WORKSPACE_BYTES))
      unsupported("matrix product preference", Which);
    return bytesOf(Workspace);
  }
};

struct LtSettings {};

template <typename Settings> HandleTable<Settings> &allOf() {
  return rt::currentDevice().part<HandleTable<Settings>>();
}

template <typename Settings> BlasStatus createLt(auto **Out, Settings Made) {
  return blasCall([&] { return allOf<Settings>().create(handle(Out), Made); });
}

template <typename Settings> BlasStatus destroyLt(void *Which) {
  return blasCall([&] {
    return !Which || allOf<Settings>().erase(Which) ? Status::Success
                                                    : Status::InvalidValue;
  });
}

/// cuBLASLt wants an attribute's own size, and hipBLASLt at least that.
bool fitsField(Field Attribute, const void *Buffer, size_t Bytes) {
  return Buffer &&
         (IsRocm ? Bytes >= Attribute.size() : Bytes == Attribute.size());
}

template <typename Settings>
BlasStatus setField(void *Of, auto Which, const void *From, size_t Bytes) {
  return blasCall([&] {
    Settings *Found = allOf<Settings>().find(Of);
    if (!Found || !fitsField(Found->field(Which), From, Bytes))
      return Status::InvalidValue;
    std::memcpy(Found->field(Which).data(), From, Found->field(Which).size());
    return Status::Success;
  });
}

template <typename Settings>
BlasStatus getField(void *Of, auto Which, void *To, size_t Bytes,
                    size_t *Written) {
  return blasCall([&] {
    Settings *Found = allOf<Settings>().find(Of);
    if (!Found)
      return Status::InvalidValue;
    Field Attribute = Found->field(Which);
    if (Bytes == 0)
      return give(Written, Attribute.size());
    if (!fitsField(Attribute, To, Bytes))
      return Status::InvalidValue;
    std::memcpy(To, Attribute.data(), Attribute.size());
    give(Written, Attribute.size());
    return Status::Success;
  });
}

MatmulOperand operandOf(const LayoutSettings &Layout) {
  bool ByRows = Layout.Order == LT_CONSTANT(ORDER_ROW);
  // hipBLASLt's product is not known to heed the order.
  if (Layout.Order != LT_CONSTANT(ORDER_COL) && (IsRocm || !ByRows))
    unsupported("a product of matrices in order", Layout.Order);
  return {nullptr,
          element(Layout.Type),
          static_cast<int64_t>(Layout.Rows),
          static_cast<int64_t>(Layout.Columns),
          Layout.Leading,
          ByRows,
          Layout.Batch,
          Layout.Stride};
}

using Layouts = std::array<LT(MatrixLayout_t), 4>;

/// Fills in \p What, but for the pointers that the product itself is given.
Status describeProduct(void *Handle, void *Product, Layouts Given,
                       Matmul &What) {
  // A handle of cuBLAS serves cuBLASLt too.
  if (!allOf<LtSettings>().find(Handle) && (IsRocm || !blasSettings(Handle)))
    return Status::InvalidHandle;
  const ProductSettings *How = allOf<ProductSettings>().find(Product);
  if (!How)
    return Status::InvalidValue;
  std::array Operands = {&What.A, &What.B, &What.C, &What.D};
  for (size_t I = 0; I < Given.size(); ++I) {
    const LayoutSettings *Layout = allOf<LayoutSettings>().find(Given[I]);
    if (!Layout)
      return Status::InvalidValue;
    *Operands[I] = operandOf(*Layout);
  }
  What.AddsBias = How->Epilogue == LT_CONSTANT(EPILOGUE_BIAS) ||
                  How->Epilogue == LT_CONSTANT(EPILOGUE_RELU_BIAS);
  What.Rectifies = How->Epilogue == LT_CONSTANT(EPILOGUE_RELU) ||
                   How->Epilogue == LT_CONSTANT(EPILOGUE_RELU_BIAS);
  if (!What.AddsBias && !What.Rectifies &&
      How->Epilogue != LT_CONSTANT(EPILOGUE_DEFAULT))
    unsupported("matrix product epilogue", How->Epilogue);
  // The two modes of scalars have the numbers 0 and 1. hipBLASLt is not known
  // to read scalars on the device, nor to take halves for them.
  What.ScalarsOnDevice = How->PointerMode != LT_CONSTANT(POINTER_MODE_HOST);
  if (What.ScalarsOnDevice && (IsRocm || How->PointerMode != 1))
    unsupported("matrix product pointer mode", How->PointerMode);
  What.Factors = element(How->Factors);
  if (IsRocm && What.Factors == Element::Half)
    unsupported("a matrix product with alpha and beta of type half");
  if (What.Factors != factors(How->Compute, What.D.Type))
    return Status::NotSupported;
  What.TransposesA = transpose(How->OpA) != Transpose::No;
  What.TransposesB = transpose(How->OpB) != Transpose::No;
  What.Bias = How->Bias;
  What.BiasType = How->BiasType < 0
                      ? What.D.Type
                      : element(static_cast<API(DataType)>(How->BiasType));
  return checkMatmul(What);
}

} // namespace

extern "C" {

BlasStatus LT(Create)(LT(Handle_t) * Out) {
  return createLt(Out, LtSettings());
}

BlasStatus LT(Destroy)(LT(Handle_t) Which) {
  return destroyLt<LtSettings>(Which);
}

BlasStatus LT(MatrixLayoutCreate)(LT(MatrixLayout_t) * Out, API(DataType) Type,
                                  uint64_t Rows, uint64_t Columns,
                                  int64_t Leading) {
  return createLt(Out, LayoutSettings{Type, Rows, Columns, Leading});
}

BlasStatus LT(MatmulDescCreate)(LT(MatmulDesc_t) * Out,
                                BLAS(ComputeType_t) Compute,
                                API(DataType) Factors) {
  if (IsRocm && (Compute == BLAS_CONSTANT(COMPUTE_16F_PEDANTIC) ||
                 Compute == BLAS_CONSTANT(COMPUTE_32F_PEDANTIC) ||
                 Compute == BLAS_CONSTANT(COMPUTE_64F_PEDANTIC) ||
                 Compute == BLAS_CONSTANT(COMPUTE_32I_PEDANTIC)))
    return BLAS_CONSTANT(STATUS_INVALID_VALUE);
  return createLt(Out, ProductSettings{Compute, Factors});
}

BlasStatus LT(MatmulPreferenceCreate)(LT(MatmulPreference_t) * Out) {
  return createLt(Out, SearchSettings());
}

// NOLINTBEGIN(bugprone-macro-parentheses): Settings is a type.
#define DEFINE_DESCRIPTOR(Name, Attribute, Settings)                           \
  BlasStatus LT(Name##Destroy)(LT(Name##_t) Which) {                           \
    return destroyLt<Settings>(Which);                                         \
  }                                                                            \
  BlasStatus LT(Name##SetAttribute)(LT(Name##_t) Of,                           \
                                    LT(Name##Attribute) Which,                 \
                                    const void *From, size_t Bytes) {          \
    return setField<Settings>(Of, Which, From, Bytes);                         \
  }                                                                            \
  BlasStatus LT(Name##GetAttribute)(LT(Name##_t) Of,                           \
                                    LT(Name##Attribute) Which, void *To,       \
                                    size_t Bytes, size_t *Written) {           \
    return getField<Settings>(Of, Which, To, Bytes, Written);                  \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_DESCRIPTOR(MatrixLayout, Attribute_t, LayoutSettings)
DEFINE_DESCRIPTOR(MatmulDesc, Attributes_t, ProductSettings)
DEFINE_DESCRIPTOR(MatmulPreference, Attributes_t, SearchSettings)

BlasStatus
LT(MatmulAlgoGetHeuristic)(LT(Handle_t) Handle, LT(MatmulDesc_t) Product,
                           LT(MatrixLayout_t) A, LT(MatrixLayout_t) B,
                           LT(MatrixLayout_t) C, LT(MatrixLayout_t) D,
                           LT(MatmulPreference_t) Search, int Wanted,
                           LT(MatmulHeuristicResult_t) Results[], int *Count) {
  return blasCall([&] {
    if (!allOf<SearchSettings>().find(Search) || Wanted < 1 || !Results ||
        failed(give(Count, 0)))
      return Status::InvalidValue;
    Matmul What{};
    return ifValid(describeProduct(Handle, Product, {A, B, C, D}, What), [&] {
      Results[0] = {};
      Results[0].wavesCount = 1;
      return give(Count, 1);
    });
  });
}

BlasStatus LT(Matmul)(LT(Handle_t) Handle, LT(MatmulDesc_t) Product,
                      const void *Alpha, const void *A,
                      LT(MatrixLayout_t) LayoutA, const void *B,
                      LT(MatrixLayout_t) LayoutB, const void *Beta,
                      const void *C, LT(MatrixLayout_t) LayoutC, void *D,
                      LT(MatrixLayout_t) LayoutD, const LT(MatmulAlgo_t) *,
                      void *Workspace, size_t WorkspaceBytes, Stream In) {
  return blasCall([&] {
    if (!D || (IsRocm && (!C || (!Workspace && WorkspaceBytes > 0))))
      return Status::InvalidValue;
    Matmul What{.Alpha = Alpha, .Beta = Beta};
    return ifValid(describeProduct(Handle, Product,
                                   {LayoutA, LayoutB, LayoutC, LayoutD}, What),
                   [&] {
                     // cuBLASLt refuses a bias that the epilogue does not add.
                     if (!IsRocm && What.Bias && !What.AddsBias)
                       return Status::InvalidValue;
                     What.A.Start = A;
                     What.B.Start = B;
                     What.C.Start = C;
                     What.D.Start = D;
                     return matmul(What, In);
                   });
  });
}

#ifndef __HIP_PLATFORM_AMD__
const char *cublasLtGetStatusName(BlasStatus Code) {
  return cublasGetStatusName(Code);
}

const char *cublasLtGetStatusString(BlasStatus Code) {
  return cublasGetStatusString(Code);
}
#endif
}

} // namespace gpuport::adapter
#endif
