#include "Translate/SingleSource.h"

#include "Translate/ApiMap.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/Translate.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Whether a macro could do what \p Change does.
bool isPlainRenaming(const Edit &Change, const Tokens &Code) {
  static const Regex OneName("^(gpuport::)?[A-Za-z_][A-Za-z0-9_]*$");
  int Index = Code.indexAt(Change.Begin);
  const Token &Word = Code[Index];
  const DirectiveLine *Line = Code.directiveOf(Index);
  const ApiName *Name = Word.isWord() ? findApiName(Word.Text) : nullptr;
  // HIP's own headers may use a name that lacks NVIDIA's prefix.
  return Change.Role == Edit::Replaces && Word.Offset == Change.Begin &&
         Word.end() == Change.End && Name && Name->hasVendorPrefix() &&
         !Word.Text.starts_with("_") && OneName.match(Change.Text) &&
         (!Line || (Line->Name == "define" && Index > Line->Span.First + 2));
}

/// The offsets at which a directive may be put: the starts of lines that are
/// within no token, comment or directive, and the end.
std::vector<unsigned> lineBreaks(const Tokens &Code) {
  StringRef Text = Code.text();
  std::vector<bool> IsInside(Text.size() + 1);
  auto Cover = [&](unsigned Begin, unsigned End) {
    std::fill(IsInside.begin() + Begin + 1,
              IsInside.begin() + std::max(End, Begin + 1), true);
  };
  for (int I : Code.indices())
    Cover(Code[I].Offset, Code[I].end());
  for (const Token &Comment : Code.comments())
    Cover(Comment.Offset, Comment.end());
  for (const DirectiveLine &Line : Code.directives())
    Cover(Code[Line.Span.First].Offset, Code[Line.Span.Last].end());
  std::vector<unsigned> Breaks = {Text.starts_with("\xef\xbb\xbf") ? 3U : 0U};
  for (size_t At = Text.find('\n'); At != StringRef::npos;
       At = Text.find('\n', At + 1))
    if (!IsInside[At + 1] && !Text.take_front(At).rtrim('\r').ends_with("\\"))
      Breaks.push_back(At + 1);
  if (Breaks.back() != Text.size())
    Breaks.push_back(Text.size());
  return Breaks;
}

std::string portOf(const FileNotes &File, ByteRange Lines,
                   ArrayRef<const Edit *> Changes) {
  std::string Text;
  unsigned Done = Lines.Begin;
  for (const Edit *Change : Changes)
    if (Change->Begin >= Done) {
      Text +=
          StringRef(File.Text).slice(Done, Change->Begin).str() + Change->Text;
      Done = std::max(Change->Begin, Change->End);
    }
  return Text + StringRef(File.Text).slice(Done, Lines.End).str();
}

/// The expression of the one conditional directive in \p Line.
std::string conditionOf(const std::string &Line) {
  Tokens Code(Line);
  const DirectiveLine &Directive = Code.directives().front();
  std::string Operand =
      Code.text({Directive.Span.First + 2, Directive.Span.Last}).str();
  if (!Directive.Name.ends_with("def"))
    return Operand;
  return (Directive.Name.ends_with("ndef") ? "!defined(" : "defined(") +
         Operand + ")";
}

std::string bothConditions(StringRef Name, const std::string &Cuda,
                           const std::string &Hip) {
  static const Regex OneTest(
      "^(! *)?defined *\\(? *__(CUDACC|NVCC|CUDA_ARCH)__ *\\)?$");
  std::string Before = conditionOf(Cuda), After = conditionOf(Hip);
  std::string Start = Name.starts_with("el") ? "#elif " : "#if ";
  if (OneTest.match(Before))
    return Start + Before + (Before.starts_with("!") ? " && " : " || ") + After;
  return formatv("{0}defined(USE_HIP) ? ({1}) : ({2})", Start, After, Before);
}

struct Hunk {
  ByteRange Lines;
  /// The directive, if that is all there is to it and it has a condition.
  const DirectiveLine *Condition = nullptr;
  bool CutsConditional = false;
};

Hunk hunkOf(const Edit &Change, const Tokens &Code, ArrayRef<unsigned> Breaks) {
  unsigned End = std::max(Change.Begin, Change.End);
  Hunk Result{{upper_bound(Breaks, std::max(Change.Begin, Breaks.front()))[-1],
               *lower_bound(Breaks, End)}};
  bool AddsLines = End == Result.Lines.Begin && Change.Text.ends_with('\n');
  if (Result.Lines.End == Result.Lines.Begin && !AddsLines &&
      End != Breaks.back())
    Result.Lines.End = *upper_bound(Breaks, End);
  int First = Code.indexAt(Result.Lines.Begin),
      Last = Code.indexAt(Result.Lines.End) - 1;
  for (int I = First; I <= Last; ++I)
    if (const DirectiveLine *Line = Code.directiveOf(I);
        Line && (Line->isCondition() || Line->Name == "else" ||
                 Line->Name == "endif")) {
      bool IsAll = Line->Span.First == First && Line->Span.Last == Last;
      Result.Condition = IsAll && Line->isCondition() ? Line : nullptr;
      Result.CutsConditional = !Result.Condition;
    }
  return Result;
}

