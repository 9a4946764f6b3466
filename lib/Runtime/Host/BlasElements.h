// Reading and writing the numbers of a matrix, whatever their type.

#ifndef GPUPORT_RUNTIME_HOST_BLASELEMENTS_H
#define GPUPORT_RUNTIME_HOST_BLASELEMENTS_H

#include "Runtime/Host/Blas.h"

#include <bit>
#include <cmath>
#include <cstdint>

namespace gpuport::rt::host {

/// Element \p Index of an array of real numbers.
inline double load(const void *Start, Element Type, int64_t Index = 0) {
  switch (Type) {
  case Element::Half:
    return static_cast<const _Float16 *>(Start)[Index];
  case Element::BFloat:
    return std::bit_cast<float>(
        uint32_t{static_cast<const uint16_t *>(Start)[Index]} << 16);
  case Element::Int8:
    return static_cast<const int8_t *>(Start)[Index];
  case Element::Int32:
    return static_cast<const int32_t *>(Start)[Index];
  case Element::Float:
  case Element::ComplexFloat:
    return static_cast<const float *>(Start)[Index];
  default:
    return static_cast<const double *>(Start)[Index];
  }
}

inline uint16_t roundToBFloat(float Value) {
  auto Bits = std::bit_cast<uint32_t>(Value);
  return std::isnan(Value) ? 0x7fff : (Bits + 0x7fff + (Bits >> 16 & 1)) >> 16;
}

inline void store(void *Start, Element Type, int64_t Index, double Value) {
  if (Type == Element::Half)
    static_cast<_Float16 *>(Start)[Index] = static_cast<_Float16>(Value);
  else if (Type == Element::BFloat)
    static_cast<uint16_t *>(Start)[Index] = roundToBFloat(Value);
  else if (Type == Element::Int32)
    static_cast<int32_t *>(Start)[Index] = std::llrint(Value);
  else if (Type == Element::Double)
    static_cast<double *>(Start)[Index] = Value;
  else
    static_cast<float *>(Start)[Index] = Value;
}

} // namespace gpuport::rt::host

#endif
