#include "Runtime/Core/Program.h"

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Observer.h"

#include <cstdlib>
#include <map>

thread_local constinit const gpuport::abi::Site *__gpuport_host_site = nullptr;

namespace gpuport::rt {
namespace {

const Target *Gpu = nullptr;
uint32_t Mode = 0;
int ExitStatus = 0;

/// From the end of each literal to its start.
std::map<uintptr_t, uintptr_t> &literals() {
  static auto *All = new std::map<uintptr_t, uintptr_t>;
  return *All;
}

std::vector<void (*)()> &starters() {
  static std::vector<void (*)()> All;
  return All;
}

MemoryKind kindOf(abi::Space Where) {
  switch (Where) {
  case abi::Space::Constant:
    return MemoryKind::ConstantVariable;
  case abi::Space::Managed:
    return MemoryKind::ManagedVariable;
  default:
    return MemoryKind::DeviceVariable;
  }
}

void endProgram(int Status, void *) {
  std::scoped_lock Lock(runtimeLock());
  ExitStatus = Status;
  for (Observer *Watcher : observers())
    Watcher->programEnded();
  writeRepeatCounts();
}

void registerModule(const abi::Module &Module) {
  if (Module.AbiVersion != abi::Version)
    stopUnsupported("an object file built by another version of gpuport");
  const Target *Wanted = findTarget(Module.TargetName);
  if (!Gpu) {
    Gpu = Wanted;
    Mode = Module.Flags;
    // Registered first, so it runs after the program's own destructors.
    on_exit(endProgram, nullptr);
    for (auto *Start : starters())
      Start();
  } else if (Wanted != Gpu || Module.Flags != Mode) {
    stopUnsupported("object files built for different targets, or some with "
                    "checks and some without");
  }
  for (const abi::Variable &V :
       std::span(Module.Variables, Module.VariableCount))
    adopt(V.Address, V.Size, kindOf(V.Where), &V.Declaration);
  for (const abi::Range &R : std::span(Module.Literals, Module.LiteralCount))
    literals().emplace(uintptr_t(R.Start) + R.Size, uintptr_t(R.Start));
}

} // namespace

bool atProgramStart(void (*Start)()) {
  starters().push_back(Start);
  return true;
}

const Target &gpu() { return Gpu ? *Gpu : defaultTarget(Language::Cuda); }

bool isChecked() { return Mode & abi::Checked; }

bool isProfiled() { return Mode & abi::Profiled; }

int exitStatus() { return ExitStatus; }

bool isLiteral(const void *Address) {
  auto Next = literals().upper_bound(uintptr_t(Address));
  return Next != literals().end() && Next->second <= uintptr_t(Address);
}

std::recursive_mutex &runtimeLock() {
  static auto *Lock = new std::recursive_mutex;
  return *Lock;
}

const abi::Site *hostSite() { return __gpuport_host_site; }

} // namespace gpuport::rt

void __gpuport_register(const gpuport::abi::Module *Module) {
  gpuport::rt::registerModule(*Module);
}
