#include "Translate/Project/Output.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "Translate/Project/PortRecord.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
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

Error writeCopy(const OutputFile &File, const std::string &To) {
  if (!File.Text)
    return copyFile(File.From, To);
  if (Error E = writeFile(To, *File.Text))
    return E;
  // A script stays one.
  ErrorOr<fs::perms> From = fs::getPermissions(File.From),
                     Own = fs::getPermissions(To);
  if (From && Own && (*From & fs::all_exe) && fs::is_regular_file(To))
    return errorCodeToError(
        fs::setPermissions(To, *Own | (*From & fs::all_exe)));
  return Error::success();
}

bool isInput(const OutputFile &File) {
  return File.From == File.To && !File.IsNew;
}

/// Whether a port in place would change a file that is there.
bool changesFile(const OutputFile &File) {
  if (isInput(File))
    return File.isChanged();
  return fs::exists(File.To) &&
         expectedToOptional(readFile(File.To)) != File.Text;
}

Error writeInPlace(ArrayRef<OutputFile> Files, const WriteOptions &Options) {
  for (const OutputFile &File : Files)
    if (!Options.Force && !isInput(File) && changesFile(File))
      return usageError("the port would replace '" + File.To +
                            "', which is not among its inputs",
                        "move that file, or overwrite it with --force");
  for (const OutputFile &File : Files) {
    if (Options.Backup && changesFile(File))
      if (Error E = backUp(File.To))
        return E;
    if (!isInput(File) || File.isChanged())
      if (Error E = writeCopy(File, File.To))
        return E;
  }
  return Error::success();
}

Error writeUnlessEdited(const OutputFile &File, PortRecord::State State,
                        PortRecord &Record, std::vector<Finding> &Findings) {
  if (State == PortRecord::Ours) {
    Record.note(File);
    return writeCopy(File, File.To);
  }
  // Whoever has removed the new port has merged it.
  if (State == PortRecord::InConflict && Record.wasOffered(File)) {
    Record.note(File);
    State = PortRecord::Edited;
  }
  if (State == PortRecord::Edited) {
    Findings.push_back({"hand-edit",
                        Severity::Warning,
                        {File.To},
                        "this file was edited by hand, and is kept; its port "
                        "has not changed since",
                        "--force overwrites it"});
    return Error::success();
  }
  // An earlier one may be half merged.
  OutputFile New = {File.From, File.To + ".new", "", File.Text};
  for (unsigned Number = 1; !Record.canOffer(New); ++Number)
    New.To = formatv("{0}.new.{1}", File.To, Number);
  const std::string &Beside = New.To;
  Record.note(New);
  Findings.push_back({"hand-edit",
                      Severity::Error,
                      {File.To},
                      "this file is not as gpuport wrote it, so it is kept, "
                      "and the new port is '" +
                          Beside + "'",
                      "merge the two and remove the new one, or overwrite the "
                      "file with --force"});
  return writeCopy(File, Beside);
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

Error writePort(ProjectPort &Port, const WriteOptions &Options) {
  if (Options.Where == Destination::InPlace)
    return writeInPlace(Port.Files, Options);
  for (const std::string &Folder : Port.Folders)
    if (std::error_code Problem = fs::create_directories(Folder))
      return usageError("cannot make '" + Folder + "': " + Problem.message());
  PortRecord Record(Port, Options.Where);
  std::vector<std::string> Left = Record.leftBehind(Port);
  for (const OutputFile &File : Port.Files) {
    PortRecord::State State = Record.stateOf(File);
    // The files of another port into this folder need its header as it is.
    if (File.IsNew && State == PortRecord::Ours &&
        expectedToOptional(readFile(File.To)).value_or(*File.Text) !=
            *File.Text &&
        any_of(Left, [&](StringRef Path) {
          return roleOf(Path) != FileRole::Other &&
                 StringRef(expectedToOptional(readFile(Path)).value_or(""))
                     .contains(sys::path::filename(File.To));
        }))
      State = PortRecord::InConflict;
    if (Error E =
            writeUnlessEdited(File, Options.Force ? PortRecord::Ours : State,
                              Record, Port.Findings))
      return E;
  }
  return Record.save();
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
