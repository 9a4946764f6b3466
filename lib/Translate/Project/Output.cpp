#include "Translate/Project/Output.h"

#include "Report/Json.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Process.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <filesystem>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace gpuport {
namespace {

using Counts = std::map<std::string, unsigned>;

/// Data files may be large, so they are not read into memory.
Error copyFile(const std::string &From, const std::string &To) {
  std::string Draft = To + ".partial";
  std::error_code Problem, Ignored;
  std::filesystem::create_directories(
      sys::path::parent_path(absolutePath(To)).str(), Problem);
  std::filesystem::remove(Draft, Ignored);
  if (!Problem && fs::is_regular_file(From))
    std::filesystem::copy_file(From, Draft, Problem);
  else if (!Problem)
    std::filesystem::copy_symlink(From, Draft, Problem);
  if (!Problem)
    Problem = fs::rename(Draft, To);
  if (!Problem)
    return Error::success();
  std::filesystem::remove(Draft, Ignored);
  return usageError("cannot copy '" + From + "' to '" + To +
                    "': " + Problem.message());
}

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

void printCounts(raw_ostream &OS, StringRef Title, const Counts &Entries) {
  if (Entries.empty())
    return;
  std::multimap<unsigned, StringRef, std::greater<>> Sorted;
  for (const auto &[Name, Count] : Entries)
    Sorted.emplace(Count, Name);
  OS << Title << ":\n";
  for (const auto &[Count, Name] : Sorted)
    OS << formatv("  {0,6}  {1}\n", Count, Name);
}

std::string csvField(StringRef Text) {
  // A spreadsheet would take these for formulas.
  std::string Field = Text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (char C : Text)
    Field.append(C == '"' ? 2 : 1, C);
  return Field + '"';
}

json::Object countsToJson(const Counts &Entries) {
  json::Object Result;
  for (const auto &[Name, Count] : Entries)
    Result[json::isUTF8(Name) ? Name : json::fixUTF8(Name)] = Count;
  return Result;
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

std::string renderStatistics(const ProjectPort &Port) {
  PortStatistics Total;
  for (const OutputFile &File : Port.Files)
    Total += File.Statistics;
  Counts ByHand;
  for (const Finding &Left : Port.Findings)
    if (Left.Level == Severity::Error)
      ++ByHand[Left.Where.File];

  std::string Text;
  raw_string_ostream OS(Text);
  OS << formatv("Files changed: {0} of {1}\nLines changed: {2} of {3}\nLines "
                "of support code: {4}\n",
                count_if(Port.Files, std::mem_fn(&OutputFile::isChanged)),
                Port.Files.size(), Total.ChangedLines, Total.Lines,
                Total.SupportLines);
  printCounts(OS, "Ported", Total.Ported);
  printCounts(OS, "Rewritten to keep their meaning", Total.Rewrites);
  printCounts(OS, "Not ported", Total.Unported);
  printCounts(OS, "Places to port by hand", ByHand);
  if (ByHand.empty())
    OS << "Nothing is left to port by hand.\n";
  return Text;
}

std::string renderStatisticsCsv(const ProjectPort &Port) {
  std::string Text = "file,kind,name,count\n";
  for (const OutputFile &File : Port.Files) {
    const PortStatistics &Stats = File.Statistics;
    auto AddRows = [&](StringRef Kind, const Counts &Entries) {
      for (const auto &[Name, Count] : Entries)
        Text += formatv("{0},{1},{2},{3}\n", csvField(File.From), Kind,
                        csvField(Name), Count);
    };
    if (Stats.Lines > 0)
      AddRows("lines", {{"total", Stats.Lines},
                        {"changed", Stats.ChangedLines},
                        {"support", Stats.SupportLines}});
    AddRows("ported", Stats.Ported);
    AddRows("rewritten", Stats.Rewrites);
    AddRows("unported", Stats.Unported);
  }
  return Text;
}

json::Array filesToJson(const ProjectPort &Port) {
  json::Array Files;
  for (const OutputFile &File : Port.Files)
    Files.push_back(
        json::Object{{"file", jsonText(File.From)},
                     {"output", jsonText(File.To)},
                     {"changed", File.isChanged()},
                     {"lines", File.Statistics.Lines},
                     {"changed_lines", File.Statistics.ChangedLines},
                     {"ported", countsToJson(File.Statistics.Ported)},
                     {"rewritten", countsToJson(File.Statistics.Rewrites)},
                     {"unported", countsToJson(File.Statistics.Unported)}});
  return Files;
}

} // namespace gpuport
