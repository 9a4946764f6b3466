#include "Lint/Check.h"

using namespace clang;
using namespace llvm;

namespace gpuport::lint {

static const Target &targetOf(const ASTContext &Unit,
                              const LintOptions &Options) {
  Language Lang = Unit.getLangOpts().HIP ? Language::Hip : Language::Cuda;
  return Options.Gpu && Options.Gpu->Lang == Lang ? *Options.Gpu
                                                  : defaultTarget(Lang);
}

Report &Report::help(std::string Text) {
  Found.Help = std::move(Text);
  return *this;
}

Report &Report::note(SourceLocation Where, std::string Message) {
  Found.Related.push_back({locationOf(Where, Sources), std::move(Message)});
  return *this;
}

Report &Report::note(const Stmt *Where, std::string Message) {
  return Where ? note(Where->getBeginLoc(), std::move(Message)) : *this;
}

Report &Report::certain(bool IsCertain) {
  if (!IsCertain)
    Found.Level = std::min(Found.Level, Severity::Warning);
  return *this;
}

Report &Report::fix(std::vector<Insertion> Insertions) {
  Fix = std::move(Insertions);
  return *this;
}

Context::Context(ASTContext &Unit, Preprocessor *Macros,
                 const LintOptions &Options)
    : Unit(Unit), Sources(Unit.getSourceManager()), Macros(Macros),
      Options(Options), Prog(Unit, targetOf(Unit, Options)), Terms(Prog.Terms),
      Statuses(findStatusUses(Prog.Code)) {}

Report &Context::report(SourceLocation Where, std::string Message) {
  return Reports.emplace_back(
      Report{Sources,
             {Current->Name.str(), Current->Level, locationOf(Where, Sources),
              std::move(Message)}});
}

Report &Context::report(const Stmt *Where, std::string Message) {
  return report(Where->getBeginLoc(), std::move(Message));
}

std::string Context::api(StringRef Name) const {
  return ((isHip() ? "hip" : "cuda") + Name).str();
}

ArrayRef<const Check *> allChecks() {
  static const Check *const Checks[] = {
#define CHECK(Variable) &(Variable),
#include "Lint/Checks.def"
  };
  return Checks;
}

} // namespace gpuport::lint
