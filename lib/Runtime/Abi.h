// The data that lowered code and the runtime share. Lowering emits these
// structures as constants, field by field: change both together, and Version.

#ifndef GPUPORT_RUNTIME_ABI_H
#define GPUPORT_RUNTIME_ABI_H

#include <cstdint>

namespace gpuport::abi {

constexpr uint32_t Version = 3;

struct Dim3 {
  uint32_t X = 1, Y = 1, Z = 1;

  uint64_t volume() const { return uint64_t{X} * Y * Z; }
};

/// A place in the user's source. For code inlined from a system header, it is
/// where the user called it.
struct Site {
  const char *File;
  /// The variable concerned, or "": the array accessed, the pointer allocated,
  /// the destination of a copy.
  const char *Name;
  uint32_t Line, Column;
  /// Whether no line of the user's is known, so that File is a library's.
  uint32_t InLibrary = 0;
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

enum AccessFlags : uint32_t {
  Reads = 1,
  Writes = 2,
  Atomic = 4,
  Volatile = 8,
  /// What it reads may tell its thread that another has got somewhere.
  Acquires = 16,
  /// It only moves data, padding perhaps, so it may read what nobody wrote.
  Moves = 32,
  /// It is in a vendor's algorithm library, which races and over-reads on
  /// purpose.
  Trusted = 64,
  /// It is to the thread's own memory or to a literal, of Extent bytes.
  Private = 128,
  /// It is atomic only among the threads of its block.
  BlockScope = 1 << 8,
  /// It is volatile, and the kernel acts on what it reads from this array.
  Signals = 1 << 9,
  /// A volatile store that was decided by a read of the same address.
  Updates = 1 << 10,
  /// Such a store, of a value computed from that read.
  BuildsOnOld = 1 << 11,
  /// An atomic of the form that takes a lock.
  Locks = 1 << 12,
  /// An atomic that counts arrivals, and does not wait.
  DrawsTicket = 1 << 13,
  /// It reads part of a word, in an array whose parts the kernel also writes.
  SharesWord = 1 << 14,
};

enum FenceFlags : uint32_t {
  AcquiringFence = 1,
  ReleasingFence = 2,
  DeviceWideFence = 4,
};

/// Stands for the origin of an address that was computed from a value which the
/// checks made up, in place of a faulty read.
constexpr uintptr_t SubstitutedOrigin = 1;

/// One load, store or atomic of the source.
struct Access {
  Site Where;
  /// What the array holds, in the plural: "floats".
  const char *Elements;
  /// The size of the variable accessed, if that is known when compiling.
  uint64_t Extent;
  uint32_t ElementSize;
  uint32_t Size;
  uint32_t Alignment;
  uint32_t Flags;
  /// Given by the runtime when the access first runs; 0 until then.
  uint32_t Id;
  ValueKind Kind;
};

struct Range {
  const void *Start;
  uint64_t Size;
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
struct WarpKernel;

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
  /// The form that is tried before RunThread, or null. See WarpAbi.h.
  const WarpKernel *Warp;
  /// That of its counted copy, or null.
  const WarpKernel *CountingWarp;
  /// Gives the calling worker's addresses of Shared, then of dynamic shared
  /// memory.
  void (*LocateShared)(void **Addresses);
  const Parameter *Parameters;
  const Variable *Shared;
  /// For the time model, as Timing/Sketch.h describes it, or null.
  const void *const *Sketch;
  uint32_t ParameterCount;
  uint32_t SharedCount;
  uint32_t ArgumentBytes;
  uint32_t StaticSharedBytes;
  /// The local memory of one thread, recursion aside.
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
  /// Strings, tables and vtables, which any thread may read.
  const Range *Literals;
  uint32_t KernelCount;
  uint32_t VariableCount;
  uint32_t LiteralCount;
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
