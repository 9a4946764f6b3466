#include "StandIn.h"

#include "../CompileFlags.h"
#include "Support/Files.h"
#include "Support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <unistd.h>

using namespace llvm;

namespace gpuport {
namespace {

struct Entry {
  StringRef Path;
  Expected<Outcome> (*Run)(const StandInCall &);
};

constexpr Entry Entries[] = {
#define STAND_IN(LANGUAGE, PATH, FUNCTION) {PATH, stand_ins::FUNCTION},
#include "Toolkit/StandIns.def"
};

/// \p Words are the target, the toolkit's folder, the tool and its arguments.
Expected<Outcome> standIn(ArrayRef<std::string> Words) {
  const auto *Found = find_if(Entries, [&](const Entry &Each) {
    return Words.size() > 2 && sys::path::filename(Each.Path) == Words[2];
  });
  const Target *Gpu =
      Found == std::end(Entries) ? nullptr : findTarget(Words[0]);
  if (!Gpu)
    return usageError("only the scripts of 'gpuport shell' use this command");
  Expected<Toolkit> Folder = Toolkit::open(*Gpu, Words[1]);
  if (!Folder)
    return Folder.takeError();
  return Found->Run({Words[2], Words.drop_front(3), std::move(*Folder)});
}

Command StandIn("stand-in", "", "", standIn, Command::Raw);

} // namespace

std::string StandInCall::identity() const {
  return formatv("gpuport " GPUPORT_VERSION ", standing in for {0} on a "
                 "virtual {1}\n",
                 Name, gpu().Name);
}

bool StandInCall::asksWhatItIs() const {
  return !Arguments.empty() &&
         is_contained({"--version", "-version", "-V", "--help", "-help", "-h"},
                      Arguments.front());
}

Expected<LauncherArguments>
readLauncherArguments(StringRef Tool, ArrayRef<std::string> Words,
                      ArrayRef<StringRef> WithValue) {
  LauncherArguments Result;
  while (!Words.empty() && Words.front().starts_with("-")) {
    StringRef Word = Words.consume_front();
    if (Word == "--")
      break;
    auto [Name, Value] = Word.ltrim('-').split('=');
    if (!Word.contains('=') && is_contained(WithValue, Name) && !Words.empty())
      Value = Words.consume_front();
    Result.Options[Name.str()] = Value;
  }
  if (Words.empty())
    return usageError(Tool + " needs a program to run",
                      "usage: " + Tool + " [OPTIONS] PROGRAM [ARGUMENTS]");
  Result.Program = Words;
  std::string &Path = Result.Program.front();
  // NVIDIA's tools also look in the working folder.
  if (ErrorOr<std::string> OnPath = sys::findProgramByName(Path))
    Path = *OnPath;
  if (!sys::fs::can_execute(Path))
    return usageError("there is no program '" + Path + "'");
  Path = absolutePath(Path);
  return Result;
}

Error becomeProgram(ArrayRef<std::string> Words) {
  std::vector<char *> Argv;
  for (const std::string &Word : Words)
    Argv.push_back(const_cast<char *>(Word.c_str()));
  Argv.push_back(nullptr);
  outs().flush();
  execvp(Argv.front(), Argv.data());
  return usageError("cannot run '" + Words.front() +
                    "': " + errnoAsErrorCode().message());
}

Expected<Outcome> stand_ins::hipify(const StandInCall &Call) {
  if (Call.asksWhatItIs())
    outs() << Call.identity();
  std::vector<std::string> Words = {executablePath(), "translate"};
  if (Call.asksWhatItIs() && !StringRef(Call.Arguments[0]).contains('h'))
    return Outcome();
  append_range(Words, Call.Arguments);
  return becomeProgram(Words);
}

} // namespace gpuport
