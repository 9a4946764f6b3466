// For a run under GPUPORT_WORK_LIMIT: stops it at that many steps, and journals
// the steps taken and a digest of each copy between host and device, which show
// where its results were computed.

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Monitor.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Core/Process.h"
#include "Runtime/Core/Program.h"

#include <cstdlib>
#include <cstring>
#include <set>

extern "C" {
constinit int64_t __gpuport_work_left = INT64_MAX;
[[noreturn]] void __gpuport_out_of_work(const gpuport::abi::Site *Where);
}

namespace gpuport::rt {
namespace {

class WorkObserver final : public Observer {
public:
  int64_t Budget = INT64_MAX;

private:
  void launchBegan(const Launch &What) override {
    // What the runtime does for a launch, in a loop's turns.
    constexpr int64_t LaunchSteps = 200;
    __gpuport_work_left -= LaunchSteps;
  }

  void transferred(const Transfer &What) override {
    constexpr size_t BytesPerStep = 64, MostDigests = 4096;
    __gpuport_work_left -= What.Bytes / BytesPerStep;
    if (!What.From || !What.To || Seen.size() == MostDigests)
      return;
    bool IsUpload = isOnDevice(What.To);
    std::string_view Bytes(static_cast<const char *>(What.To), What.Bytes);
    // A buffer of zeros is as likely to be a start as a result.
    if (IsUpload == isOnDevice(What.From) ||
        Bytes.find_first_not_of('\0') == std::string_view::npos)
      return;
    std::string Digest = std::to_string(std::hash<std::string_view>()(Bytes));
    if (Seen.emplace(IsUpload, Digest).second)
      writeJournal(IsUpload ? "upload" : "download",
                   JsonObject().add("digest", Digest).addSite(What.Op.Where));
  }

  void programEnded() override {
    writeJournal("work",
                 JsonObject().add("steps", Budget - __gpuport_work_left));
  }

  static bool isOnDevice(const void *Address) {
    const Allocation *Memory = findAllocation(Address);
    return Memory && !Memory->isHostAccessible();
  }

  std::set<std::pair<bool, std::string>> Seen;
};

[[maybe_unused]] const bool Registered = atProgramStart([] {
  if (const char *Limit = std::getenv("GPUPORT_WORK_LIMIT")) {
    auto &Work = process().part<WorkObserver>();
    __gpuport_work_left = Work.Budget = std::strtoll(Limit, nullptr, 10);
    addObserver(Work);
  }
});

} // namespace
} // namespace gpuport::rt

void __gpuport_out_of_work(const gpuport::abi::Site *Where) {
  using namespace gpuport::rt;
  // The checked run that follows gets here too, with its findings.
  if (isRehearsing())
    failThread(KernelStatus::Trapped);
  abandonKernel();
  report({.Check = "work-limit",
          .Where = userSite(Where),
          .Message = "the program used up its budget of " +
                     std::to_string(process().part<WorkObserver>().Budget) +
                     " steps here",
          .Help = "look for a loop that never ends, or does far too much"});
  stopProgram(1);
}
