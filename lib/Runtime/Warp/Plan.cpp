#include "Runtime/Warp/Plan.h"

#include <algorithm>
#include <bit>
#include <optional>
#include <span>

namespace gpuport::rt::warp {

using abi::AtomicOperation;

static SpacePlan planFor(std::span<const abi::WarpSite> Sites, uint32_t Space) {
  SpacePlan Chosen;
  std::optional<std::pair<AtomicOperation, uint32_t>> Common;
  bool NeedsAnswers = false;
  for (const abi::WarpSite &Site : Sites) {
    if (!(Site.Flags & Space) || !(Site.Flags & abi::SiteWrites))
      continue;
    Chosen.Shift = std::min<unsigned>(
        Chosen.Shift, std::countr_zero(Site.Size | Site.Alignment));
    if (!(Site.Flags & abi::SiteIsAtomic))
      continue;
    std::pair Own(AtomicOperation(Site.Operand), Site.Size);
    if (Own.first == AtomicOperation::Subtract)
      Own.first = AtomicOperation::Add;
    Chosen.Commutes &= Own.first < AtomicOperation::FloatAdd &&
                       !(Site.Flags & abi::SiteReturnsOld) &&
                       Common.value_or(Own) == Own;
    Common = Own;
    NeedsAnswers |= Site.Flags & abi::SiteReturnsOld ||
                    (Space == abi::SiteMayBeGlobal &&
                     (Site.Flags & abi::SiteHasBlockScope ||
                      Own.first == AtomicOperation::Swap));
  }
  if (NeedsAnswers || (Space == abi::SiteMayBeShared && Chosen.Commutes))
    Chosen.Order = AtomicOrder::AtOnce;
  return Chosen;
}

Plan firstPlanFor(const abi::WarpKernel &Code) {
  std::span Sites(Code.Sites, Code.SiteCount);
  Plan Chosen = {planFor(Sites, abi::SiteMayBeShared),
                 planFor(Sites, abi::SiteMayBeGlobal)};
  Chosen.MustStamp.reserve(Sites.size());
  for (const abi::WarpSite &Site : Sites)
    Chosen.MustStamp.push_back(Site.Flags & abi::SiteIsAlsoWritten);
  return Chosen;
}

} // namespace gpuport::rt::warp
