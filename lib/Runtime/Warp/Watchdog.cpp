#include "Runtime/Warp/Watchdog.h"

#include "Runtime/Core/Process.h"

#include <thread>

namespace gpuport::rt::warp {
namespace {

class Watchdog {
public:
  Watchdog() {
    std::thread([this] { serve(); }).detach();
  }

  void watch(Attempt *Try) {
    std::scoped_lock Guard(Lock);
    Watched = Try;
    IdleSeconds = 0;
  }

private:
  [[noreturn]] void serve() {
    constexpr unsigned Patience = 3;
    while (true) {
      std::this_thread::sleep_for(std::chrono::seconds(1));
      std::scoped_lock Guard(Lock);
      if (!Watched)
        continue;
      IdleSeconds =
          Watched->HasEndedBlock.exchange(false) ? 0 : IdleSeconds + 1;
      if (IdleSeconds < Patience)
        continue;
      std::scoped_lock Planning(Watched->Lock);
      Watched->Better.Global.Order = AtomicOrder::AtOnce;
      Watched->stop();
    }
  }

  std::mutex Lock;
  Attempt *Watched = nullptr;
  unsigned IdleSeconds = 0;
};

} // namespace

WatchdogScope::WatchdogScope(Attempt &Try) {
  process().part<Watchdog>().watch(&Try);
}

WatchdogScope::~WatchdogScope() { process().part<Watchdog>().watch(nullptr); }

} // namespace gpuport::rt::warp
