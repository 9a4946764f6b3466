#include "Frontend/Dependencies.h"

#include "Frontend/Dialect.h"
#include "clang/Basic/MakeSupport.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/Utils.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

/// Unlike PreprocessOnlyAction, it can start from cached headers.
class CollectingAction : public SyntaxOnlyAction {
public:
  DependencyCollector Collector;

private:
  bool BeginSourceFileAction(CompilerInstance &Compiler) override {
    Collector.attachToPreprocessor(Compiler.getPreprocessor());
    return true;
  }
};

std::string quoteForMake(StringRef Path) {
  SmallString<128> Quoted;
  quoteMakeTarget(Path, Quoted);
  return Quoted.str().str();
}

} // namespace

Expected<std::vector<std::string>>
userHeadersOf(const SourceFile &File, const CompileOptions &Options) {
  CollectingAction Action;
  if (Error E = compile(File, Side::Host, Options, Action).takeError())
    return E;
  std::vector<std::string> Headers = Action.Collector.getDependencies();
  erase_if(Headers, [&](StringRef Path) {
    return Path == File.Path || Path.starts_with(BuiltinFolder);
  });
  return Headers;
}

std::string renderMakeRule(StringRef Goal, StringRef Source,
                           ArrayRef<std::string> Headers, bool Phony) {
  std::string Rule = quoteForMake(Goal) + ": " + quoteForMake(Source),
              EmptyRules;
  for (const std::string &Header : Headers) {
    Rule += " \\\n  " + quoteForMake(Header);
    EmptyRules += quoteForMake(Header) + ":\n";
  }
  return Rule + "\n" + (Phony ? EmptyRules : "");
}

} // namespace gpuport
