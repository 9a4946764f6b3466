#include "Verify/Tree.h"

#include "Frontend/RawLexer.h"
#include "Support/Files.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace gpuport {
namespace {

/// The source files that share a name but for their extensions.
struct Unit {
  std::vector<std::string> Paths;
  bool HasMain = false;
};

using Units = std::map<std::string, Unit>;

/// "a" for a.cu, a.hip, a.cu.cpp and a.hip.cpp.
std::string withoutExtensions(StringRef Path) {
  Path = Path.drop_back(path::extension(Path).size());
  if (!Path.consume_back(".cu"))
    Path.consume_back(".hip");
  return Path.str();
}

Expected<std::vector<std::string>> listSources(StringRef Root) {
  std::vector<std::string> Paths;
  std::error_code Problem;
  for (sys::fs::recursive_directory_iterator
           Entry(Root, Problem, /*follow_symlinks=*/false),
       End;
       !Problem && Entry != End; Entry.increment(Problem)) {
    StringRef Name = path::filename(Entry->path());
    if (Name.starts_with(".") || Name == "CMakeFiles")
      Entry.no_push();
    else if (roleOf(Name) == FileRole::Source &&
             !sys::fs::is_directory(Entry->path()))
      Paths.push_back(Entry->path());
  }
  if (Problem)
    return usageError("cannot read '" + Root + "': " + Problem.message());
  sort(Paths);
  return Paths;
}

Expected<Units> readUnits(StringRef Root) {
  Expected<std::vector<std::string>> Paths = listSources(Root);
  if (!Paths)
    return Paths.takeError();
  StringSet<> Included, Programs;
  for (const std::string &Path : *Paths) {
    // A file that cannot be read is a program, so that it gets its error.
    std::optional<SourceFile> File = expectedToOptional(readSource(Path));
    std::vector<RawToken> Tokens =
        File ? lexRaw(File->Text) : std::vector<RawToken>();
    if (!File || definesMain(Tokens))
      Programs.insert(Path);
    for (const IncludeDirective &Include : findIncludes(Tokens))
      Included.insert(path::filename(Include.Name));
  }
  Units Found;
  for (StringRef Path : *Paths) {
    if (!Programs.contains(Path) && Included.contains(path::filename(Path)))
      continue;
    Unit &Same =
        Found[withoutExtensions(Path.drop_front(Root.size()).ltrim('/'))];
    Same.Paths.push_back(Path.str());
    Same.HasMain |= Programs.contains(Path);
  }
  return Found;
}

void findUnpaired(const Units &Own, const Units &Others, StringRef OtherRoot,
                  std::vector<Finding> &Unpaired) {
  for (const auto &[Name, Files] : Own)
    if (!Others.contains(Name))
      Unpaired.push_back(
          {"unpaired-file",
           Severity::Error,
           {Files.Paths.front()},
           formatv("'{0}' has no source file named '{1}'", OtherRoot, Name),
           "the two trees must have the same source files, but for their "
           "extensions"});
}

/// The programs in the folder of \p Helper, or else in the nearest one above.
std::vector<ProgramPair *> nearestPrograms(StringRef Helper,
                                           std::vector<ProgramPair> &Programs) {
  std::vector<ProgramPair *> Near;
  for (StringRef Folder = Helper; Near.empty() && !Folder.empty();) {
    Folder = path::parent_path(Folder);
    for (ProgramPair &Program : Programs)
      if (path::parent_path(Program.Name) == Folder)
        Near.push_back(&Program);
    for (ProgramPair &Program : Near.empty() ? MutableArrayRef(Programs)
                                             : MutableArrayRef<ProgramPair>())
      if (Folder.empty() || Program.Name.starts_with((Folder + "/").str()))
        Near.push_back(&Program);
  }
  return Near;
}

Expected<Pairing> pairTrees(StringRef CudaRoot, StringRef HipRoot) {
  Units Cuda, Hip;
  if (Error E = readUnits(CudaRoot).moveInto(Cuda))
    return E;
  Pairing Result;
  if (!HipRoot.empty()) {
    if (Error E = readUnits(HipRoot).moveInto(Hip))
      return E;
    findUnpaired(Cuda, Hip, HipRoot, Result.Unpaired);
    findUnpaired(Hip, Cuda, CudaRoot, Result.Unpaired);
  }
  if (none_of(make_second_range(Cuda), std::mem_fn(&Unit::HasMain)))
    return usageError("'" + CudaRoot + "' holds no program",
                      "a program is a source file that defines main");
  for (const auto &[Name, Files] : Cuda)
    if (Files.HasMain)
      Result.Programs.push_back({Name, Files.Paths, Hip[Name].Paths,
                                 path::parent_path(Files.Paths.front()).str()});
  for (const auto &[Name, Files] : Cuda)
    for (ProgramPair *Program : Files.HasMain
                                    ? std::vector<ProgramPair *>()
                                    : nearestPrograms(Name, Result.Programs)) {
      append_range(Program->Cuda, Files.Paths);
      append_range(Program->Hip, Hip[Name].Paths);
    }
  if (!HipRoot.empty())
    erase_if(Result.Programs, [&](const ProgramPair &Program) {
      return Hip[Program.Name].Paths.empty();
    });
  return Result;
}

} // namespace

std::vector<std::string> Pairing::allFiles() const {
  std::vector<std::string> Paths;
  for (const ProgramPair &Pair : Programs)
    append_range(Paths, concat<const std::string>(Pair.Cuda, Pair.Hip));
  return Paths;
}

Expected<Pairing> findPairs(StringRef Cuda, StringRef Hip) {
  for (StringRef Path : {Cuda, Hip.empty() ? Cuda : Hip})
    if (std::error_code Problem =
            sys::fs::access(Path, sys::fs::AccessMode::Exist))
      return usageError("cannot read '" + Path + "': " + Problem.message());
  if (!Hip.empty() && sys::fs::is_directory(Cuda) != sys::fs::is_directory(Hip))
    return usageError("one of '" + Cuda + "' and '" + Hip +
                          "' is a folder, and the other is not",
                      "compare two files, or two folders");
  if (sys::fs::is_directory(Cuda))
    return pairTrees(Cuda, Hip);
  ProgramPair Pair = {withoutExtensions(path::filename(Cuda)), {Cuda.str()}};
  if (!Hip.empty())
    Pair.Hip = {Hip.str()};
  return Pairing{{Pair}};
}

} // namespace gpuport
