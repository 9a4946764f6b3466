// The options of the commands that can also run a program on a real GPU.

#ifndef GPUPORT_TOOLS_HARDWAREFLAGS_H
#define GPUPORT_TOOLS_HARDWAREFLAGS_H

#include "Execute/Stage.h"
#include "Support/Files.h"
#include "llvm/Support/CommandLine.h"

namespace gpuport {

/// A stage for one command. Unless the user named its folder, that is removed
/// with it.
struct StageInUse {
  std::optional<TemporaryFolder> Scratch;
  std::unique_ptr<Stage> Jobs;
};

class HardwareFlags {
public:
  explicit HardwareFlags(llvm::cl::SubCommand &Owner);

  /// Fails for options that contradict each other.
  llvm::Expected<Placement> placement() const;

  /// Makes the stage that --stage names, or else one for this command alone.
  llvm::Error create(StageSettings Settings, StageInUse &Result) const;
  /// Seals \p Jobs and, unless --stage was given, runs them.
  llvm::Error dispatch(Stage &Jobs) const;
  /// What to do next with the folder of --stage.
  std::string nextSteps() const;

  llvm::cl::opt<std::string> StageFolder, CollectFolder;

private:
  llvm::StringRef CommandName;
  llvm::cl::opt<Platform> CudaOn, HipOn;
  llvm::cl::opt<std::string> NvidiaArchitecture, AmdArchitecture, Launcher;
  llvm::cl::list<std::string> Data;
};

/// Our standard input, for programs that cannot be given it as it comes. A pipe
/// may never end, so it is read only if one of \p Sources, or a header that
/// they include with \p Flags, seems to want it.
llvm::Expected<std::string>
readStandardInput(llvm::ArrayRef<std::string> Sources,
                  llvm::ArrayRef<std::string> Flags);

} // namespace gpuport

#endif
