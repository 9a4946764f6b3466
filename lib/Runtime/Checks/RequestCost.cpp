#include "Runtime/Checks/RequestCost.h"

#include <algorithm>
#include <array>
#include <vector>

namespace gpuport::rt {
namespace {

constexpr unsigned SectorBytes = 32;
constexpr unsigned Banks = 32, BankBytes = 4;

/// The different units of \p UnitBytes that the lanes touch.
std::span<const uintptr_t> unitsTouched(std::span<const LaneAccess> Lanes,
                                        unsigned Bytes, unsigned UnitBytes) {
  static thread_local auto &Units = *new std::vector<uintptr_t>;
  Units.clear();
  for (const LaneAccess &Access : Lanes)
    for (uintptr_t Unit = Access.Address / UnitBytes;
         Unit <= (Access.Address + Bytes - 1) / UnitBytes; ++Unit)
      Units.push_back(Unit);
  std::ranges::sort(Units);
  return {Units.begin(), std::ranges::unique(Units).begin()};
}

/// Whether every lane wants the same as the one whose number differs by \p Bit.
bool pairsAgree(std::span<const LaneAccess> Lanes, unsigned Bit) {
  return std::ranges::all_of(Lanes, [&](const LaneAccess &Access) {
    auto Partner =
        std::ranges::find(Lanes, Access.Lane ^ Bit, &LaneAccess::Lane);
    return Partner == Lanes.end() || Partner->Address == Access.Address;
  });
}

} // namespace

unsigned countSectors(std::span<const LaneAccess> Lanes, unsigned Bytes) {
  return unitsTouched(Lanes, Bytes, SectorBytes).size();
}

unsigned countBankConflicts(std::span<const LaneAccess> Lanes, unsigned Bytes) {
  // A turn moves one row of banks, so wide accesses are served a part of the
  // warp at a time; twice as many lanes if they come in equal pairs.
  unsigned Served = Banks * BankBytes / std::max(Bytes, BankBytes);
  if (Bytes > BankBytes && (pairsAgree(Lanes, 1) || pairsAgree(Lanes, 2)))
    Served *= 2;
  unsigned Conflicts = 0;
  while (!Lanes.empty()) {
    size_t Count = std::ranges::count_if(Lanes, [&](const LaneAccess &Access) {
      return Access.Lane / Served == Lanes.front().Lane / Served;
    });
    std::array<unsigned, Banks> Words = {};
    for (uintptr_t Word : unitsTouched(Lanes.first(Count), Bytes, BankBytes))
      ++Words[Word % Banks];
    Conflicts += std::ranges::max(Words) - 1;
    Lanes = Lanes.subspan(Count);
  }
  return Conflicts;
}

} // namespace gpuport::rt
