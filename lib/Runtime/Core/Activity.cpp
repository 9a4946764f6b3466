#include "Runtime/Core/Activity.h"

#include "Runtime/ActivityAbi.h"
#include "Runtime/Core/Process.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>
#include <unordered_map>

namespace gpuport::rt {
namespace {

/// Null if nobody is watching.
abi::Activity *mapActivity() {
  const char *Path = std::getenv(abi::ActivityVariable);
  int File = Path ? open(Path, O_RDWR | O_CLOEXEC) : -1;
  if (File < 0)
    return nullptr;
  void *Mapped = mmap(nullptr, sizeof(abi::Activity), PROT_READ | PROT_WRITE,
                      MAP_SHARED, File, 0);
  close(File);
  return Mapped == MAP_FAILED ? nullptr : static_cast<abi::Activity *>(Mapped);
}

struct ActivityBoard {
  /// From 1.
  uint32_t numberOf(const char *Name, bool IsKernel) {
    constexpr size_t Last = abi::Activity::MostTasks;
    auto [Found, IsNew] =
        Numbers.try_emplace(Name, std::min(Numbers.size() + 1, Last));
    if (IsNew) {
      abi::Task &New = Shown->Tasks[Found->second - 1];
      bool HasRoom = Found->second < Last;
      std::snprintf(New.Name, sizeof New.Name, "%s",
                    HasRoom ? Name : "other kernels");
      New.IsKernel = IsKernel && HasRoom;
    }
    return Found->second;
  }

  abi::Activity *const Shown = mapActivity();
  std::unordered_map<std::string_view, uint32_t> Numbers;
};

ActivityBoard &board() { return process().part<ActivityBoard>(); }

} // namespace

ActivityScope::ActivityScope(const char *Kernel, uint64_t Blocks,
                             uint32_t Passes) {
  abi::Activity *Shown = board().Shown;
  if (!Shown)
    return;
  uint32_t Number = board().numberOf(Kernel, Blocks != 0);
  ++Shown->Tasks[Number - 1].Runs;
  Shown->Passes = Passes;
  Shown->Blocks = Blocks;
  Shown->BlocksDone = 0;
  std::atomic_ref(Shown->Running).store(Number, std::memory_order_release);
}

ActivityScope::~ActivityScope() {
  if (abi::Activity *Shown = board().Shown)
    std::atomic_ref(Shown->Running).store(0, std::memory_order_release);
}

void countFinishedBlocks(uint64_t Count) {
  if (abi::Activity *Shown = board().Shown)
    std::atomic_ref(Shown->BlocksDone)
        .fetch_add(Count, std::memory_order_relaxed);
}

void recountFinishedBlocks(uint64_t Kept) {
  if (abi::Activity *Shown = board().Shown)
    Shown->BlocksDone = Kept;
}

} // namespace gpuport::rt
