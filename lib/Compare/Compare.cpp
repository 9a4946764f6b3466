#include "Compare/Compare.h"

#include "Compare/OpenComparison.h"
#include "Compare/Spread.h"

using namespace llvm;

namespace gpuport {

std::shared_ptr<const Observation>
ComparedRun::rerun(const RunVariant &Variant) {
  if (!Run)
    return nullptr;
  if (Variant.name().empty())
    return Run(Variant);
  auto [Entry, IsNew] = Done.try_emplace(Variant.name());
  if (IsNew)
    Entry->second = Run(Variant);
  return Entry->second;
}

Comparison compareRuns(ComparedRun &Original, ComparedRun &Port,
                       const CompareOptions &Options) {
  OpenComparison Case(Original, Port, Options);
  Case.settle();
  return Case.conclude();
}

std::vector<RunVariant> standardVariants(const Observation &Original) {
  std::vector<RunVariant> All = {{}, {.Pace = record::Pace::Uneven}};
  append_range(All, otherRoundings());
  if (dependsOnOrder(Original))
    append_range(All, otherOrders());
  return All;
}

} // namespace gpuport
