#include "Runtime/Warp/AtomicLog.h"

#include <utility>

namespace gpuport::rt::warp {

static void makeAll(std::vector<Update> &Updates) {
  for (const Update &Held : Updates)
    Held.make();
  Updates.clear();
}

void OrderedAtomics::offer(uint64_t First, std::vector<Update> &Updates) {
  if (!Commute && First != Next)
    return;
  std::scoped_lock Guard(Lock);
  makeAll(Updates);
}

void OrderedAtomics::finish(uint64_t First, uint64_t End,
                            std::vector<Update> &Updates) {
  std::scoped_lock Guard(Lock);
  if (!Commute && First != Next) {
    Waiting += Updates.size();
    Finished[First] = {End, std::exchange(Updates, {})};
    return;
  }
  makeAll(Updates);
  while (auto Following = Finished.extract(End)) {
    Waiting -= Following.mapped().Updates.size();
    makeAll(Following.mapped().Updates);
    End = Following.mapped().End;
  }
  Next = End;
}

} // namespace gpuport::rt::warp
