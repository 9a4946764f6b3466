// Memory as a sampled block sees it. It reads the program's buffers, but keeps
// what it writes to itself, so a sample changes nothing. An address that is in
// no buffer reads as zero.

#ifndef GPUPORT_RUNTIME_TIMING_SAMPLEMEMORY_H
#define GPUPORT_RUNTIME_TIMING_SAMPLEMEMORY_H

#include "Runtime/Core/Observer.h"
#include "Runtime/Timing/Sketch.h"

#include <unordered_map>

namespace gpuport::rt::timing {

class SampleMemory {
public:
  SampleMemory(const Launch &What, const sketch::Header &Sketch);

  /// The live allocation that holds those bytes, or null.
  const Allocation *allocationAt(uint64_t Address, unsigned Bytes) {
    auto *Pointer = reinterpret_cast<const void *>(Address);
    if (!Last || !Last->contains(Pointer, Bytes))
      Last = find(Pointer, Bytes);
    return Last;
  }

  /// At most 8 bytes. \p Thread is its rank in the block.
  uint64_t read(uint64_t Address, unsigned Bytes, unsigned Thread);
  void write(uint64_t Address, unsigned Bytes, unsigned Thread, uint64_t Value);

  /// What has been read of the program's memory.
  std::vector<abi::Range> takeDataRead();
  bool hasReadData() const { return !DataRead.empty(); }
  /// Whether a read has missed all memory, so that its value was made up.
  bool hasStrayed() const { return HasStrayed; }

private:
  static const Allocation *find(const void *Address, unsigned Bytes);
  /// Null unless the address is of shared or local memory.
  char *ownMemory(uint64_t Address, unsigned Bytes, unsigned Thread);

  struct Word {
    uint64_t Value = 0, Mask = 0;
  };

  const Launch &What;
  const sketch::Header &Sketch;
  const Allocation *Last = nullptr;
  std::vector<char> Shared, Local;
  /// By the address divided by 8.
  std::unordered_map<uint64_t, Word> Written;
  std::vector<abi::Range> DataRead;
  bool HasStrayed = false;
};

} // namespace gpuport::rt::timing

#endif
