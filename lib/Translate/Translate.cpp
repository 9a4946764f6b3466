#include "Translate/Translate.h"

#include <mutex>

using namespace llvm;

namespace gpuport {

PortStatistics &PortStatistics::operator+=(const PortStatistics &Other) {
  for (auto Counts : {&PortStatistics::Ported, &PortStatistics::Unported,
                      &PortStatistics::Rewrites})
    for (const auto &[Name, Count] : Other.*Counts)
      (this->*Counts)[Name] += Count;
  Lines += Other.Lines;
  ChangedLines += Other.ChangedLines;
  SupportLines += Other.SupportLines;
  return *this;
}

struct Translator::State {
  TranslateOptions Options;
  std::mutex Lock;
  std::map<std::string, std::string> Files;
};

Translator::Translator(TranslateOptions Options)
    : Self(new State{std::move(Options)}) {}

Translator::~Translator() = default;

Error Translator::addUnit(const SourceFile &File, const CompileOptions &) {
  addByTokens(File);
  return Error::success();
}

void Translator::addByTokens(const SourceFile &File) {
  std::lock_guard Guard(Self->Lock);
  Self->Files[File.Path] = File.Text;
}

Translation Translator::finish() {
  Translation Result;
  for (const auto &[Path, Text] : Self->Files) {
    Result.Files.push_back({Path, Text, Text, /*Given=*/true});
    Result.Findings.push_back({"unported",
                               Severity::Error,
                               {Path},
                               "no rewrite applies to this file"});
  }
  return Result;
}

Expected<Translation> translate(const SourceFile &File,
                                const CompileOptions &Compile,
                                TranslateOptions Options) {
  Translator Porter(std::move(Options));
  if (Error E = Porter.addUnit(File, Compile))
    return std::move(E);
  return Porter.finish();
}

} // namespace gpuport
