// Every rewrite, each in a file of its own that says what it is for.
//
// Those that take an AstUnit decide by types, and run after each parse. Those
// that take a FilePort run once a file, over all its tokens, and leave alone
// what an earlier rewrite has changed or kept. Rewrites.cpp holds the order.

#ifndef GPUPORT_TRANSLATE_REWRITES_REWRITES_H
#define GPUPORT_TRANSLATE_REWRITES_REWRITES_H

#include "Translate/Tokens.h"

namespace gpuport {

class FilePort;
class AstUnit;

void runAstRewrites(AstUnit &U);
void runTokenRewrites(FilePort &F);

void noteUserNames(AstUnit &U);
void noteAssembly(AstUnit &U);
void noteStringizedNames(AstUnit &U);
void portAtomics(AstUnit &U);
void portCollidingOverloads(AstUnit &U);
void portDevicePointers(AstUnit &U);
void portIndexConversions(AstUnit &U);
void portLastError(AstUnit &U);
void portManagedHints(AstUnit &U);
void portMath(AstUnit &U);
void portNarrowing(AstUnit &U);
void portSharedObjects(AstUnit &U);
void portVectorInitializers(AstUnit &U);
void portVectorOperators(AstUnit &U);
void portWarpSizeProperty(AstUnit &U);
void reportHardwareLimits(AstUnit &U);

void portArchitectureTests(FilePort &F);
void portCalls(FilePort &F);
void portCaseLabels(FilePort &F);
void portCollisions(FilePort &F);
void portComments(FilePort &F);
void portCooperativeGroups(FilePort &F);
void portDialect(FilePort &F);
void portIncludes(FilePort &F);
void portInlinePtx(FilePort &F);
void portLaunchBounds(FilePort &F);
void portLaunches(FilePort &F);
void portLeftovers(FilePort &F);
void portNames(FilePort &F);
void portPastes(FilePort &F);
void portResultTypes(FilePort &F);
void portStringizedNames(FilePort &F);
void portTemplateLibraries(FilePort &F);
void portTextures(FilePort &F);
void portVersionTests(FilePort &F);
void portWarps(FilePort &F);
void writeOpening(FilePort &F);

/// The rewrite that inserts the support code.
inline constexpr llvm::StringLiteral SupportRewrite = "support-code";

/// Whether \p Rewrite only gives things their HIP names.
bool isRenaming(llvm::StringRef Rewrite);
/// Whether \p CudaName is one of the few that simple programs are made of.
bool isEverydayName(llvm::StringRef CudaName);
llvm::ArrayRef<llvm::StringLiteral> versionMacros();
/// The #define of the guard around the whole file, or null.
const DirectiveLine *includeGuard(const Tokens &Code);
/// What the include of \p Name becomes: see ApiName::Hip. Nothing if it is not
/// a header of NVIDIA's.
std::optional<std::string> portedHeader(llvm::StringRef Name);
/// What to do about a CUDA name or header that has no port.
llvm::StringRef adviceFor(llvm::StringRef Name);

} // namespace gpuport

#endif
