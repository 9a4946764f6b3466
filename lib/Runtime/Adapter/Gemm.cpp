// The matrix products of cuBLAS and hipBLAS.

#include "Runtime/Adapter/Blas.h"
#include "Runtime/Adapter/Refusals.h"

#ifdef BLAS
namespace gpuport::adapter {
namespace {

/// hipBLAS refuses the variants that trade precision for speed, and 8-bit
/// integers that are not summed as integers.
bool isRefused(BLAS(ComputeType_t) Type, Element In) {
  if (!IsRocm || Type == BLAS_CONSTANT(COMPUTE_32I))
    return false;
  return In == Element::Int8 || (Type != BLAS_CONSTANT(COMPUTE_16F) &&
                                 Type != BLAS_CONSTANT(COMPUTE_32F) &&
                                 Type != BLAS_CONSTANT(COMPUTE_64F));
}

/// What refuses a product with these hints, or else success.
BlasStatus checkHints(auto Type, Element In, BLAS(GemmAlgo_t) Algorithm) {
  if constexpr (std::is_same_v<decltype(Type), BLAS(ComputeType_t)>)
    if (isRefused(Type, In))
      return BLAS_CONSTANT(STATUS_NOT_SUPPORTED);
#ifdef __HIP_PLATFORM_AMD__
  if (Algorithm != HIPBLAS_GEMM_DEFAULT)
    return HIPBLAS_STATUS_INVALID_ENUM;
#else
  (void)Algorithm;
#endif
  return BLAS_CONSTANT(STATUS_SUCCESS);
}

} // namespace

#if defined(__HIP_PLATFORM_AMD__) && hipblasVersionMajor < 3
#define GPUPORT_HIPBLAS_2

static Element element(hipblasDatatype_t Type) {
  switch (Type) {
  case HIPBLAS_R_32F:
    return Element::Float;
  case HIPBLAS_R_64F:
    return Element::Double;
  case HIPBLAS_R_16F:
    return Element::Half;
  case HIPBLAS_R_16B:
    return Element::BFloat;
  case HIPBLAS_R_8I:
    return Element::Int8;
  case HIPBLAS_R_32I:
    return Element::Int32;
  default:
    unsupported("BLAS data type", Type);
  }
}

static Element factors(hipblasDatatype_t Type, Element) {
  return element(Type);
}
#endif

extern "C" {

// NOLINTBEGIN(bugprone-macro-parentheses): T and the others are types.
#define DEFINE_PRODUCTS(Prefix, Suffix, T, Type)                               \
  BlasStatus BLAS(Prefix##gemm##Suffix)(                                       \
      Blas H, BlasOperation OpA, BlasOperation OpB, int M, int N, int K,       \
      const T *Alpha, const T *A, int LdA, const T *B, int LdB, const T *Beta, \
      T *C, int LdC) {                                                         \
    return blasCall(gemm, H,                                                   \
                    {M,                                                        \
                     N,                                                        \
                     K,                                                        \
                     Type,                                                     \
                     Alpha,                                                    \
                     {A, Type, LdA, transpose(OpA)},                           \
                     {B, Type, LdB, transpose(OpB)},                           \
                     Beta,                                                     \
                     {C, Type, LdC}});                                         \
  }                                                                            \
  BlasStatus BLAS(Prefix##gemmBatched##Suffix)(                                \
      Blas H, BlasOperation OpA, BlasOperation OpB, int M, int N, int K,       \
      const T *Alpha, const T *const *A, int LdA, const T *const *B, int LdB,  \
      const T *Beta, T *const *C, int LdC, int Batch) {                        \
    return blasCall(gemm, H,                                                   \
                    {M,                                                        \
                     N,                                                        \
                     K,                                                        \
                     Type,                                                     \
                     Alpha,                                                    \
                     {A, Type, LdA, transpose(OpA)},                           \
                     {B, Type, LdB, transpose(OpB)},                           \
                     Beta,                                                     \
                     {C, Type, LdC},                                           \
                     Batch,                                                    \
                     true});                                                   \
  }                                                                            \
  BlasStatus BLAS(Prefix##gemmStridedBatched##Suffix)(                         \
      Blas H, BlasOperation OpA, BlasOperation OpB, int M, int N, int K,       \
      const T *Alpha, const T *A, int LdA, long long StepA, const T *B,        \
      int LdB, long long StepB, const T *Beta, T *C, int LdC, long long StepC, \
      int Batch) {                                                             \
    return blasCall(gemm, H,                                                   \
                    {M,                                                        \
                     N,                                                        \
                     K,                                                        \
                     Type,                                                     \
                     Alpha,                                                    \
                     {A, Type, LdA, transpose(OpA), StepA},                    \
                     {B, Type, LdB, transpose(OpB), StepB},                    \
                     Beta,                                                     \
                     {C, Type, LdC, Transpose::No, StepC},                     \
                     Batch});                                                  \
  }

#define DEFINE_MIXED_PRODUCTS(Suffix, Data, Compute, Step)                     \
  BlasStatus BLAS(GemmStridedBatchedEx##Suffix)(                               \
      Blas H, BlasOperation OpA, BlasOperation OpB, int M, int N, int K,       \
      const void *Alpha, const void *A, Data TypeA, int LdA, Step StepA,       \
      const void *B, Data TypeB, int LdB, Step StepB, const void *Beta,        \
      void *C, Data TypeC, int LdC, Step StepC, int Batch, Compute In,         \
      BLAS(GemmAlgo_t) Algorithm) {                                            \
    if (BlasStatus Refusal = checkHints(In, element(TypeA), Algorithm))        \
      return Refusal;                                                          \
    return blasCall(gemm, H,                                                   \
                    {M,                                                        \
                     N,                                                        \
                     K,                                                        \
                     factors(In, element(TypeC)),                              \
                     Alpha,                                                    \
                     {A, element(TypeA), LdA, transpose(OpA), StepA},          \
                     {B, element(TypeB), LdB, transpose(OpB), StepB},          \
                     Beta,                                                     \
                     {C, element(TypeC), LdC, Transpose::No, StepC},           \
                     Batch});                                                  \
  }                                                                            \
  BlasStatus BLAS(GemmEx##Suffix)(                                             \
      Blas H, BlasOperation OpA, BlasOperation OpB, int M, int N, int K,       \
      const void *Alpha, const void *A, Data TypeA, int LdA, const void *B,    \
      Data TypeB, int LdB, const void *Beta, void *C, Data TypeC, int LdC,     \
      Compute In, BLAS(GemmAlgo_t) Algorithm) {                                \
    return BLAS(GemmStridedBatchedEx##Suffix)(                                 \
        H, OpA, OpB, M, N, K, Alpha, A, TypeA, LdA, 0, B, TypeB, LdB, 0, Beta, \
        C, TypeC, LdC, 0, 1, In, Algorithm);                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)

DEFINE_PRODUCTS(S, , float, Element::Float)
DEFINE_PRODUCTS(D, , double, Element::Double)

#ifndef __HIP_PLATFORM_AMD__
DEFINE_PRODUCTS(H, , __half, Element::Half)
DEFINE_PRODUCTS(C, , cuComplex, Element::ComplexFloat)
DEFINE_PRODUCTS(Z, , cuDoubleComplex, Element::ComplexDouble)
DEFINE_MIXED_PRODUCTS(, cudaDataType, cublasComputeType_t, long long)

#elif defined(GPUPORT_HIPBLAS_2)
// With HIPBLAS_V2 defined, a program calls the functions that end in _v2.
DEFINE_PRODUCTS(H, , hipblasHalf, Element::Half)
DEFINE_PRODUCTS(C, , hipblasComplex, Element::ComplexFloat)
DEFINE_PRODUCTS(Z, , hipblasDoubleComplex, Element::ComplexDouble)
DEFINE_PRODUCTS(C, _v2, hipComplex, Element::ComplexFloat)
DEFINE_PRODUCTS(Z, _v2, hipDoubleComplex, Element::ComplexDouble)
DEFINE_MIXED_PRODUCTS(, hipblasDatatype_t, hipblasDatatype_t, hipblasStride)
DEFINE_MIXED_PRODUCTS(_v2, hipDataType, hipblasComputeType_t, hipblasStride)

#else
DEFINE_PRODUCTS(H, , hipblasHalf, Element::Half)
DEFINE_PRODUCTS(C, , hipComplex, Element::ComplexFloat)
DEFINE_PRODUCTS(Z, , hipDoubleComplex, Element::ComplexDouble)
DEFINE_MIXED_PRODUCTS(, hipDataType, hipblasComputeType_t, hipblasStride)
#endif
}

} // namespace gpuport::adapter
#endif
