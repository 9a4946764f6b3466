#include "Runtime/Core/Observer.h"

namespace gpuport::rt {

// The runtime's state is never destroyed: the program's own destructors may
// still call it.
static std::vector<Observer *> &registry() {
  static auto *All = new std::vector<Observer *>;
  return *All;
}

void addObserver(Observer &New) { registry().push_back(&New); }

std::span<Observer *const> observers() { return registry(); }

} // namespace gpuport::rt
