#include "Project/BuildStep.h"

#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"

#include <glob.h>

using namespace llvm;

namespace gpuport {

/// The command stands between two of these, in hexadecimal.
static constexpr char Mark = '\x01';

BuildSettings usualEnvironment() {
  return {{"CUDA_HOME", "/usr/local/cuda"},
          {"CUDA_PATH", "/usr/local/cuda"},
          {"ROCM_PATH", "/opt/rocm"}};
}

std::string unknownOutput(StringRef Command) {
  // With its stand-ins kept, N=$(($N + 1)) would double at each turn of a loop.
  return Mark + toHex(StringRef(withoutUnknowns(Command)).trim()) + Mark;
}

std::optional<std::string> commandBehind(StringRef Word) {
  if (!Word.contains(Mark))
    return std::nullopt;
  std::string Command;
  tryGetFromHex(Word.split(Mark).second.split(Mark).first, Command);
  return Command;
}

std::string withoutUnknowns(StringRef Text) {
  std::string Known;
  for (auto [Index, Part] : enumerate(to_vector(split(Text, Mark))))
    if (Index % 2 == 0)
      Known += Part;
  return Known;
}

std::vector<std::string> globFrom(StringRef Folder, StringRef Pattern) {
  std::string Prefix = Pattern.starts_with("/") ? "" : Folder.str() + "/",
              Escaped;
  for (char C : Prefix) {
    if (StringRef("*?[\\").contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  glob_t Found = {};
  glob((Escaped + Pattern).str().c_str(), 0, nullptr, &Found);
  std::vector<std::string> Paths;
  for (StringRef Path : ArrayRef(Found.gl_pathv, Found.gl_pathc))
    Paths.push_back(Path.drop_front(Prefix.size()).str());
  globfree(&Found);
  return Paths;
}

} // namespace gpuport
