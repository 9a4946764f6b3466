// The spelling of cuBLAS or hipBLAS. BLAS is defined if the SDK has it.

#ifndef GPUPORT_RUNTIME_ADAPTER_BLAS_H
#define GPUPORT_RUNTIME_ADAPTER_BLAS_H

#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Host/Blas.h"

#ifdef GPUPORT_WITHOUT_LIBRARIES
#elif defined(__HIP_PLATFORM_AMD__) && __has_include(<hipblas/hipblas.h>)
#include <hipblas/hipblas.h>
#define BLAS(Name) hipblas##Name
#define BLAS_CONSTANT(Name) HIPBLAS_##Name
#define DATA_TYPE(Name) HIP_##Name
#elif !defined(__HIP_PLATFORM_AMD__) && __has_include(<cublas_v2.h>)
#include <cublas_v2.h>
#define BLAS(Name) cublas##Name
#define BLAS_CONSTANT(Name) CUBLAS_##Name
#define DATA_TYPE(Name) CUDA_##Name
#endif

#ifdef BLAS
namespace gpuport::adapter {

using BlasStatus = BLAS(Status_t);
using Blas = BLAS(Handle_t);
using BlasOperation = BLAS(Operation_t);

/// Runs \p Body as a call of the library. Its errors are not the runtime's.
BlasStatus blasCall(auto Body) {
  ApiCall Call;
  switch (failed(stickyError()) ? stickyError() : Body()) {
  case Status::Success:
    return BLAS_CONSTANT(STATUS_SUCCESS);
  case Status::InvalidHandle:
    return BLAS_CONSTANT(STATUS_NOT_INITIALIZED);
  case Status::InvalidValue:
    return BLAS_CONSTANT(STATUS_INVALID_VALUE);
  case Status::NotSupported:
    return BLAS_CONSTANT(STATUS_NOT_SUPPORTED);
  default:
    return BLAS_CONSTANT(STATUS_EXECUTION_FAILED);
  }
}

template <typename... Parameters>
BlasStatus blasCall(Status (*Function)(Parameters...),
                    std::type_identity_t<Parameters>... Arguments) {
  return blasCall([&] { return Function(Arguments...); });
}

inline Transpose transpose(BlasOperation Op) {
  if (Op == BLAS_CONSTANT(OP_N))
    return Transpose::No;
  if (Op != BLAS_CONSTANT(OP_T) && Op != BLAS_CONSTANT(OP_C))
    unsupported("BLAS operation", Op);
  return Op == BLAS_CONSTANT(OP_T) ? Transpose::Yes : Transpose::Conjugate;
}

inline Element element(API(DataType) Type) {
  switch (Type) {
  case DATA_TYPE(R_32F):
    return Element::Float;
  case DATA_TYPE(R_64F):
    return Element::Double;
  case DATA_TYPE(R_16F):
    return Element::Half;
  case DATA_TYPE(R_16BF):
    return Element::BFloat;
  case DATA_TYPE(R_8I):
    return Element::Int8;
  case DATA_TYPE(R_32I):
    return Element::Int32;
  case DATA_TYPE(C_32F):
    return Element::ComplexFloat;
  case DATA_TYPE(C_64F):
    return Element::ComplexDouble;
  default:
    unsupported("BLAS data type", Type);
  }
}

/// The type of the factors of a product whose result is a \p Result.
inline Element factors(BLAS(ComputeType_t) Type, Element Result) {
  if (Result == Element::ComplexFloat || Result == Element::ComplexDouble)
    return Result;
  switch (Type) {
  case BLAS_CONSTANT(COMPUTE_16F):
  case BLAS_CONSTANT(COMPUTE_16F_PEDANTIC):
    return Element::Half;
  case BLAS_CONSTANT(COMPUTE_64F):
  case BLAS_CONSTANT(COMPUTE_64F_PEDANTIC):
    return Element::Double;
  case BLAS_CONSTANT(COMPUTE_32I):
  case BLAS_CONSTANT(COMPUTE_32I_PEDANTIC):
    return Element::Int32;
  default:
    return Element::Float;
  }
}

} // namespace gpuport::adapter
#endif

#endif
