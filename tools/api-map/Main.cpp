// gpuport-api-map: makes the translator's tables from the installed CUDA and
// ROCm headers, and the supported-API page from those tables.

#include "Derive.h"
#include "Page.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Paths.h"
#include "Translate/SupportCode.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

using namespace gpuport;
using namespace gpuport::apimap;
using namespace llvm;

namespace {

constexpr StringLiteral RulesFile = "lib/Translate/Data/rules.txt";
constexpr StringLiteral MapFile = "lib/Translate/Data/api-map.tsv";
constexpr StringLiteral NotesFile = "lib/Translate/Data/api-notes.tsv";
constexpr StringLiteral HipOnlyFile = "lib/Translate/Data/hip-only.tsv";
constexpr StringLiteral PageFile = "docs/supported-api.md";

cl::OptionCategory Category("gpuport-api-map options");
cl::opt<std::string> Root(cl::Positional, cl::Required,
                          cl::desc("PROJECT_FOLDER"), cl::cat(Category));
cl::opt<bool> Check("check", cl::cat(Category),
                    cl::desc("Write nothing; fail if the map disagrees with "
                             "the headers, or the page with the map"));
cl::opt<std::string>
    OlderRocm("older-rocm", cl::cat(Category), cl::value_desc("folder"),
              cl::desc("The ROCm of the major release before the one that is "
                       "found; by default the cache's ROCm 6"));

cl::opt<bool>
    PrintSupport("print-support", cl::cat(Category),
                 cl::desc("Only print all the support code, as one HIP file"));

ExitOnError OrExit("gpuport-api-map: ");

std::string read(StringRef Name) {
  return OrExit(readFile(joinPath(Root, Name)));
}

void write(StringRef Name, StringRef Text) {
  OrExit(writeFile(joinPath(Root, Name), Text));
}

/// Compares the libraries that are installed. Other releases of the SDKs have
/// other names, so with those only the names that both tables port must agree.
std::vector<std::string> disagreements(StringRef Stored, StringRef Derived) {
  bool SameSdks = Stored.split('\n').first == Derived.split('\n').first;
  StringMap<ApiName> Current;
  StringSet<> Installed;
  for (const ApiName &Name : parseApiMap(Derived)) {
    Current[Name.Cuda] = Name;
    Installed.insert(Name.Library);
  }
  std::vector<std::string> Names;
  for (const ApiName &Old : parseApiMap(Stored)) {
    ApiName New = Current.lookup(Old.Cuda);
    Current.erase(Old.Cuda);
    bool Differs = Old.target() != New.target();
    if (SameSdks ? Installed.contains(Old.Library) &&
                       (Differs || Old.Detail != New.Detail)
                 : Differs && Old.isPorted() && New.isPorted())
      Names.push_back(Old.Cuda.str());
  }
  if (SameSdks)
    for (StringRef Added : Current.keys())
      Names.push_back(Added.str());
  return Names;
}

int check(const ApiTables &Derived) {
  std::string Stored = read(MapFile), Notes = read(NotesFile);
  std::vector<std::string> Stale = disagreements(Stored, Derived.Map);
  if (Stored == Derived.Map && Notes != Derived.Notes)
    Stale.push_back(NotesFile.str());
  if (read(PageFile) != renderPage(parseApiMap(Stored), parseApiNotes(Notes)))
    Stale.push_back(PageFile.str());
  for (const std::string &Name : Stale)
    WithColor::error() << Name << " is out of date; run gpuport-api-map\n";
  return !Stale.empty();
}

int printSupport() {
  std::set<std::string> Names;
  for (const SupportPiece &Piece : supportPieces())
    Names.insert(supportName(Piece.Names.front()));
  outs() << "#include <hip/hip_runtime.h>\n"
         << renderSupport(Names, /*Guarded=*/true);
  return 0;
}

} // namespace

int main(int Argc, char **Argv) {
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Argc, Argv, "Makes gpuport's API map.\n");
  if (PrintSupport)
    return printSupport();
  Sdk Cuda = OrExit(findSdk(Language::Cuda));
  Sdk Hip = OrExit(findSdk(Language::Hip));
  Rules Given = OrExit(parseRules(read(RulesFile)));
  Sdk Older = OrExit(findSdk(Language::Hip, OlderRocm.empty()
                                                ? cachePath("sdk/rocm6/usr")
                                                : OlderRocm.getValue()));
  ApiTables Tables = OrExit(deriveApiMap(Given, Cuda, Hip, Older));
  if (Check)
    return check(Tables);
  write(MapFile, Tables.Map);
  write(NotesFile, Tables.Notes);
  write(HipOnlyFile, OrExit(deriveHipOnly(Cuda, Hip, Older)));
  write(PageFile,
        renderPage(parseApiMap(Tables.Map), parseApiNotes(Tables.Notes)));
}
