#include "Runtime/Checks/History.h"

#include "Runtime/Core/Journal.h"

#include <bit>

namespace gpuport::rt {

const abi::Access *Stamp::Sites[LastId + 1];

uint32_t Stamp::enrol(abi::Access &Site) {
  static uint32_t Count = 0;
  if (Count == LastId)
    stopUnsupported("checking more than 65,535 accesses of the source",
                    &Site.Where);
  Sites[++Count] = &Site;
  return Site.Id = Count;
}

AccessHistory &startHistory(Allocation &Memory) {
  Memory.History = std::make_shared<AccessHistory>(Memory.Size);
  return *Memory.History;
}

AccessHistory::Stamps AccessHistory::split(const Stamps &Old,
                                           unsigned NewShift) const {
  size_t OldCount = (Size >> Shift) + 1,
         Parts = size_t{1} << (Shift - NewShift);
  Stamps New(
      static_cast<Stamp *>(std::calloc(OldCount * Parts, sizeof(Stamp))));
  if (!New)
    stopUnsupported("checking so large an allocation on this machine");
  for (size_t Cell = 0; Old && Cell < OldCount; ++Cell)
    if (Old[Cell])
      std::fill_n(&New[Cell * Parts], Parts, Old[Cell]);
  return New;
}

void AccessHistory::refine(size_t Boundaries, bool IsWrite) {
  unsigned Needed = std::min<unsigned>(Shift, std::countr_zero(Boundaries));
  unsigned NewShift =
      IsWrite ? Needed : std::min(Shift, std::max(Needed, WordShift));
  if (!Writes || NewShift < Shift) {
    // A read of part of a cell would become one of all its parts.
    if (HasLooseReads)
      Reads.reset();
    HasLooseReads = false;
    Writes = split(Writes, NewShift);
    Reads = split(Reads, NewShift);
    Shift = NewShift;
  }
  HasLooseReads |= Needed < Shift;
}

} // namespace gpuport::rt
