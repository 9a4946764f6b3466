// Running the rewrites that Rewrites.def lists, and what several of them share.

#ifndef GPUPORT_TRANSLATE_REWRITES_REWRITES_H
#define GPUPORT_TRANSLATE_REWRITES_REWRITES_H

#include "Translate/Tokens.h"

namespace gpuport {

class FilePort;
class AstUnit;

void runAstRewrites(AstUnit &U);
void runTokenRewrites(FilePort &F);

#define AST_REWRITE(NAME, FUNCTION) void FUNCTION(AstUnit &U);
#define TOKEN_REWRITE(NAME, FUNCTION) void FUNCTION(FilePort &F);
#include "Translate/Rewrites/Rewrites.def"

/// The only rewrite of a file that is HIP already.
void portLeftovers(FilePort &F);

/// The rewrite that inserts the support code.
inline constexpr llvm::StringLiteral SupportRewrite = "support-code";

/// Whether \p Rewrite only gives things their HIP names.
bool isRenaming(llvm::StringRef Rewrite);
/// Whether \p CudaName is one of the few that simple programs are made of.
bool isEverydayName(llvm::StringRef CudaName);
llvm::ArrayRef<llvm::StringLiteral> versionMacros();
/// Whether the value of __CUDA_ARCH__ matters, beyond which side is compiled.
bool readsArchitecture(const Tokens &Code);
/// Whether the word at \p Index is used as the name of a library's namespace.
bool namesNamespace(const FilePort &F, int Index);
/// The #define of the guard around the whole file, or null.
const DirectiveLine *includeGuard(const Tokens &Code);
/// What the include of \p Name becomes: see ApiName::Hip. Nothing if it is not
/// a header of NVIDIA's.
std::optional<std::string> portedHeader(llvm::StringRef Name);
/// As portedHeader(), for the headers of libcu++.
std::optional<std::string> portedLibcudacxxHeader(llvm::StringRef Name);
/// What to do about a CUDA name or header that has no port.
llvm::StringRef adviceFor(llvm::StringRef Name);

} // namespace gpuport

#endif
