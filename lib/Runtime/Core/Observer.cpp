#include "Runtime/Core/Observer.h"

#include "Runtime/Core/Device.h"

namespace gpuport::rt {

void addObserver(Observer &New) { currentDevice().Observers.push_back(&New); }

std::span<Observer *const> observers() { return currentDevice().Observers; }

} // namespace gpuport::rt
