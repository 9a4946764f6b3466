// The data that a kernel's warp code and the runtime's warp engine share.
// Lowering emits these structures field by field: change both together, and
// abi::Version.
//
// Warp code runs a gang of threads at once, one in each lane of a vector. A
// gang is a whole warp if the kernel has collectives, and otherwise a part of
// one row of the block.

#ifndef GPUPORT_RUNTIME_WARPABI_H
#define GPUPORT_RUNTIME_WARPABI_H

#include "Runtime/Abi.h"

namespace gpuport::abi {

constexpr unsigned WidestGang = 64;

struct Gang {
  /// Those of its first thread.
  Dim3 Index;
  uint32_t Rank;
  /// A bit for each lane that has a thread.
  uint64_t Lanes;
  /// Whether its threads differ in threadIdx.x alone.
  uint32_t IsOneRow;
  /// Each axis of each lane's threadIdx.
  uint32_t Indices[3][WidestGang];
};

enum WarpSiteFlags : uint32_t {
  SiteReads = 1,
  SiteWrites = 2,
  SiteIsAtomic = 4,
  /// An atomic that is atomic only within its block.
  SiteHasBlockScope = 8,
  /// An atomic whose result is used.
  SiteReturnsOld = 16,
  /// Every thread stores WarpSite::Operand.
  SiteStoresConstant = 32,
  /// A read through a pointer that the kernel also writes through.
  SiteIsAlsoWritten = 64,
  SiteMayBeShared = 128,
  SiteMayBeGlobal = 256,
  /// These two are only counted, and so is an access that may be in neither.
  /// Warp code keeps in Route::Start how often the block passed the barrier or
  /// the lanes agreed on the branch, and in Route::Size how many lanes did.
  SiteIsBarrier = 512,
  SiteIsBranch = 1024,
  /// Only the first block counts it, since all would count the same.
  SiteStandsForAllBlocks = 2048,
};

enum class AtomicOperation : uint32_t {
  Add,
  Subtract,
  And,
  Or,
  Xor,
  SignedMin,
  SignedMax,
  UnsignedMin,
  UnsignedMax,
  // The order of the rest can change what they leave.
  FloatAdd,
  Exchange,
  Swap,
  Increment,
  Decrement,
};

/// One load, store or atomic of warp code.
struct WarpSite {
  /// The constant that it stores, its AtomicOperation, or the Site that it
  /// counts for. For a load, it is 0, or the Access by which the engine may
  /// report that it reads unwritten memory.
  uint64_t Operand;
  uint32_t Size, Alignment, Flags;
  /// How many bytes the test of its route must vouch for.
  uint32_t Span;
  ValueKind Kind;
};

/// Where a site may read without asking the runtime. Each worker has one for
/// each site, RouteBytes apart. An address passes if its distance from Start,
/// rotated right by the site's alignment, is below Limit.
struct Route {
  uint64_t Start = 0, Size = 0, Limit = 0;
};

constexpr unsigned RouteBytes = 192;

enum WarpKernelFlags : uint32_t {
  /// Each gang must be one warp.
  NeedsWholeWarps = 1,
  /// The code is right only for gangs that lie in one row.
  NeedsOneRow = 2,
  HasBarriers = 4,
};

struct WarpKernel {
  /// Runs a gang from barrier \p From, or from the start if that is 0. Returns
  /// the barrier that it has reached, or 0 at the end. The gang keeps
  /// FrameBytes of \p Frame in between.
  uint32_t (*RunGang)(const void *Arguments, const Block *Group,
                      const Gang *Self, Route *Routes, void *Frame,
                      uint32_t From);
  const WarpSite *Sites;
  uint32_t SiteCount;
  uint32_t Width;
  uint32_t FrameBytes;
  uint32_t Flags;
};

enum class Collective : uint32_t {
  // These name their lanes by a mask.
  SyncWarp,
  Shuffle,
  Ballot,
  MatchAny,
  MatchAll,
  Reduce,
  // These take whoever has converged.
  Converge,
  WaveBarrier,
  ConvergedBallot,
  WaveGather,
  WaveShuffle,
  WaveScatter,
  WaveFirst,
};

/// The lanes' arguments of a collective. A value has its low half in [0] and
/// its high half in [1], where the collective takes 64 bits.
struct alignas(64) MeetingData {
  uint32_t Members[WidestGang];
  uint32_t Operands[WidestGang];
  uint32_t Values[2][WidestGang];
  /// These start as what a lane gets if its source is absent.
  uint32_t Results[2][WidestGang];
};

/// The lanes' arguments of an access whose addresses have no simple form.
struct alignas(64) AccessData {
  uint64_t Addresses[WidestGang];
  uint64_t Origins[WidestGang];
  /// What is stored or loaded: packed by its size, or widened for an atomic.
  uint64_t Values[WidestGang];
  /// What a swap expects, or where a copy reads.
  uint64_t Others[WidestGang];
};

/// Stands for the origin where each lane has its own, in AccessData::Origins.
constexpr uint64_t OriginsDiffer = ~uint64_t{0};

} // namespace gpuport::abi

#endif
