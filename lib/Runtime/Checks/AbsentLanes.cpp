#include "Runtime/Checks/AbsentLanes.h"

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Monitor.h"

#include <algorithm>

namespace gpuport::rt {

/// A mark is a place in this list, counted from 1.
static std::vector<const abi::Site *> &shuffles() {
  struct Shuffles {
    std::vector<const abi::Site *> All;
  };
  return currentDevice().part<Shuffles>().All;
}

uint32_t markOfAbsentLane() {
  std::vector<const abi::Site *> &All = shuffles();
  size_t Place = std::ranges::find(All, currentThread().Where) - All.begin();
  if (Place == All.size())
    All.push_back(currentThread().Where);
  return Place + 1;
}

void reportAbsentLane(uint32_t Mark, const abi::Site *Use) {
  const abi::Thread &Self = currentThread();
  const abi::Site *Where = userSite(shuffles()[Mark - 1]);
  if (!countRepeat("uninitialized-read", Where))
    report({.Check = "uninitialized-read",
            .Where = Where,
            .Message = describeThread(Self.Index, Self.Group->Index) +
                       " uses a value that this shuffle took from a lane which "
                       "has exited, or takes no part in it",
            .Help =
                "keep every lane running until after the shuffles, and give "
                "the spare ones a neutral value",
            .Related = userSite(Use),
            .RelatedMessage = "the value is used here"});
}

extern "C" void __gpuport_use_shuffled(uint32_t Mark) {
  if (Mark)
    reportAbsentLane(Mark, currentThread().Where);
}

} // namespace gpuport::rt
