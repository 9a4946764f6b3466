#include "Translate/Project/Mentions.h"

#include "Project/Paths.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
namespace path = llvm::sys::path;

namespace gpuport {
namespace {

/// Larger files are data.
constexpr uint64_t MaxProseBytes = 1 << 20;

unsigned lineOf(StringRef Part, StringRef Text) {
  return Text.take_front(Part.data() - Text.data()).count('\n') + 1;
}

/// The first name of a .cu file in \p Text that \p Renamed has.
StringRef firstRenamed(StringRef Text, const StringMap<std::string> &Renamed) {
  auto IsNamePart = [](char C) {
    return isAlnum(C) || StringRef("_-+.").contains(C);
  };
  for (size_t At = Text.find(".cu"); At != StringRef::npos;
       At = Text.find(".cu", At + 1)) {
    size_t Start = At;
    while (Start > 0 && IsNamePart(Text[Start - 1]))
      --Start;
    StringRef Name = Text.drop_front(Start).take_while(IsNamePart).rtrim('.');
    if (Renamed.contains(Name))
      return Name;
  }
  return "";
}

void reportRenamed(const ProjectModel &Model, ProjectPort &Port) {
  StringMap<std::string> Renamed;
  for (const OutputFile &File : Port.Files)
    if (File.From.ends_with(".cu") && !File.To.ends_with(".cu"))
      Renamed[path::filename(File.From)] = path::filename(File.To);
  for (const OutputFile &File : Port.Files) {
    uint64_t Size = 0;
    if (Renamed.empty() || Model.Files.BuildFiles.contains(File.From) ||
        Model.isLeftAlone(File.From) || sys::fs::file_size(File.From, Size) ||
        Size > MaxProseBytes)
      continue;
    std::string Text =
        File.Text ? File.Original
                  : expectedToOptional(readFile(File.From)).value_or("");
    StringRef Name = File.Text || StringRef(Text).contains('\0')
                         ? ""
                         : firstRenamed(Text, Renamed);
    std::vector<RawToken> Tokens =
        File.Text && StringRef(Text).contains(".cu\"")
            ? lexRaw(Text)
            : std::vector<RawToken>();
    for (auto [Before, Token] :
         zip(Tokens, drop_begin(Tokens, !Tokens.empty())))
      if (Name.empty() && Token.Kind == clang::tok::string_literal &&
          Before.Text != "include" && Token.Text.ends_with(".cu\""))
        Name = firstRenamed(Token.Text, Renamed);
    if (!Name.empty())
      Port.Findings.push_back(
          {"build-file",
           Severity::Warning,
           {File.From, lineOf(Name, Text)},
           formatv("this names '{0}', which is now '{1}'", Name, Renamed[Name]),
           "change the name here, and wherever else this file has it"});
  }
}

/// Presets, container recipes, CI settings and the like, which are only copied.
void reportToolchain(const ProjectModel &Model, ProjectPort &Port) {
  static const Regex Settings(
      "^(Dockerfile|Containerfile)|\\.(cfg|def|in|ini|json|py|toml|ya?ml)$");
  static const Regex Named("(^|[^A-Za-z0-9_])(nvcc|CMAKE_CUDA_[A-Z_]+|nvidia/"
                           "cuda|/usr/local/cuda)([^A-Za-z0-9_]|$)");
  for (const OutputFile &File : Port.Files) {
    uint64_t Size = 0;
    if (File.Text || !Settings.match(path::filename(File.From)) ||
        Model.isLeftAlone(File.From) || sys::fs::file_size(File.From, Size) ||
        Size > MaxProseBytes)
      continue;
    std::string Text = expectedToOptional(readFile(File.From)).value_or("");
    if (SmallVector<StringRef> Groups; Named.match(Text, &Groups))
      Port.Findings.push_back(
          {"build-file",
           Severity::Warning,
           {File.From, lineOf(Groups[2], Text)},
           formatv("this file is copied as it is, and names '{0}'", Groups[2]),
           "replace CUDA's toolchain with ROCm's here"});
  }
}

void reportOutsidePaths(const ProjectModel &Model, ProjectPort &Port) {
  for (const OutputFile &File : Port.Files) {
    if (!Model.Files.BuildFiles.contains(File.From) || File.From == File.To)
      continue;
    for (const auto &[Word, Line] : pathsNamedIn(File.From, File.Original)) {
      // "cd .." is said from some other folder.
      if (!Word.starts_with("..") ||
          Word.find_first_not_of("./") == std::string::npos ||
          isWithin(canonicalPath(joinPath(path::parent_path(File.From), Word)),
                   Model.Files.Root))
        continue;
      bool IsLost = !sys::fs::exists(canonicalPath(
          joinPath(canonicalPath(path::parent_path(File.To)), Word)));
      bool Builds =
          Model.Files.BuildFiles.at(File.From) != BuildFileKind::Script;
      Port.Findings.push_back(
          {"build-file",
           IsLost && Builds ? Severity::Error : Severity::Warning,
           {File.From, Line},
           formatv("'{0}' is outside what was ported{1}", Word,
                   IsLost ? ", and the port cannot reach it" : ""),
           "port a folder that holds it too, or correct the path"});
    }
  }
}

} // namespace

void reportMentions(const ProjectModel &Model, ProjectPort &Port) {
  reportRenamed(Model, Port);
  reportToolchain(Model, Port);
  reportOutsidePaths(Model, Port);
}

} // namespace gpuport
