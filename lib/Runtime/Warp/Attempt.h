// One try at running a launch on the warp engine: what its workers share.

#ifndef GPUPORT_RUNTIME_WARP_ATTEMPT_H
#define GPUPORT_RUNTIME_WARP_ATTEMPT_H

#include "Runtime/Core/Footprint.h"
#include "Runtime/Core/Monitor.h"
#include "Runtime/Warp/Arena.h"
#include "Runtime/Warp/AtomicLog.h"
#include "Runtime/Warp/Plan.h"

#include <deque>
#include <mutex>

/// Warp code tests it in its loops.
extern "C" std::atomic<bool> __gpuport_warp_stop;

namespace gpuport::rt::warp {

/// What one worker has done to a page of global memory.
struct alignas(64) Page {
  /// In Kind, says that CellKinds has them.
  static constexpr auto SeveralKinds = abi::ValueKind(0xff);

  size_t Index;
  LineUse *Lines;
  /// For each line, its place among the worker's stamped lines, if it has one.
  uint32_t *Places;
  abi::ValueKind *CellKinds;
  /// What the written cells were stored as.
  abi::ValueKind Kind;
};

/// The constant, and its size, that threads may store together.
using Agreement = std::pair<uint64_t, uint32_t>;

/// An allocation that the launch touches.
struct Buffer {
  explicit Buffer(Allocation &Memory);

  /// Keeps the page's first contents, before any worker writes to it.
  void save(size_t Index, Arena &Room);

  Allocation &Memory;
  const bool IsWhollyWritten;
  /// Whether the check of streams needs to know which parts are read.
  const bool NeedsFootprint;

  // Attempt::Lock guards these.
  bool IsRead = false, IsWritten = false;
  bool HasAtomics = false, HasDeferredAtomics = false;
  /// The sites that read it without stamps.
  std::vector<unsigned> UnstampedSites;
  std::optional<Agreement> Agreed;
  ZeroedArray<std::atomic<const char *>> Saved;

  /// What all the workers have done, once they are merged.
  std::vector<Page *> Pages;
};

class Attempt {
public:
  Attempt(const Launch &What, const abi::WarpKernel &Code, const Plan &Chosen,
          std::span<const abi::Gang> Gangs);

  /// The caller holds Lock.
  Buffer &bufferOf(Allocation &Memory);

  /// Whether it is of no use. If Better differs from Chosen, another may be.
  bool hasStopped() const {
    return __gpuport_warp_stop.load(std::memory_order_relaxed);
  }
  void stop() { __gpuport_warp_stop = true; }

  /// Puts back all the memory that it has written.
  void undo();

  const Launch &What;
  const abi::WarpKernel &Code;
  const Plan &Chosen;
  const std::span<const abi::Gang> Gangs;
  /// Null unless the code is that of a counted copy.
  const Rehearser *Counting = nullptr;
  OrderedAtomics GlobalAtomics;
  /// Since the watchdog last looked.
  std::atomic<bool> HasEndedBlock = false;

  std::mutex Lock;
  Plan Better;
  std::deque<Buffer> Buffers;
};

} // namespace gpuport::rt::warp

#endif
