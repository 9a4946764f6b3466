#include "Translate/Rewrites/Rewrites.h"

#include "Translate/AstUnit.h"
#include "Translate/FilePort.h"

using namespace llvm;

namespace gpuport {
namespace {

template <typename Subject> struct Rewrite {
  StringLiteral Name;
  void (*Run)(Subject &);
};

constexpr Rewrite<AstUnit> AstRewrites[] = {
    {"user-names", noteUserNames},
    {"inline-ptx", noteAssembly},
    {"stringized-names", noteStringizedNames},
    {"dialect", portSharedObjects},
    {"atomics", portAtomics},
    {"name-collision", portCollidingOverloads},
    {"device-pointers", portDevicePointers},
    {"index-conversions", portIndexConversions},
    {"last-error", portLastError},
    {"names", portManagedHints},
    {"math", portMath},
    {"narrowing", portNarrowing},
    {"vector-initializers", portVectorInitializers},
    {"vector-operators", portVectorOperators},
    {"warps", portWarpSizeProperty},
    {"hardware-limits", reportHardwareLimits},
};

constexpr Rewrite<FilePort> TokenRewrites[] = {
    // These claim the tokens that need more than their name from the map.
    {"name-collision", portCollisions},
    {"token-pasting", portPastes},
    {"architecture-tests", portArchitectureTests},
    {"version-tests", portVersionTests},
    {"case-labels", portCaseLabels},
    {"dialect", portDialect},
    {"launch-bounds", portLaunchBounds},
    {"warps", portWarps},
    {"cooperative-groups", portCooperativeGroups},
    {"template-libraries", portTemplateLibraries},
    {"textures", portTextures},
    {"result-types", portResultTypes},
    {"call-arguments", portCalls},
    {"stringized-names", portStringizedNames},
    // These take the rest.
    {"names", portNames},
    {"comments", portComments},
    {"launches", portLaunches},
    // These work with code that is already ported.
    {"inline-ptx", portInlinePtx},
    {"includes", portIncludes},
    {"includes", writeOpening},
};

template <typename Subject>
void run(ArrayRef<Rewrite<Subject>> Rewrites, Subject &On) {
  for (const Rewrite<Subject> &Each : Rewrites) {
    On.Rewrite = Each.Name;
    Each.Run(On);
  }
}

} // namespace

void runAstRewrites(AstUnit &U) { run<AstUnit>(AstRewrites, U); }

void runTokenRewrites(FilePort &F) {
  if (F.Notes.IsHip)
    run<FilePort>({{"names", portLeftovers}}, F);
  else
    run<FilePort>(TokenRewrites, F);
}

bool isRenaming(StringRef Rewrite) {
  return is_contained<StringRef>({"names", "comments", "includes", "launches"},
                                 Rewrite);
}

} // namespace gpuport
