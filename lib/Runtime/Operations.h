// The constants by which lowered code tells the device functions what to do.

#ifndef GPUPORT_RUNTIME_OPERATIONS_H
#define GPUPORT_RUNTIME_OPERATIONS_H

#include <cstdint>

namespace gpuport::abi {

/// In the order of PTX's rn, rz, rm and rp.
enum class Rounding : uint32_t { Nearest, TowardZero, Down, Up };

enum class FloatOperation : uint32_t { Add, Multiply, Fma, Divide, Sqrt };

enum class Reduction : uint32_t {
  Add,
  And,
  Or,
  Xor,
  SignedMin,
  SignedMax,
  UnsignedMin,
  UnsignedMax,
};

/// What a generic pointer points into.
enum class AddressSpace : uint32_t { Global, Shared, Constant, Local };

} // namespace gpuport::abi

#endif
