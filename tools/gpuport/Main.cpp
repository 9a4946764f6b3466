// Picks the command, runs it, and turns its outcome into output and a status.

#include "Command.h"
#include "Report/Json.h"
#include "Report/Terminal.h"
#include "Support/Files.h"
#include "Support/Signals.h"
#include "Toolkit/Toolkit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace gpuport;
using namespace llvm;

namespace {

constexpr StringLiteral DefaultCommand = "translate";

constexpr const char *CrashMessage =
    "gpuport: error: gpuport " GPUPORT_VERSION
    " crashed. The fault is ours, and says nothing about your code.\n"
    "  help: please report it in the project's issue tracker, with the "
    "command, the input, the lines above and the output of 'gpuport doctor'\n";

void printOverview(raw_ostream &OS) {
  OS << "gpuport translates CUDA to HIP, flags what is wrong, and runs both on "
        "a virtual GPU.\n\n"
        "usage: gpuport FILE.cu [-o FILE.cpp]\n"
        "       gpuport COMMAND [OPTIONS] ...\n\ncommands:\n";
  SmallVector<Command *> Commands(Command::all());
  sort(Commands,
       [](Command *A, Command *B) { return A->getName() < B->getName(); });
  for (const Command *C : Commands)
    if (!C->getDescription().empty())
      OS << "  " << left_justify(C->getName(), 12) << C->getDescription()
         << '\n';
  OS << "\nexamples:\n"
        "  gpuport add.cu -o add.cpp   port a file, and flag what is wrong in "
        "it\n"
        "  gpuport run add.cu          run it on the virtual GPU\n"
        "  gpuport verify add.cu       port it, run both, and compare\n"
        "\n'gpuport COMMAND --help' lists a command's options.\n";
}

/// A first word that is no file is more likely a mistyped command.
Error checkForTypo(StringRef Word) {
  if (Word.starts_with("-") || sys::fs::exists(Word))
    return Error::success();
  for (const Command *C : Command::all())
    if (!Word.contains('.') && Word.edit_distance(C->getName()) <= 2)
      return usageError("there is no command or file '" + Word + "'",
                        "did you mean 'gpuport " + C->getName() + "'?");
  return Error::success();
}

/// Removes the command's name from \p Args. Only --json may come before it.
Command *takeCommand(std::vector<std::string> &Args) {
  size_t Index = 0;
  if (Args[0] == "--json")
    Index = 2;
  else if (StringRef(Args[0]).starts_with("--json="))
    Index = 1;
  if (Index < Args.size())
    if (Command *Named = Command::find(Args[Index])) {
      Args.erase(Args.begin() + Index);
      return Named;
    }
  return Command::find(DefaultCommand);
}

bool parseOptions(const Command &Chosen, ArrayRef<std::string> Args) {
  std::string Name = Chosen.getName().str();
  std::vector<const char *> Argv = {"gpuport", Name.c_str()};
  for (const std::string &Arg : Args)
    Argv.push_back(Arg.c_str());
  cl::extrahelp Examples(Chosen.Examples);
  return cl::ParseCommandLineOptions(Argv.size(), Argv.data(), "", &errs());
}

int printFailure(const Failure &Problem) {
  WithColor::error(errs(), "gpuport") << Problem.Message << '\n';
  if (!Problem.Help.empty())
    errs() << "  help: " << Problem.Help << '\n';
  return static_cast<int>(Problem.Code);
}

int run(const Command &Chosen, ArrayRef<std::string> Rest) {
  Outcome Result;
  if (Error E = Chosen.Run(Rest).moveInto(Result)) {
    Failure Problem = toFailure(std::move(E));
    Result.Status = printFailure(Problem);
    Result.Fields["error"] = jsonText(Problem.Message);
  }
  outs().flush();
  if (std::error_code Problem = outs().error()) {
    outs().clear_error();
    Result.Status = printFailure(
        toFailure(usageError("cannot write the output: " + Problem.message())));
  }
  if (Result.PrintFindings)
    printFindings(errs(), Result.Findings);
  errs() << Result.Summary;
  if (!Chosen.JsonFile.empty())
    if (Error E = writeFile(
            Chosen.JsonFile,
            renderJsonReport(Result.Findings, std::move(Result.Fields))))
      return printFailure(toFailure(std::move(E)));
  return Result.Status;
}

} // namespace

int main(int Argc, char **Argv) {
  std::vector<std::string> Args(Argv + 1, Argv + Argc);
  installSignalHandlers(CrashMessage);
  leaveToolkit();
  if (StringRef Name = sys::path::filename(Argv[0]); Name == "nvcc")
    Args.insert(Args.begin(), {"cc", "--language=cuda"});
  else if (Name == "hipcc")
    Args.insert(Args.begin(), {"cc", "--language=hip"});
  if (auto NoColor = sys::Process::GetEnv("NO_COLOR");
      NoColor && !NoColor->empty())
    WithColor::setAutoDetectFunction([](const raw_ostream &) { return false; });

  if (Args.empty()) {
    printOverview(errs());
    return static_cast<int>(ExitCode::Usage);
  }
  if (Args[0] == "--help" || Args[0] == "-h") {
    printOverview(outs());
    return 0;
  }
  if (Args[0] == "--version") {
    outs() << "gpuport " GPUPORT_VERSION "\n";
    return 0;
  }

  if (!Command::find(Args[0]))
    if (Error E = checkForTypo(Args[0]))
      return printFailure(toFailure(std::move(E)));
  const Command &Chosen = *takeCommand(Args);
  if (Chosen.Style == Command::Raw)
    return run(Chosen, Args);
  size_t Own = find(Args, "--") - Args.begin();
  if (!parseOptions(Chosen, ArrayRef(Args).take_front(Own)))
    return static_cast<int>(ExitCode::Usage);
  return run(Chosen, ArrayRef(Args).drop_front(std::min(Own + 1, Args.size())));
}
