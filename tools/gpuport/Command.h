// A command of the gpuport executable. Each lives in a file of its own, as one
// static Command with its options: arguments in, report and exit code out.

#ifndef GPUPORT_TOOLS_COMMAND_H
#define GPUPORT_TOOLS_COMMAND_H

#include "Report/Finding.h"
#include "Support/Error.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/JSON.h"

namespace gpuport {

struct Outcome {
  /// An ExitCode, or the status of the user's program.
  int Status = 0;
  std::vector<Finding> Findings;
  /// What the JSON report holds beside its version and findings.
  llvm::json::Object Fields;
  /// False if the command has shown the findings in its own way.
  bool PrintFindings = true;
  /// Printed to standard error after the findings.
  std::string Summary;

  void setStatus(ExitCode Code) { Status = static_cast<int>(Code); }
};

class Command : public llvm::cl::SubCommand {
public:
  /// \p Rest holds the arguments after "--".
  using Handler = llvm::Expected<Outcome> (*)(llvm::ArrayRef<std::string> Rest);

  enum ArgumentStyle {
    /// Parsed into the options that name this command in cl::sub.
    Parsed,
    /// All given to the handler as they are.
    Raw
  };

  /// \p Examples ends the command's --help.
  Command(llvm::StringRef Name, llvm::StringRef Description,
          llvm::StringRef Examples, Handler Run, ArgumentStyle Style = Parsed);

  static llvm::ArrayRef<Command *> all();
  /// The command of that name, or null.
  static Command *find(llvm::StringRef Name);

  const llvm::StringRef Examples;
  const Handler Run;
  const ArgumentStyle Style;
  llvm::cl::opt<std::string> JsonFile;
};

} // namespace gpuport

#endif
