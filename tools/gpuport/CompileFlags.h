// The options of every command that hands the user's code to Clang.

#ifndef GPUPORT_TOOLS_COMPILEFLAGS_H
#define GPUPORT_TOOLS_COMPILEFLAGS_H

#include "Frontend/Compile.h"
#include "llvm/Support/CommandLine.h"

namespace gpuport {

class CompileFlags {
public:
  explicit CompileFlags(llvm::cl::SubCommand &Owner);

  CompileOptions options() const;

private:
  enum StreamKind { Legacy, PerThread };

  llvm::cl::list<std::string> Includes, Defines;
  llvm::cl::opt<std::string> Standard, CudaPath, RocmPath;
  llvm::cl::opt<StreamKind> DefaultStream;
};

/// The target that --target names, or null if \p Name is empty.
llvm::Expected<const Target *> parseTarget(llvm::StringRef Name);

} // namespace gpuport

#endif
