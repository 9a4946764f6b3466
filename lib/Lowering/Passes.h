// The named steps that take a GPU's module to one that the host can run. They
// run in the order of devicePasses, and each may count on those before it.

#ifndef GPUPORT_LOWERING_PASSES_H
#define GPUPORT_LOWERING_PASSES_H

#include "Lowering/Common/Optimizer.h"
#include "Lowering/Counters/LineProbes.h"
#include "Lowering/Finish/Descriptor.h"
#include "llvm/ADT/StringSet.h"

#include <optional>

namespace gpuport {

/// A module on its way through the passes, and what they hand to each other.
struct DeviceCode {
  DeviceCode(llvm::Module &M, const LoweringOptions &Options, Optimizer &Opt)
      : M(M), Options(Options), Opt(Opt), Sites(M, Options.LibraryFolders) {}

  llvm::Module &M;
  const LoweringOptions &Options;
  Optimizer &Opt;
  SiteTable Sites;
  std::vector<Kernel> Kernels;
  std::vector<Variable> Variables;
  /// The intrinsics that AMD's optimiser brought in.
  llvm::StringSet<> MustBeModelled;
  LineProbes Probes;
  std::optional<Descriptor> Description;
};

struct DevicePass {
  llvm::StringLiteral Name;
  bool (*Applies)(const LoweringOptions &Options);
  llvm::Error (*Run)(DeviceCode &Code);
};

llvm::ArrayRef<DevicePass> devicePasses();

/// Runs those of \p Passes that apply, up to the first that fails.
llvm::Error runPasses(DeviceCode &Code, llvm::ArrayRef<DevicePass> Passes);

} // namespace gpuport

#endif
