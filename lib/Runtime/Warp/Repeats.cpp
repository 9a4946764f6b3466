#include "Runtime/Warp/Repeats.h"
#include <algorithm>

namespace gpuport::rt::warp {

static std::string keyOf(const Launch &What) {
  const uint32_t Shape[] = {What.Grid.X,
                            What.Grid.Y,
                            What.Grid.Z,
                            What.Block.X,
                            What.Block.Y,
                            What.Block.Z,
                            What.DynamicSharedBytes,
                            What.Cooperative};
  std::string Key(reinterpret_cast<const char *>(Shape), sizeof Shape);
  for (abi::Parameter Own :
       std::span(What.Code->Parameters, What.Code->ParameterCount))
    Key.append(static_cast<const char *>(What.Arguments) + Own.Offset,
               Own.Size);
  return Key;
}

void Repeats::add(const Launch &What, PastLaunch Ran) {
  constexpr size_t MostKept = 8;
  // Not every write of the host is seen.
  if (std::ranges::any_of(Ran.Used, [](const Footprint &Own) {
        return (Own.Reads && Own.Writes) || Own.Memory->isHostAccessible();
      }))
    return;
  Past New = {std::move(Ran), keyOf(What)};
  New.Changes.reserve(New.Used.size());
  for (const Footprint &Own : New.Used)
    New.Changes.push_back(Own.Memory->Kinds.changes());
  std::erase_if(Launches, [&](const Past &Old) { return Old.Key == New.Key; });
  if (Launches.size() == MostKept)
    Launches.pop_front();
  Launches.push_back(std::move(New));
}

const PastLaunch *Repeats::find(const Launch &What) const {
  if (Launches.empty())
    return nullptr;
  auto Old = std::ranges::find(Launches, keyOf(What), &Past::Key);
  if (Old == Launches.end())
    return nullptr;
  for (size_t Index = 0; Index < Old->Used.size(); ++Index)
    if (const Allocation &Memory = *Old->Used[Index].Memory;
        Memory.Freed || Memory.Kinds.changes() != Old->Changes[Index])
      return nullptr;
  return &*Old;
}

} // namespace gpuport::rt::warp
