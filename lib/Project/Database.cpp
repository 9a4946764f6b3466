#include "Project/Database.h"

#include "Project/Paths.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

using namespace clang::tooling;
using namespace llvm;

namespace gpuport {

static std::string findRoot(const Database &Project, StringRef BuildFolder) {
  std::string Cache =
      expectedToOptional(readFile(joinPath(BuildFolder, "CMakeCache.txt")))
          .value_or("");
  StringRef Home = StringRef(Cache)
                       .split("\nCMAKE_HOME_DIRECTORY:INTERNAL=")
                       .second.split('\n')
                       .first;
  if (!Home.empty())
    return Home.str();
  std::string Root =
      sys::path::parent_path(Project.Builds.Compilations.begin()->first).str();
  for (const auto &[Path, Command] : Project.Builds.Compilations)
    Root = commonFolder(Root, Path);
  return isWithin(Root, BuildFolder) ? BuildFolder.str() : Root;
}

Expected<Database> readDatabase(StringRef Path) {
  std::string File = sys::fs::is_directory(Path)
                         ? joinPath(Path, "compile_commands.json")
                         : Path.str();
  Expected<std::string> Text = readFile(File);
  if (!Text)
    return Text.takeError();
  // Clang's reader would print its own complaints about the syntax.
  StringRef Json = *Text;
  Json.consume_front("\xef\xbb\xbf");
  if (Error E = json::parse(Json).takeError())
    return usageError("'" + File + "' is not JSON: " + toString(std::move(E)));
  std::string Problem;
  auto Entries = JSONCompilationDatabase::loadFromBuffer(
      Json, Problem, JSONCommandLineSyntax::Gnu);
  if (!Entries)
    return usageError("'" + File +
                      "' is not a compilation database: " + Problem);

  std::vector<BuildStep> Steps;
  std::string Home = canonicalPath(sys::path::parent_path(File));
  for (const CompileCommand &Entry : Entries->getAllCompileCommands()) {
    BuildStep Step{resolvePath(Home, Entry.Directory), Entry.CommandLine};
    if (Error E = parseCompilerCommand(Step.Words, Step.Folder).takeError())
      return E;
    // A launcher such as ccache may come first, and a compiler have any name.
    auto Named = find_if(Step.Words, compilerNamed);
    if (Named != Step.Words.end() && Named - Step.Words.begin() < 2)
      Step.Words.erase(Step.Words.begin(), Named);
    else if (!Step.Words.empty())
      Step.Words.front() = "nvcc";
    if (none_of(Step.Words, [&](StringRef Word) {
          return resolvePath(Step.Folder, Word) ==
                 resolvePath(Step.Folder, Entry.Filename);
        }))
      Step.Words.push_back(Entry.Filename);
    Steps.push_back(std::move(Step));
  }
  Database Project{.Builds = BuildGraph::of(Steps)};
  if (Project.Builds.Compilations.empty())
    return usageError("'" + File + "' lists no files");
  Project.Root = findRoot(Project, Home);
  return Project;
}

} // namespace gpuport
