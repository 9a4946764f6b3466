#include "Translate/Project/Project.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Parallel.h"
#include "Translate/Project/BuildFiles.h"
#include "Translate/Project/Layout.h"
#include "Translate/Project/Units.h"
#include "clang/Frontend/FrontendActions.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace gpuport {
namespace {

Error addUnit(Translator &Porter, const Unit &Next) {
  if (Next.IsLoneHeader) {
    clang::SyntaxOnlyAction Trial;
    Expected<Diagnostics> Found =
        compile(Next.File, Side::Host, Next.Options, Trial);
    if (!Found || !Found->Errors.empty())
      return Found.takeError();
  }
  return Porter.addUnit(Next.File, Next.Options);
}

Error addUnits(Translator &Porter, ArrayRef<Unit> Units, unsigned Jobs) {
  if (Units.size() == 1)
    return addUnit(Porter, Units.front());
  return forEachInParallel(Units.size(), Jobs, [&](size_t Index) {
    return addUnit(Porter, Units[Index]);
  });
}

/// Says which files were not read in full, or not as they were saved.
void noteShortcuts(const Inventory &Files, Translation &Result) {
  StringSet<> Reported;
  for (const Finding &Known : Result.Findings)
    Reported.insert(Known.Where.File);
  for (const PortedFile &File : Result.Files)
    if (Files.HasFolder && !File.Checked && File.Text != File.Original &&
        !Reported.contains(File.Path))
      Result.Findings.push_back(
          {"token-port",
           Severity::Warning,
           {File.Path},
           "no file that parses includes this one, so only its names were "
           "ported",
           "give the flags that it is built with, by -p or -I and -D"});
  for (const SourceFile &File : Files.Code)
    if (File.WasWide)
      Result.Findings.push_back({"encoding",
                                 Severity::Note,
                                 {File.Path},
                                 "this file is UTF-16 or UTF-32, and its port "
                                 "is UTF-8, which compilers read"});
}

OutputFile carryOver(const std::string &Path, const Layout &Places,
                     std::vector<Finding> &Findings) {
  OutputFile File{Path, Places.destinationOf(Path)};
  if (buildSystemOf(Path) == BuildSystem::None)
    return File;
  // If it cannot be read, copying it will say why.
  if (std::optional<std::string> Text = expectedToOptional(readFile(Path))) {
    File.Original = std::move(*Text);
    File.Text =
        portBuildFile(Path, File.Original, Places.extension(), Findings);
  }
  return File;
}

Error checkDestinations(ArrayRef<OutputFile> Files, Destination Where) {
  StringSet<> Inputs;
  for (const OutputFile &File : Files)
    Inputs.insert(canonicalPath(File.From));
  StringMap<StringRef> Writers;
  for (const OutputFile &File : Files) {
    if (Where != Destination::InPlace &&
        Inputs.contains(canonicalPath(File.To)))
      return usageError(
          "the port would replace the input '" + File.To + "'",
          "choose another output, or use --in-place, which keeps a backup");
    if (auto [Other, IsNew] =
            Writers.try_emplace(canonicalPlace(File.To), File.From);
        !IsNew)
      return usageError("'" + Other->second + "' and '" + File.From +
                            "' would both become '" + File.To + "'",
                        "rename one, or choose another --extension");
  }
  return Error::success();
}

} // namespace

Expected<ProjectPort> portProject(const ProjectRequest &Request) {
  Database Known;
  if (!Request.Database.empty())
    if (Error E = readDatabase(Request.Database).moveInto(Known))
      return E;
  Expected<Inventory> Files = takeInventory(
      Request.Inputs.empty() ? ArrayRef(Known.Root) : ArrayRef(Request.Inputs),
      Request.Output);
  if (!Files)
    return Files.takeError();

  Translator Porter(Request.Translate);
  std::vector<Unit> Units = chooseUnits(*Files, Known, Request.Compile);
  if (Error E = addUnits(Porter, Units, Request.Jobs))
    return E;
  for (const SourceFile &File : Files->Code)
    Porter.addByTokens(File);
  Translation Result = Porter.finish();
  noteShortcuts(*Files, Result);

  ProjectPort Port{.Findings = std::move(Result.Findings),
                   .Inspection = std::move(Result.Inspection)};
  append_range(Port.Findings, Files->Findings);
  SearchPath Folders;
  for (const Unit &Each : Units)
    addIncludeFolders(Each.Options.Flags, Folders);
  Layout Places(Request, *Files);
  Places.arrange(std::move(Result.Files), Folders, Port);
  for (const std::string &Path : Files->Others) {
    const OutputFile &File =
        Port.Files.emplace_back(carryOver(Path, Places, Port.Findings));
    if (Request.Where == Destination::Folder)
      reportOutsidePaths(Path, File.Original, Files->Root, Port.Findings);
  }
  sortFindings(Port.Findings);
  if (Request.Where != Destination::Stream)
    if (Error E = checkDestinations(Port.Files, Request.Where))
      return E;
  return Port;
}

} // namespace gpuport