/// After the include guard, and before any code.
unsigned headerPlace(const Tokens &Code, ArrayRef<unsigned> Breaks) {
  int First = 0;
  const DirectiveLine *Guard = includeGuard(Code);
  while (const DirectiveLine *Line = Code.directiveOf(First)) {
    if (!(Guard && Line <= Guard) &&
        Code.text({First + 1, Line->Span.Last}) != "pragma once")
      break;
    First = Line->Span.Last + 1;
  }
  return First ? *lower_bound(Breaks, Code[First - 1].end())
               : upper_bound(Breaks,
                             std::max(Code[0].Offset, Breaks.front()))[-1];
}

} // namespace

SingleSource::SingleSource(const NotesByFile &Files) {
  NameSet InUse;
  for (const FileNotes &File : make_second_range(Files)) {
    Tokens Code(File.Text);
    for (int I : Code.indices())
      if (Code[I].isWord() && findApiName(Code[I].Text) &&
          !File.Edits.replaces(Code[I].Offset))
        InUse.emplace(Code[I].Text);
    for (const Edit &Change : File.Edits) {
      if (isPlainRenaming(Change, Code)) {
        Renamed.emplace(Code[Code.indexAt(Change.Begin)].Text, Change.Text);
        continue;
      }
      Tokens Written(Change.Text);
      for (int I : Change.Rewrite == "comments" ? seq(0, 0) : Written.indices())
        InUse.emplace(Written[I].Text);
    }
  }
  // A macro would also change the name where the port keeps it.
  std::erase_if(Renamed,
                [&](const auto &Entry) { return InUse.contains(Entry.first); });
}

std::string SingleSource::merge(FileNotes &File) const {
  Tokens Code(File.Text);
  std::vector<unsigned> Breaks = lineBreaks(Code);
  std::vector<const Edit *> Changes;
  std::vector<Hunk> Hunks;
  for (const Edit &Change : File.Edits) {
    if (Change.Rewrite == "comments")
      continue;
    Changes.push_back(&Change);
    auto Macro = Renamed.find(Code[Code.indexAt(Change.Begin)].Text);
    if (isPlainRenaming(Change, Code) && Macro != Renamed.end() &&
        Macro->second == Change.Text)
      continue;
    Hunk Next = hunkOf(Change, Code, Breaks);
    if (Next.CutsConditional)
      File.Findings.push_back({checks::Unported, Severity::Error,
                               File.locate(Change.Begin),
                               "the port changes code that a conditional cuts "
                               "through, so one source cannot hold both",
                               "write this place for both vendors by hand"});
    else if (Hunks.empty() || Next.Lines.Begin > Hunks.back().Lines.End ||
             (Next.Lines.Begin == Hunks.back().Lines.End &&
              (Next.Condition || Hunks.back().Condition)))
      Hunks.push_back(Next);
    else
      Hunks.back().Lines.End = std::max(Hunks.back().Lines.End, Next.Lines.End);
  }
  if (Changes.empty())
    return File.Text;

  StringRef Text = File.Text;
  std::string End = Code.newline().str();
  unsigned Done =
      std::min(headerPlace(Code, Breaks),
               Hunks.empty() ? UINT_MAX : Hunks.front().Lines.Begin);
  std::string Merged = (Text.take_front(Done) + "#include \"" +
                        CompatibilityHeaderName + "\"" + End)
                           .str();
  ArrayRef<const Edit *> Rest = Changes;
  for (const Hunk &Each : Hunks) {
    Rest = Rest.drop_while(
        [&](const Edit *Change) { return Change->Begin < Each.Lines.Begin; });
    ArrayRef<const Edit *> Own = Rest.take_while([&](const Edit *Change) {
      return Change->Begin < Each.Lines.End ||
             (Change->Begin == Each.Lines.End && Change->End <= Change->Begin &&
              !Each.Condition &&
              (Change->Text.ends_with('\n') || Change->Begin == Text.size()));
    });
    Rest = Rest.drop_front(Own.size());
    std::string Cuda = Text.slice(Each.Lines.Begin, Each.Lines.End).str(),
                Hip = portOf(File, Each.Lines, Own);
    Merged += Text.slice(std::exchange(Done, Each.Lines.End), Each.Lines.Begin);
    for (std::string *Version : {&Cuda, &Hip})
      if (!Version->empty() && !Version->ends_with('\n'))
        *Version += End;
    if (Each.Condition)
      Merged += bothConditions(Each.Condition->Name, Cuda, Hip) + End;
    else if (Hip.empty())
      Merged += formatv("#ifndef USE_HIP{0}{1}#endif{0}", End, Cuda);
    else if (Cuda.empty())
      Merged += formatv("#ifdef USE_HIP{0}{1}#endif{0}", End, Hip);
    else
      Merged +=
          formatv("#ifdef USE_HIP{0}{1}#else{0}{2}#endif{0}", End, Hip, Cuda);
  }
  return Merged + Text.drop_front(Done).str();
}

std::string SingleSource::header() const {
  std::string Text =
      R"(// Lets this CUDA code build as HIP too. A HIP compiler turns USE_HIP on.
#pragma once

#if !defined(USE_HIP) && (defined(__HIP__) || defined(__HIP_PLATFORM_AMD__))
#define USE_HIP
#endif

#ifdef USE_HIP
)";
  for (const auto &[Cuda, Hip] : Renamed)
    Text += formatv("#define {0} {1}\n", Cuda, Hip);
  return Text + "#endif\n";
}

} // namespace gpuport
