#include "Lint/Lint.h"

#include "Lint/Check.h"
#include "Lint/SourceText.h"
#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

#include <map>

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

struct Outcome {
  std::vector<Finding> Findings;
  std::set<std::vector<lint::Insertion>> Fixes;
};

Outcome runChecks(ASTContext &Unit, Preprocessor *Macros,
                  const LintOptions &Options) {
  auto Enabled =
      to_vector(make_filter_range(lint::allChecks(), [&](auto *Each) {
        return !Options.Disabled.contains(std::string_view(Each->About.Name));
      }));
  if (Enabled.empty() || !Unit.getLangOpts().CPlusPlus ||
      Unit.getDiagnostics().hasErrorOccurred())
    return {};
  lint::Context Ctx(Unit, Macros, Options);
  for (const lint::Check *Each : Enabled) {
    Ctx.Current = &Each->About;
    Each->Run(Ctx);
  }

  lint::Suppressions Silenced(Ctx.Sources);
  Outcome Result;
  std::map<std::tuple<StringRef, unsigned, StringRef>, const Finding *> ByLine;
  for (const lint::Report &Each : Ctx.Reports) {
    const Finding &New = Each.Found;
    if (Options.HeedComments && Silenced.covers(New))
      continue;
    const Finding *&Shown = ByLine[{New.Where.File, New.Where.Line, New.Check}];
    if (!Shown || Shown->Level < New.Level)
      Shown = &New;
    if (!Each.Fix.empty())
      Result.Fixes.insert(Each.Fix);
  }
  for (const Finding *Shown : make_second_range(ByLine))
    Result.Findings.push_back(*Shown);
  sortFindings(Result.Findings);
  return Result;
}

class LintAction : public ASTFrontendAction {
public:
  explicit LintAction(const LintOptions &Options) : Options(Options) {}

  Outcome Result;

private:
  struct Consumer : ASTConsumer {
    explicit Consumer(LintAction &Owner) : Owner(Owner) {}
    void HandleTranslationUnit(ASTContext &Unit) override {
      Owner.Result = runChecks(
          Unit, &Owner.getCompilerInstance().getPreprocessor(), Owner.Options);
    }
    LintAction &Owner;
  };

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &,
                                                 StringRef) override {
    return std::make_unique<Consumer>(*this);
  }

  const LintOptions &Options;
};

std::string withFixes(std::string Text,
                      const std::set<std::vector<lint::Insertion>> &Fixes) {
  // Fixes share the insertion of the check macro.
  std::set<lint::Insertion> Insertions;
  for (const std::vector<lint::Insertion> &Fix : Fixes)
    Insertions.insert(Fix.begin(), Fix.end());
  StringRef LineEnd = StringRef(Text).detectEOL();
  for (const lint::Insertion &Next : reverse(Insertions))
    Text.insert(Next.Offset, join(split(Next.Text, '\n'), LineEnd));
  return Text;
}

} // namespace

std::vector<Finding> lintUnit(ASTContext &Unit, const LintOptions &Options) {
  return runChecks(Unit, nullptr, Options).Findings;
}

Expected<LintResult> lintFile(const SourceFile &File, CompileOptions Compile,
                              const LintOptions &Options) {
  if (Options.Gpu && Options.Gpu->Lang == File.Lang)
    Compile.Gpu = Options.Gpu;
  LintAction Action(Options);
  Expected<Diagnostics> Parsed = compile(File, Side::Host, Compile, Action);
  if (!Parsed)
    return Parsed.takeError();
  if (auto Wider = withDeviceLaunches(Compile, Parsed->Errors))
    return lintFile(File, std::move(*Wider), Options);
  if (!Parsed->Errors.empty())
    return LintResult{std::move(Parsed->Errors), false, File.Text};
  return LintResult{std::move(Action.Result.Findings), true,
                    withFixes(File.Text, Action.Result.Fixes),
                    unsigned(Action.Result.Fixes.size())};
}

} // namespace gpuport
