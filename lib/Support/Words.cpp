#include "Support/Words.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace gpuport {

std::string countOf(int64_t Count, StringRef Noun) {
  const char *Ending = Count == 1 ? "" : Noun.ends_with("ch") ? "es" : "s";
  return std::to_string(Count) + " " + Noun.str() + Ending;
}

std::string quoteForShell(StringRef Word) {
  std::string Quoted = "'";
  for (char C : Word)
    Quoted += C == '\'' ? "'\\''" : std::string(1, C);
  return Quoted + "'";
}

std::vector<std::string> splitLikeShell(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Text, Saver, Words);
  return {Words.begin(), Words.end()};
}

} // namespace gpuport
