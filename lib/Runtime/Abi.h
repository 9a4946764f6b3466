// The data that lowered code and the runtime share. Lowering emits these
// structures as constants, field by field: change both together, and Version.

#ifndef GPUPORT_RUNTIME_ABI_H
#define GPUPORT_RUNTIME_ABI_H

#include <cstdint>

namespace gpuport::abi {

constexpr uint32_t Version = 1;

struct Dim3 {
  uint32_t X = 1, Y = 1, Z = 1;

  uint64_t volume() const { return uint64_t{X} * Y * Z; }
};

/// A place in the user's source. For code inlined from a system header, it is
/// where the user called it.
struct Site {
  const char *File;
  /// The variable concerned, or "": the array accessed, the pointer allocated.
  const char *Name;
  uint32_t Line, Column;
};

/// What a byte of device memory was last stored as.
enum class ValueKind : uint8_t {
  Unwritten,
  /// Written, but with no known type: copied from the host, or filled.
  Bytes,
  Int8,
  Int16,
  Int32,
  Int64,
  Half,
  BFloat,
  Float,
  Double,
  Pointer,
};

enum class Space : uint32_t { Global, Constant, Managed, Shared };

/// A __device__, __constant__, __managed__ or __shared__ variable.
struct Variable {
  /// The mangled name, by which the host registers it.
  const char *Symbol;
  Site Declaration;
  /// Null for a shared variable, which has one per worker thread.
  void *Address;
  uint64_t Size;
  Space Where;
};

struct Parameter {
  uint32_t Offset, Size;
};

enum KernelFlags : uint32_t {
  /// The order of blocks can change its result, so they run one at a time.
  OrderSensitive = 1,
};

struct Block;

struct Kernel {
  /// The mangled name, by which the host registers it.
  const char *Symbol;
  /// The name that people read.
  const char *Name;
  /// Runs the current thread. Null if RunBlock is given.
  void (*RunThread)(const void *Arguments);
  /// Runs all the threads of a block as loops, with FrameBytes of \p Frames for
  /// each. Null unless the kernel can run that way.
  void (*RunBlock)(const void *Arguments, const Block *Self, void *Frames);
  /// Gives the calling worker's addresses of Shared, then of dynamic shared
  /// memory.
  void (*LocateShared)(void **Addresses);
  const Parameter *Parameters;
  const Variable *Shared;
  uint32_t ParameterCount;
  uint32_t SharedCount;
  uint32_t ArgumentBytes;
  uint32_t StaticSharedBytes;
  uint32_t FrameBytes;
  /// From __launch_bounds__; 0 without.
  uint32_t MaxThreads;
  uint32_t Flags;
};

enum ModuleFlags : uint32_t { Checked = 1, Profiled = 2 };

/// One source file's device code. It takes the place of the GPU binary that the
/// vendors' registration calls are given.
struct Module {
  uint32_t AbiVersion;
  uint32_t Flags;
  const char *TargetName;
  const Kernel *Kernels;
  const Variable *Variables;
  uint32_t KernelCount;
  uint32_t VariableCount;
};

struct Block {
  Dim3 Index, Size, GridSize;
  uint32_t DynamicSharedBytes;
  /// Whether the launch was a cooperative one.
  uint32_t Cooperative;
};

/// Where a thread is in one function: each enclosing loop with its iteration,
/// then the operation. Count words follow it in memory. Lanes whose chains of
/// positions are equal have converged, and a smaller chain is further behind.
struct Position {
  const Position *Caller;
  uint64_t Count;
};

/// The running GPU thread, which __gpuport_thread points to.
struct Thread {
  Dim3 Index;
  /// Its place in the block, with x running fastest.
  uint32_t Rank;
  const Block *Group;
  /// The runtime call that it is in, or made last.
  const Site *Where;
  const Position *At;
};

} // namespace gpuport::abi

#endif
