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
#define AST_REWRITE(NAME, FUNCTION) {NAME, FUNCTION},
#define TOKEN_REWRITE(NAME, FUNCTION)
#include "Translate/Rewrites/Rewrites.def"
};

constexpr Rewrite<FilePort> TokenRewrites[] = {
#define AST_REWRITE(NAME, FUNCTION)
#define TOKEN_REWRITE(NAME, FUNCTION) {NAME, FUNCTION},
#include "Translate/Rewrites/Rewrites.def"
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
