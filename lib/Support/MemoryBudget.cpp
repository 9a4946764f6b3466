#include "Support/MemoryBudget.h"

#include <numeric>

namespace gpuport {

MemoryBudget::Share::Share(MemoryBudget &Budget, bool Alone)
    : Budget(Budget), Alone(Alone) {
  std::unique_lock Guard(Budget.Lock);
  Budget.Loners += Alone;
  Budget.Changed.wait(Guard, [&] {
    return Alone ? Budget.Running.empty() : Budget.Loners == 0;
  });
  Held = Budget.Running.insert(Budget.Running.end(), 0);
}

MemoryBudget::Share::~Share() {
  std::scoped_lock Guard(Budget.Lock);
  Budget.Running.erase(Held);
  Budget.Loners -= Alone;
  Budget.Changed.notify_all();
}

bool MemoryBudget::Share::mustYield(uint64_t Bytes, uint64_t Limit) {
  std::scoped_lock Guard(Budget.Lock);
  *Held = Bytes;
  const std::list<uint64_t> &All = Budget.Running;
  return All.size() > 1 && std::next(Held) == All.end() &&
         std::accumulate(All.begin(), All.end(), uint64_t{0}) > Limit;
}

} // namespace gpuport
