#include "Translate/Project/Output.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace gpuport {
namespace {

Error backUp(const std::string &Path) {
  std::string Backup = Path + ".prehip";
  for (unsigned Number = 1; fs::exists(Backup); ++Number)
    Backup = formatv("{0}.prehip.{1}", Path, Number);
  return copyFile(Path, Backup);
}

Error writeOne(const OutputFile &File, bool Backup) {
  if (File.From != File.To)
    return File.Text ? writeFile(File.To, *File.Text)
                     : copyFile(File.From, File.To);
  if (!File.isChanged())
    return Error::success();
  if (Backup)
    if (Error E = backUp(File.From))
      return E;
  return writeFile(File.To, *File.Text);
}

Expected<std::string> diffOf(const OutputFile &File, const std::string &Tool,
                             const TemporaryFolder &Scratch) {
  std::string Old = Scratch.file("old"), New = Scratch.file("new");
  if (Error E =
          joinErrors(writeFile(Old, File.Original), writeFile(New, *File.Text)))
    return E;
  // A tab ends the name, so that patch reads one with spaces.
  Expected<ProcessResult> Result = runProcess(
      {.Arguments = {Tool, "--text", "-u", "--label=" + File.From + "\t",
                     "--label=" + File.From + "\t", Old, New}});
  if (!Result)
    return Result.takeError();
  if (Result->Ending != ProcessResult::Exited || Result->Code > 1)
    return cannotTell("diff failed: " + Result->Errors);
  return std::move(Result->Output);
}

} // namespace

Error writePort(const ProjectPort &Port, bool Backup) {
  for (const OutputFile &File : Port.Files)
    if (Error E = writeOne(File, Backup))
      return E;
  return Error::success();
}

Expected<std::string> renderDiff(const ProjectPort &Port) {
  ErrorOr<std::string> Tool = sys::findProgramByName("diff");
  if (!Tool)
    return usageError("--diff needs the program 'diff'", "install diffutils");
  Expected<TemporaryFolder> Scratch = TemporaryFolder::create();
  if (!Scratch)
    return Scratch.takeError();
  std::string Whole;
  for (const OutputFile &File :
       make_filter_range(Port.Files, std::mem_fn(&OutputFile::isChanged))) {
    Expected<std::string> Part = diffOf(File, *Tool, *Scratch);
    if (!Part)
      return Part.takeError();
    Whole += *Part;
  }
  return Whole;
}

} // namespace gpuport
