// Picks the command, runs it, and turns its outcome into output and a status.

#include "Command.h"
#include "Report/Json.h"
#include "Report/Terminal.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"

using namespace gpuport;
using namespace llvm;

namespace {

constexpr StringLiteral DefaultCommand = "translate";

void printOverview(raw_ostream &OS) {
  OS << "gpuport translates CUDA to HIP, flags what is wrong, and runs both on "
        "a virtual GPU.\n\n"
        "usage: gpuport FILE.cu [-o FILE.cpp]\n"
        "       gpuport COMMAND [OPTIONS] ...\n\ncommands:\n";
  for (const Command *C : Command::all())
    OS << "  " << left_justify(C->getName(), 12) << C->getDescription() << '\n';
  OS << "\n'gpuport COMMAND --help' lists a command's options.\n";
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

  const Command &Chosen = *takeCommand(Args);
  if (Chosen.Style == Command::Raw)
    return run(Chosen, Args);
  size_t Own = find(Args, "--") - Args.begin();
  if (!parseOptions(Chosen, ArrayRef(Args).take_front(Own)))
    return static_cast<int>(ExitCode::Usage);
  return run(Chosen, ArrayRef(Args).drop_front(std::min(Own + 1, Args.size())));
}
