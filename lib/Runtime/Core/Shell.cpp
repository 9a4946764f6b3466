#include "Runtime/Core/Shell.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Process.h"
#include "Runtime/Core/Program.h"

#include <cstdlib>

/// The shell's libraries define this. It is known before any constructor runs.
extern "C" [[gnu::weak]] const char __gpuport_profiles_on_request;

namespace gpuport::rt {
namespace {

struct ShellState {
  std::atomic<bool> IsLinkedInShell, FoundError;
};

ShellState &state() { return process().part<ShellState>(); }

} // namespace

void noteError() {
  state().FoundError = true;
  __gpuport_error_found();
}

int statusAfterErrors() {
  if (!state().IsLinkedInShell || !state().FoundError)
    return 0;
  const char *Chosen = std::getenv("GPUPORT_ERROR_EXITCODE");
  if (!Chosen)
    return 1;
  char *End = nullptr;
  long Status = std::strtol(Chosen, &End, 10);
  return End == Chosen || *End || Status < 0 || Status > 255 ? 1 : Status;
}

bool isProfileDormant() {
  return &__gpuport_profiles_on_request && !std::getenv("GPUPORT_PROFILE");
}

} // namespace gpuport::rt

void __gpuport_linked_in_shell(const char *TargetName) {
  using namespace gpuport;
  rt::state().IsLinkedInShell = true;
  if (rt::currentDevice().Model)
    return;
  abi::Module Empty = {.AbiVersion = abi::Version,
                       .Flags = std::getenv("GPUPORT_NO_CHECK")
                                    ? 0U
                                    : abi::Checked | abi::Profiled,
                       .TargetName = TargetName};
  __gpuport_register(&Empty);
}

[[gnu::noinline]] void __gpuport_error_found() { asm volatile(""); }
