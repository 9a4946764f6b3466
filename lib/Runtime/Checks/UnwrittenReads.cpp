#include "Runtime/Checks/UnwrittenReads.h"

#include "Runtime/Checks/MemoryFaults.h"
#include "Runtime/Core/Journal.h"

namespace gpuport::rt {

void UnwrittenReads::add(const Allocation &Memory, const char *Address,
                         abi::Access &Site) {
  constexpr size_t MostHeld = size_t{1} << 16;
  if (countRepeat("uninitialized-read", userSite(&Site.Where)))
    return;
  Places.emplace(Address, Held.size());
  Held.push_back(
      {&Memory, Address, Stamp(Order.now(), currentThread().Rank, Site)});
  if (Held.size() == MostHeld)
    reportAll();
}

void UnwrittenReads::dropRacing(const Allocation &Memory, const char *Address,
                                size_t Bytes, uint32_t Flags) {
  bool IsShared = Memory.Kind == MemoryKind::Shared;
  for (auto At = Places.lower_bound(Address);
       At != Places.end() && At->first < Address + Bytes; ++At)
    if (Read &Early = Held[At->second];
        Early.Memory == &Memory && !Races.precedes(Early.When, IsShared) &&
        raceBetween(Early.When, Flags, IsShared, Order) != Race::None)
      Early.Memory = nullptr;
}

void UnwrittenReads::reportAll() {
  for (const Read &Left : Held)
    if (Left.Memory &&
        !countRepeat("uninitialized-read", userSite(&Left.When.site().Where)))
      reportUninitialized(*Left.Memory, Left.Address, Left.When.site(),
                          Order.describeThreadOf(Left.When));
  Held.clear();
  Places.clear();
}

void reportUnwritten(const UnwrittenUse &Reads) {
  reportUninitialized(*Reads.Memory, Reads.Address, *Reads.Site,
                      describeThread(Reads.Thread, Reads.Block));
  countRepeat("uninitialized-read", userSite(&Reads.Site->Where),
              /*IsError=*/true, Reads.Count - 1);
}

} // namespace gpuport::rt
