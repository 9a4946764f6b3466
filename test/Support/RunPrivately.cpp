// run-privately SCRIPT
// Runs a shell script with private files, and prints its output and changes.

#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/ADT/StringExtras.h"

#include <cstring>

using namespace gpuport;
using namespace llvm;

int main(int Count, char **Arguments) {
  if (Count != 2)
    return 2;
  TemporaryFolder Folder = cantFail(TemporaryFolder::create());
  Expected<ProcessResult> Result =
      runProcess({.Arguments = {"/bin/bash", "-c", Arguments[1]},
                  .Limits = {.Seconds = 120},
                  .Private = PrivateFiles{Folder.file("files")},
                  .BeforeRestart = [] { return Error::success(); }});
  if (!Result) {
    outs() << "error: " << toString(Result.takeError()) << '\n';
    return 2;
  }
  outs() << Result->Output;
  errs() << Result->Errors;
  const FileChanges &Changes = Result->Changes;
  for (const auto &[Name, Path] : Changes.Written) {
    outs() << "wrote " << Name << ": ";
    printEscapedString(
        StringRef(cantFail(readFile(Path))).take_front(40).trim(), outs());
    outs() << '\n';
  }
  for (const std::string &Name : Changes.RemovedFiles)
    outs() << "removed file " << Name << '\n';
  for (const std::string &Name : Changes.RemovedFolders)
    outs() << "removed folder " << Name << '\n';
  for (const std::string &Name : Changes.MadeFolders)
    outs() << "made folder " << Name << '\n';
  for (const auto &[Name, Target] : Changes.MadeLinks)
    outs() << "made link " << Name << " to " << Target << '\n';
  for (const FailedWrite &Failed : Result->FailedWrites)
    outs() << "failed " << Failed.Path << ": "
           << (Failed.IsDueToProtection ? "protected"
                                        : strerror(Failed.Problem))
           << '\n';
  if (Result->Ending == ProcessResult::DiskLimit)
    outs() << "disk limit\n";
  else if (Result->Ending == ProcessResult::WriteFailed)
    outs() << "write failed\n";
  else
    outs() << (Result->Ending == ProcessResult::Exited ? "exit " : "stopped ")
           << Result->Code << '\n';
}
