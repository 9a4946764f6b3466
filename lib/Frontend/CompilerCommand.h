// The command line of nvcc, hipcc or a host compiler, as found in a Makefile or
// in compile_commands.json, reduced to what it means for the program.

#ifndef GPUPORT_FRONTEND_COMPILERCOMMAND_H
#define GPUPORT_FRONTEND_COMPILERCOMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace gpuport {

struct CompilerOption {
  /// The short one of its names, such as "-arch" for --gpu-architecture.
  llvm::StringRef Name;
  std::string Value;
  /// How many words it took: 1 or 2. It is 2 also if the value is missing.
  unsigned Words = 1;
  /// Whether hipcc lacks it, and it changes nothing that a program computes.
  bool IsNvccTuning = false;
};

/// The option that opens \p Words, if it is a known one.
std::optional<CompilerOption> matchOption(llvm::ArrayRef<std::string> Words);

/// The words that -Xcompiler and its like pass on.
std::vector<std::string> splitForwarded(llvm::StringRef Value);

struct CompilerCommand {
  /// The option that says where to stop, such as "-c". Empty to link.
  std::string Phase;
  /// Sources, objects and archives.
  std::vector<std::string> Inputs;
  std::string Output, OutputFolder;
  /// The value of -x.
  std::string Language;
  /// Such as sm_90 or gfx942.
  std::vector<std::string> Architectures;
  /// For CompileOptions::Flags.
  std::vector<std::string> CompileFlags;
  std::vector<std::string> LinkFlags;
  /// -MD, -MF and their like.
  std::vector<std::string> DependencyFlags;
  std::vector<std::string> RunArguments;
  std::string CudaPath, RocmPath;
  bool DebugInfo = false;
  bool OpenMp = false;
  bool RelocatableDeviceCode = false;
  std::vector<std::string> UnknownOptions;
};

/// \p Args lacks the compiler's name. Paths in flags are made relative to
/// \p Folder, if that is given. Option files are read.
llvm::Expected<CompilerCommand>
parseCompilerCommand(llvm::ArrayRef<std::string> Args,
                     llvm::StringRef Folder = "");

} // namespace gpuport

#endif
