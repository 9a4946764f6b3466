#include "Runtime/Host/RefusedLaunches.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Timing/Prediction.h"

#include <algorithm>
#include <vector>

namespace gpuport::rt::host {
namespace {

struct Refusals final : Observer {
  void errorWorded(const char *, const char *) override { Unseen.clear(); }
  void programEnded() override {
    for (const Finding &F : Unseen)
      report(F);
  }

  std::vector<Finding> Unseen;
};

/// Null without checks.
Refusals *refusals() { return currentDevice().findPart<Refusals>(); }

[[maybe_unused]] const bool Registered = atProgramStart([] {
  if (isChecked())
    addObserver(currentDevice().part<Refusals>());
});

std::string inBrackets(abi::Dim3 Size) {
  return '(' + std::to_string(Size.X) + ',' + std::to_string(Size.Y) + ',' +
         std::to_string(Size.Z) + ')';
}

} // namespace

void noteRefusedLaunch(const abi::Kernel &Code, const LaunchShape &Shape) {
  Refusals *Watcher = refusals();
  if (!Watcher ||
      std::ranges::count(Watcher->Unseen, hostSite(), &Finding::Where))
    return;
  Watcher->Unseen.push_back(
      {.Check = "launch-config",
       .IsError = false,
       .Where = hostSite(),
       .Message = std::string(Code.Name) +
                  " never ran: the GPU refused a grid of " +
                  inBrackets(Shape.Grid) + " with blocks of " +
                  inBrackets(Shape.Block) + " and " +
                  std::to_string(Shape.SharedBytes) +
                  " bytes of dynamic shared memory",
       .Help = "no size may be 0, and a block has at most " +
               std::to_string(gpu().MaxThreadsPerBlock) +
               " threads; ask for the last error after each launch"});
  if (unsigned Registers = timing::registersOf(Code);
      Shape.Block.volume() <= gpu().MaxThreadsPerBlock &&
      timing::lacksRegisters(Code, Shape.Block.volume()))
    Watcher->Unseen.back().Help =
        "each of its threads takes " + std::to_string(Registers) +
        " registers, so a block can have at most " +
        std::to_string(mostThreadsWith(gpu(), Registers)) +
        " threads; use smaller blocks, or give it __launch_bounds__";
}

void noteErrorSeen() {
  if (Refusals *Watcher = refusals())
    Watcher->Unseen.clear();
}

} // namespace gpuport::rt::host
