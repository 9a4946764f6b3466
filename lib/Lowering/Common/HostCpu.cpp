#include "Lowering/Common/HostCpu.h"

#include "Support/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/X86TargetParser.h"

using namespace llvm;

namespace gpuport {

static constexpr StringRef Levels[] = {"x86-64", "x86-64-v2", "x86-64-v3",
                                       "x86-64-v4"};

static std::string chosenLevel() {
  return sys::Process::GetEnv("GPUPORT_CPU").value_or("");
}

Error checkChosenCpu() {
  std::string Level = chosenLevel();
  if (Level.empty() || is_contained(Levels, Level))
    return Error::success();
  return usageError("GPUPORT_CPU is '" + Level + "', which is none of " +
                    join(ArrayRef(Levels), ", "));
}

static std::string listFeatures() {
  std::string Level = chosenLevel();
  SmallVector<StringRef> Named = {"64bit", "sse2"};
  if (!Level.empty())
    X86::getFeaturesForCPU(Level, Named);
  StringMap<bool> Allowed;
  for (StringRef Name : Named) {
    Allowed[Name] = true;
    X86::updateImpliedFeatures(Name, /*Enabled=*/true, Allowed);
  }
  std::vector<std::string> Flags;
  for (const auto &Feature : sys::getHostCPUFeatures()) {
    bool IsUsed =
        Feature.second && (Level.empty() || Allowed.lookup(Feature.first()));
    Flags.push_back((IsUsed ? "+" : "-") + Feature.first().str());
  }
  sort(Flags);
  return join(Flags, ",");
}

void compileForHostCpu(Function &F) {
  static const std::string Features = listFeatures();
  static const StringRef Name =
      chosenLevel().empty() ? sys::getHostCPUName() : Levels[0];
  F.addFnAttr("target-cpu", Name);
  F.addFnAttr("target-features", Features);
}

} // namespace gpuport
