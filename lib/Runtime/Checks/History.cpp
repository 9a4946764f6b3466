#include "Runtime/Checks/History.h"

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Process.h"

#include <bit>
#include <utility>

namespace gpuport::rt {

const abi::Access *Stamp::Sites[LastId + 1];

uint32_t Stamp::enrol(abi::Access &Site) {
  struct Enrolled {
    uint32_t Count = 0;
  };
  uint32_t &Count = process().part<Enrolled>().Count;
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

AccessList *AccessHistory::makeList(Side Which, size_t Cell) {
  AccessList *List = findList(Which, Cell);
  if (!List) {
    if (!ListIds)
      ListIds.reset(static_cast<uint32_t *>(
          std::calloc(2 * ((Size >> Shift) + 1), sizeof(uint32_t))));
    if (!ListIds || ListCount == MostLists)
      return nullptr;
    Lists.resize(std::max(Lists.size(), ListCount + 1));
    size_t Key = Lists[ListCount].Key = keyOf(Which, Cell);
    ListIds[Key] = ListCount;
    List = &Lists[ListCount++].Groups;
  }
  List->clear();
  return List;
}

void AccessHistory::sortOutNewLists(
    const std::function<bool(const AccessList &)> &IsNeeded) {
  for (size_t Id = OldListCount; Id < ListCount; ++Id) {
    size_t Key = Lists[Id].Key;
    Stamp &Last = last(Side(Key % 2), Key / 2);
    if (!Last.hasMore())
      continue;
    if (IsNeeded(Lists[Id].Groups)) {
      ListIds[Key] = OldListCount;
      std::swap(Lists[OldListCount++], Lists[Id]);
    } else {
      Last = Last.alone();
    }
  }
  ListCount = OldListCount;
}

void AccessHistory::forgetLists() {
  ListCount = OldListCount = 0;
  HasLostEvidence = false;
}

void AccessHistory::splitLists(size_t Parts) {
  std::vector<KeyedList> Old = std::exchange(Lists, {});
  Old.resize(std::exchange(ListCount, 0));
  ListIds.reset();
  for (const auto &[Key, Groups] : Old)
    for (size_t Part = 0; Part < Parts; ++Part)
      if (AccessList *List = makeList(Side(Key % 2), Key / 2 * Parts + Part))
        *List = Groups;
      else
        HasLostEvidence = true;
  OldListCount = ListCount;
}

void AccessHistory::refine(size_t Boundaries, bool Exactly) {
  unsigned Needed = std::min<unsigned>(Shift, std::countr_zero(Boundaries));
  unsigned NewShift =
      Exactly ? Needed : std::min(Shift, std::max(Needed, WordShift));
  if (!Writes || NewShift < Shift) {
    // A read of part of a cell would become one of all its parts.
    if (HasLooseReads)
      Reads.reset();
    HasLooseReads = false;
    Writes = split(Writes, NewShift);
    Reads = split(Reads, NewShift);
    splitLists(size_t{1} << (std::exchange(Shift, NewShift) - NewShift));
  }
  HasLooseReads |= Needed < Shift;
}

} // namespace gpuport::rt
