#include "Translate/Project/Database.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Translate/Project/Inventory.h"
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
      sys::path::parent_path(Project.Commands.begin()->first).str();
  for (const auto &[Path, Command] : Project.Commands)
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

  Database Project;
  std::string Home = canonicalPath(sys::path::parent_path(File));
  for (const CompileCommand &Entry : Entries->getAllCompileCommands()) {
    SmallString<256> Folder(Entry.Directory), Source(Entry.Filename);
    sys::path::make_absolute(Home, Folder);
    sys::path::make_absolute(Folder, Source);
    Expected<CompilerCommand> Command =
        parseCompilerCommand(Entry.CommandLine, Folder);
    if (!Command)
      return Command.takeError();
    Project.Commands.try_emplace(canonicalPath(Source), std::move(*Command));
  }
  if (Project.Commands.empty())
    return usageError("'" + File + "' lists no files");
  Project.Root = findRoot(Project, Home);
  return Project;
}

} // namespace gpuport
