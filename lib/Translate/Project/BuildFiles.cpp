#include "Translate/Project/BuildFiles.h"

#include "Support/Files.h"
#include "Translate/Project/BuildLine.h"
#include "Translate/Project/Inventory.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gpuport {
namespace {

size_t commentStart(StringRef Line) {
  bool Quoted = false;
  for (auto [Index, C] : enumerate(Line)) {
    Quoted ^= C == '"';
    if (C == '#' && !Quoted && (Index == 0 || Line[Index - 1] != '\\'))
      return Index;
  }
  return Line.rtrim("\r\n").size();
}

std::vector<BuildLine> splitLines(StringRef Path, StringRef Text) {
  std::vector<BuildLine> Lines;
  while (!Text.empty()) {
    StringRef Line =
        Text.take_front(std::min(Text.find('\n'), Text.size()) + 1);
    Text = Text.drop_front(Line.size());
    size_t End = commentStart(Line);
    Lines.push_back({Line.take_front(End).str(),
                     Line.drop_front(End).str(),
                     {Path.str(), unsigned(Lines.size() + 1)}});
  }
  return Lines;
}

/// The words of \p Line that name a file or folder from that of the build file.
std::vector<StringRef> existingPaths(const BuildLine &Line) {
  SmallVector<StringRef> Words;
  SplitString(Line.Code, Words, " \t()\"=;");
  std::vector<StringRef> Paths;
  for (StringRef Word : Words) {
    Word.consume_front("-I");
    Word.consume_front("${CMAKE_CURRENT_SOURCE_DIR}/");
    if (!Word.empty() && sys::path::is_relative(Word) &&
        sys::fs::exists(
            joinPath(sys::path::parent_path(Line.Where.File), Word)))
      Paths.push_back(Word);
  }
  return Paths;
}

void portPaths(BuildLine &Line, StringRef Extension) {
  Line.replace("\\.cu([^A-Za-z0-9_.]|$)", (Extension + "\\1").str());
  Line.replace("([Cc][Uu][Dd][Aa][^ /]*)/lib64", "\\1/lib");
  Line.replace("/(usr/local|opt)/cuda(-[0-9.]+)?", "/opt/rocm");
}

void reportLeftovers(BuildLine &Line) {
  Line.report("(^|[ \t])--?(ptx|cubin|fatbin|dlink|device-link|lib)([ \t]|$)",
              Severity::Error, "is a step that hipcc does not have",
              "hipcc makes GPU code alone with --genco, and links device code "
              "with -fgpu-rdc");
  Line.report("(-l|CUDA::)(cu(blas|dnn|fft|tensor|pti|file|libos)|npp|nv[a-zA-"
              "Z])[A-Za-z_]*",
              Severity::Error, "is a CUDA library that is not ported",
              "link its ROCm counterpart, if it has one");
  Line.report("nvidia-smi|nvprof|cuda-gdb|cuda-memcheck|compute-sanitizer|"
              "cuobjdump|(^|[ \t])(nsys|ncu) ",
              Severity::Warning, "is an NVIDIA tool",
              "ROCm has amd-smi, rocprofv3, rocgdb and llvm-objdump");
}

} // namespace

BuildSystem buildSystemOf(StringRef Path) {
  std::string Name = sys::path::filename(Path).lower();
  StringRef Extension = sys::path::extension(Name);
  if (Name == "cmakelists.txt" || Extension == ".cmake")
    return BuildSystem::CMake;
  if (is_contained({"makefile", "gnumakefile"}, sys::path::stem(Name)) &&
      !Extension.starts_with(".prehip"))
    return BuildSystem::Make;
  return Extension == ".mk" ? BuildSystem::Make : BuildSystem::None;
}

std::vector<std::string> includeFoldersOf(StringRef Path) {
  std::vector<std::string> Folders;
  for (const BuildLine &Line :
       splitLines(Path, expectedToOptional(readFile(Path)).value_or("")))
    for (StringRef Word : existingPaths(Line))
      if (std::string Folder = joinPath(sys::path::parent_path(Path), Word);
          sys::fs::is_directory(Folder))
        Folders.push_back(Folder);
  return Folders;
}

void reportOutsidePaths(StringRef Path, StringRef Text, StringRef Root,
                        std::vector<Finding> &Findings) {
  for (const BuildLine &Line : splitLines(Path, Text))
    for (StringRef Word : existingPaths(Line))
      if (Word.starts_with("..") &&
          !isWithin(canonicalPath(joinPath(sys::path::parent_path(Path), Word)),
                    Root))
        Findings.push_back(
            {"build-file", Severity::Warning, Line.Where,
             ("'" + Word + "' is outside what was ported").str(),
             "port a folder that holds it too, or correct the path"});
}

std::string portBuildFile(StringRef Path, StringRef Text, StringRef Extension,
                          std::vector<Finding> &Findings) {
  std::vector<BuildLine> Lines = splitLines(Path, Text);
  if (buildSystemOf(Path) == BuildSystem::CMake)
    portCMakeFile(Lines, Extension);
  else
    portMakefile(Lines);
  std::string Result;
  for (BuildLine &Line : Lines) {
    portPaths(Line, Extension);
    if (!Line.matches("^[ \t@]*(echo|printf|message)"))
      reportLeftovers(Line);
    append_range(Findings, Line.Findings);
    Result += Line.Code + Line.Rest;
  }
  return Result;
}

} // namespace gpuport
