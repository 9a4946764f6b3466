// One side of a comparison: its sources, built once and run as often as needed.

#ifndef GPUPORT_VERIFY_CONTENDER_H
#define GPUPORT_VERIFY_CONTENDER_H

#include "Support/Files.h"
#include "Verify/Observe.h"
#include "Verify/Verify.h"

namespace gpuport {

class Contender {
public:
  /// Reads the sources of \p Gpu's language.
  static llvm::Expected<Contender> read(const ProgramPair &Pair,
                                        const VerifyOptions &Options,
                                        const Target &Gpu);

  /// Replaces CUDA sources by their port, if no HIP side was given.
  llvm::Error translateIfNeeded();
  /// Builds the program and, if Built says that this worked, runs it.
  llvm::Expected<std::optional<Observation>> buildAndRun();
  /// Runs it on the virtual GPU, in a private folder, and records the run.
  llvm::Expected<Observation> run(RunVariant Variant);

  bool isVirtual() const;
  const Target &gpu() const { return *Build.Compile.Gpu; }

  std::vector<SourceFile> Sources;
  BuildOptions Build;
  BuildResult Built;
  /// What the translator left to port by hand.
  std::vector<Finding> Unported;

private:
  Contender(const ProgramPair &Pair, const VerifyOptions &Options,
            TemporaryFolder Folder)
      : Pair(Pair), Options(Options), Folder(std::move(Folder)) {}

  llvm::Expected<std::optional<Observation>> collect();
  std::vector<std::string> sourcePaths() const;

  const ProgramPair &Pair;
  const VerifyOptions &Options;
  TemporaryFolder Folder;
  unsigned Runs = 0;
};

} // namespace gpuport

#endif
