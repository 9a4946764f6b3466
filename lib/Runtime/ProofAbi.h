// The data that traced device code and the runtime's tracer share. Lowering
// emits these structures field by field: change both together.
//
// In traced code each value has a shadow, which stands for that value as a
// function of all the data that the host has uploaded. docs/proofs.md gives the
// method.

#ifndef GPUPORT_RUNTIME_PROOFABI_H
#define GPUPORT_RUNTIME_PROOFABI_H

#include "Runtime/Abi.h"

namespace gpuport::proof {

/// The types that a shadow can have. A pointer is an Int64.
enum class Sort : uint8_t {
  Bool,
  Int8,
  Int16,
  Int32,
  Int64,
  Half,
  BFloat,
  Float,
  Double
};

constexpr bool isReal(Sort Type) { return Type >= Sort::Half; }

constexpr unsigned bytesOf(Sort Type) {
  constexpr uint8_t Sizes[] = {1, 1, 2, 4, 8, 2, 2, 4, 8};
  return Sizes[unsigned(Type)];
}

/// What an operation means in real or whole numbers.
enum class Meaning : uint8_t {
  /// Some function of its operands, which its name tells from others.
  Opaque,
  Add,
  Subtract,
  Multiply,
  Divide,
  Negate,
  ShiftLeft,
  Absolute,
  /// From a Bool, to 0 or 1.
  Count,
  Less,
  Equal,
  // These commute and associate. The last three are also for Bools.
  Greatest,
  Least,
  And,
  Or,
  Xor,
};

enum StepFlags : uint8_t {
  Commutes = 1,
  IsUnsigned = 2,
  /// A comparison takes its operands the other way round.
  IsSwapped = 4,
  /// A comparison gives the opposite.
  IsInverted = 8,
};

/// One instruction of traced code.
struct Step {
  const abi::Site *Where;
  /// A hash of what the instruction is, and of its types.
  uint64_t Name;
  Meaning Means;
  Sort Left, Right, Result;
  uint8_t Flags;
};

/// Why a launch cannot be followed for all data.
enum class Obstacle : uint32_t {
  Branch,
  Address,
  Call,
  Warp,
  Order,
  Instruction,
  Unset,
  Fault,
  Library,
  Unseen,
  Printing,
};

struct UsedVariable {
  const void *Address;
  uint64_t IsWritten;
};

/// What is known of a kernel from its code alone.
struct KernelFacts {
  /// Kernels with the same one do the same, given the same arguments and
  /// memory. It is 0 if that cannot be said of this kernel.
  uint64_t Fingerprint;
  /// A bit for each 8 bytes of its arguments that it may touch memory through,
  /// and write through.
  uint64_t UsedArguments, WrittenArguments;
  const UsedVariable *Variables;
  uint32_t VariableCount;
  /// Whether it may touch memory that those do not point to.
  uint8_t Strays;
  uint8_t MayMeetObstacle;
  uint8_t MayPrint;
};

} // namespace gpuport::proof

#endif
