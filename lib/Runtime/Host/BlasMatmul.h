// The matrix product of cuBLASLt and hipBLASLt, on real numbers:
// D = activation(Alpha * A * B + Beta * C + bias). It is one operation in a
// stream, computed by OpenBLAS and rounded to D's type once.

#ifndef GPUPORT_RUNTIME_HOST_BLASMATMUL_H
#define GPUPORT_RUNTIME_HOST_BLASMATMUL_H

#include "Runtime/Host/Blas.h"

#include <cstdint>

namespace gpuport::rt::host {

/// A batch of matrices as they are stored.
struct MatmulOperand {
  const void *Start;
  Element Type;
  int64_t Rows, Columns, Leading;
  bool ByRows;
  int Batch;
  /// In elements, from one matrix of the batch to the next.
  int64_t Stride;
};

struct Matmul {
  MatmulOperand A, B, C, D;
  bool TransposesA, TransposesB;
  /// The type of Alpha and Beta.
  Element Factors;
  const void *Alpha, *Beta;
  bool ScalarsOnDevice;
  /// The bias has one value for each row of D.
  bool AddsBias;
  const void *Bias;
  Element BiasType;
  /// Whether the activation is ReLU. Otherwise there is none.
  bool Rectifies;
};

/// Whether the shapes and types of \p What make a product. Its pointers are not
/// looked at.
Status checkMatmul(const Matmul &What);

Status matmul(const Matmul &What, StreamHandle Stream);

} // namespace gpuport::rt::host

#endif
