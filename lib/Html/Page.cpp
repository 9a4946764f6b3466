#include "Html/Page.h"

#include "Html/Listing.h"
#include "Html/Pictures.h"
#include "Lint/Lint.h"
#include "Report/Json.h"
#include "Report/Mustache.h"
#include "Support/Files.h"
#include "Support/Paths.h"
#include "Translate/Translate.h"
#include "Verify/Render.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gpuport {
namespace {

/// What the run found, and what the lints say.
std::vector<Finding> allFindings(const SideReport &Side,
                                 CompileOptions Options) {
  std::vector<Finding> All = Side.Run.Findings;
  Options.Gpu = Side.Gpu;
  for (const SourceFile &File :
       Side.RanOn.empty() ? ArrayRef<SourceFile>() : ArrayRef(Side.Sources))
    if (std::optional<LintOptions> Checks =
            expectedToOptional(lintOptionsFor(File.Path)))
      if (auto Linted = expectedToOptional(lintFile(File, Options, *Checks));
          Linted && Linted->Compiles)
        append_range(All, Linted->Findings);
  sortFindings(All);
  return All;
}

json::Array describeStatements(ArrayRef<Statement> Statements) {
  json::Array Rows;
  for (const auto &[Label, Text, Detail] : Statements) {
    json::Array Diff;
    for (StringRef Line : Detail)
      Diff.push_back(json::Object{{"class", Line[0] == '-'   ? "removed"
                                            : Line[0] == '+' ? "added"
                                                             : ""},
                                  {"line", jsonText(Line)}});
    Rows.push_back(json::Object{{"label", Label},
                                {"text", jsonText(Text)},
                                {"has_diff", !Diff.empty()},
                                {"diff", std::move(Diff)}});
  }
  return Rows;
}

json::Object describeProgram(StringRef Name, StringRef Verdict,
                             ArrayRef<Statement> Statements,
                             ArrayRef<const SideReport *> Sides,
                             const CompileOptions &Options) {
  std::vector<Column> Columns;
  for (const SideReport *Side : Sides)
    Columns.push_back(
        {Side, allFindings(*Side, Options), profileOf(Side->Run)});
  json::Array Elsewhere;
  json::Array Listings = describeListings(Columns, Elsewhere);
  return json::Object{{"name", jsonText(Name)},
                      {"verdict", Verdict},
                      {"statements", describeStatements(Statements)},
                      {"elsewhere", std::move(Elsewhere)},
                      {"listings", std::move(Listings)},
                      {"topics", describePictures(Columns)}};
}

Error writePage(StringRef Path, json::Object Page) {
  Expected<std::string> Text = readFile(resourcePath("html/page.mustache"));
  if (!Text)
    return Text.takeError();
  Expected<std::string> Style = readFile(resourcePath("html/page.css"));
  if (!Style)
    return Style.takeError();
  Page["style"] = std::move(*Style);
  return writeFile(Path, renderMustache(*Text, std::move(Page)));
}

std::optional<SideReport> portOf(const SideReport &Program,
                                 const CompileOptions &Options) {
  Translator Porter;
  for (const SourceFile &File : Program.Sources)
    if (errorToBool(Porter.addUnit(File, Options)))
      return std::nullopt;
  Translation Port = Porter.finish();
  SideReport Side = {.Gpu = &defaultTarget(Language::Hip)};
  for (const SourceFile &File : Program.Sources)
    if (auto Ported = find_if(
            Port.Files,
            [&](const PortedFile &Each) { return Each.Path == File.Path; });
        Ported != Port.Files.end())
      Side.Sources.push_back(
          {"the translator's port", Ported->Text, Language::Hip});
  return Side;
}

} // namespace

Error checkPagePath(StringRef Path) {
  if (Path.empty() || roleOf(Path) == FileRole::Other)
    return Error::success();
  return usageError("--html would write over the source file '" + Path + "'",
                    "give the page a name such as report.html");
}

Error writeVerifyPage(StringRef Path, ArrayRef<Verification> Reports,
                      ArrayRef<Finding> Unpaired,
                      const CompileOptions &Options) {
  bool IsTree = Reports.size() != 1;
  json::Array Programs;
  for (const Verification &Report : Reports)
    Programs.push_back(describeProgram(Report.Name, verdictName(Report.Result),
                                       statementsOf(Report),
                                       {&Report.Cuda, &Report.Hip}, Options));
  return writePage(
      Path, json::Object{
                {"title", jsonText(IsTree ? countOf(Reports.size(), "program")
                                          : Reports.front().Name)},
                {"is_tree", IsTree},
                {"unpaired", json::Array(map_range(Unpaired, describeFinding))},
                {"programs", std::move(Programs)}});
}

Error writeRunPage(StringRef Path, const SideReport &Program,
                   const CompileOptions &Options) {
  std::optional<SideReport> Port =
      Program.Gpu->Lang == Language::Cuda && !Program.RanOn.empty()
          ? portOf(Program, Options)
          : std::nullopt;
  SmallVector<const SideReport *> Sides = {&Program};
  if (Port)
    Sides.push_back(&*Port);
  std::vector<Statement> Statements = {
      {"ran on", Program.RanOn.empty() ? "nothing: it did not build"
                                       : "a " + Program.RanOn}};
  if (!Program.RanOn.empty() &&
      Program.Run.Process.Ending == ProcessResult::Exited)
    Statements.push_back(
        {"exit status", std::to_string(Program.Run.Process.Code)});
  StringRef Name = sys::path::stem(Program.Sources.front().Path);
  return writePage(
      Path,
      json::Object{{"title", jsonText(Name)},
                   {"is_tree", false},
                   {"programs", json::Array{describeProgram(
                                    Name, verdictName(Program.Run.Verdict),
                                    Statements, Sides, Options)}}});
}

} // namespace gpuport
