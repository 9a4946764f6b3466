// device-leak: memory that is still allocated when the program ends.

#include "Runtime/Checks/Wording.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Core/Process.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Host/Status.h"

namespace gpuport::rt::host {
namespace {

/// Whether an error kept the program from freeing its memory: a failed kernel
/// makes every free fail, and a program that checks its calls gives up.
bool wasCutShort() {
  return failed(stickyError()) ||
         (process().ExitStatus != 0 && process().AnyCallFailed);
}

class LeakChecker final : public Observer {
  void programEnded() override {
    if (wasCutShort())
      return;
    for (const Allocation *Memory : liveAllocations())
      if (Memory->isAllocated())
        report({.Check = "device-leak",
                .IsError = false,
                .Where = Memory->AllocatedAt,
                .Message = nameOf(*Memory) + ", of " +
                           std::to_string(Memory->Size) +
                           " bytes, is never freed",
                .Help = "free it once it is no longer needed"});
  }
};

[[maybe_unused]] const bool Registered = atProgramStart([] {
  if (isChecked())
    addObserver(*new LeakChecker);
});

} // namespace
} // namespace gpuport::rt::host
