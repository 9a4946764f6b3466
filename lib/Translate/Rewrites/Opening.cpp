// The top of a port. nvcc includes CUDA's runtime header before a file's first
// line, out of reach of the user's macros; HIP's must be put in such a place.
// The support code follows the system headers that open the file.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/Rewrites/StandIns.h"
#include "Translate/SupportCode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral RuntimeHeader = "hip/hip_runtime.h";

class Opening {
public:
  explicit Opening(FilePort &F)
      : F(F), Code(F.Code), Guard(includeGuard(Code)), Depth(Guard ? 1 : 0) {
    skipGuards();
  }

  void write() {
    portForwardedCalls();
    std::string Support = supportCode();
    bool WantsRuntime = !Support.empty() || !F.Notes.OpeningLines.empty() ||
                        includesInterop() ||
                        (F.Notes.NeedsRuntime && usesCuda());
    unsigned Top = topOffset();
    int End = endOfSystemIncludes();
    unsigned After = End == First ? Top : Code.lineEndAfter(End - 1);
    bool IsConditional = WantsRuntime && mayBeReadWithoutHip();
    if (IsConditional) {
      insert(After,
             "#if defined(__HIPCC__) || "
             "defined(__HIP_PLATFORM_AMD__)\n#include <" +
                 RuntimeHeader.str() + ">\n",
             0);
      insert(After, "#endif\n", 4);
    } else if (WantsRuntime && !opensWithRuntime(End)) {
      insert(Top,
             "#include <" + RuntimeHeader.str() + ">\n" +
                 (Code.directiveOf(First) ? "" : "\n"),
             0);
      Included.insert(RuntimeHeader.str());
    }
    for (auto &[Line, Hip] : F.Includes)
      rewriteInclude(*Line, Hip);

    if (std::string Lines = standardIncludes() + lateHalves(Support, End);
        !Lines.empty())
      insert(After, Lines, 1);
    if (!F.Notes.OpeningLines.empty())
      insert(After, join(F.Notes.OpeningLines, "\n") + "\n", 3);
    F.Rewrite = SupportRewrite;
    if (F.Options.SharedSupport && !Support.empty())
      insert(After, renderSupportInclude(F.Support, SupportHeaderName), 2);
    else if (!Support.empty())
      insert(After, End == First ? Support + "\n" : "\n" + Support, 2);
  }

private:
  /// Ports the calls in the functions that Addresses.cpp wrote.
  void portForwardedCalls() {
    for (const std::string &Line : std::exchange(F.Notes.OpeningLines, {})) {
      std::string Ported = Line;
      Tokens Words(Line);
      for (int I : Words.find("return"))
        if (const ApiName *Name = findApiName(Words[I + 1].Text))
          Ported.replace(Words[I + 1].Offset, Name->Cuda.size(),
                         targetForAnyCall(F, *Name));
      F.Notes.OpeningLines.insert(Ported);
    }
  }

  void skipGuards() {
    while (const DirectiveLine *Line = Code.directiveOf(First)) {
      bool IsGuard = Guard && Line <= Guard;
      if (!IsGuard && Code.text({First + 1, Line->Span.Last}) != "pragma once")
        break;
      First = Line->Span.Last + 1;
    }
  }

  /// Above the first line of code, and above the comment that belongs to it.
  unsigned topOffset() const {
    if (First == Code.size())
      return Code.text().size();
    unsigned Top = Code.lineStart(Code[First].Offset);
    unsigned Floor = First > 0 ? Code.lineEndAfter(First - 1) : 0;
    bool IsInclude = Code[First + 1] == "include";
    for (const Token &Comment : reverse(Code.comments())) {
      if (Comment.Offset >= Top || Comment.Offset < Floor)
        continue;
      bool Touches = Code.text().slice(Comment.end(), Top).count('\n') <= 1;
      if (Comment.end() <= Top && (IsInclude || !Touches))
        break;
      Top = Code.lineStart(Comment.Offset);
    }
    return Top;
  }

  const std::string *portOf(const DirectiveLine *Line) const {
    for (const auto &[Include, Hip] : F.Includes)
      if (Include == Line)
        return &Hip;
    return nullptr;
  }

  int endOfSystemIncludes() const {
    int End = First;
    while (const DirectiveLine *Line = Code.directiveOf(End)) {
      std::optional<IncludedName> Header = Code.includedName(*Line);
      bool IsSystem = Header &&
                      !F.Notes.UserIncludes.contains(Code[End].Offset) &&
                      (Header->Angled || portOf(Line));
      // The headers that support code includes must see these too.
      if (!IsSystem &&
          !(Line->Name == "define" && isHeaderSwitch(Code[End + 2].Text)))
        break;
      End = Line->Span.Last + 1;
    }
    return End;
  }

  /// Whether the runtime's is the first of the vendor's headers, before \p End.
  bool opensWithRuntime(int End) const {
    for (const auto &[Line, Hip] : F.Includes)
      if (Hip != ApiName::Dropped)
        return Hip == RuntimeHeader && Line->Span.First < End;
    return false;
  }

  /// Unlike CUDA's, HIP's OpenGL header does not include the runtime's.
  bool includesInterop() const {
    return is_contained(make_second_range(F.Includes), "hip/hip_gl_interop.h");
  }

  bool usesCuda() const {
    return !F.Statistics.Ported.empty() || !F.Statistics.Unported.empty() ||
           !F.Notes.UserIncludes.empty() || !F.Notes.Edits.empty() ||
           !Code.find("<<<").empty();
  }

  void rewriteInclude(const DirectiveLine &Line, const std::string &Hip) {
    bool Repeats = Line.Depth == Depth && !Included.insert(Hip).second;
    IncludedName Header = *Code.includedName(Line);
    if (Hip == ApiName::Dropped || (Repeats && Hip != Header.Name)) {
      ByteRange Whole{Code.lineStart(Code[Line.Span.First].Offset),
                      Code.lineEndAfter(Line.Span.Last)};
      // A comment that shares the line stays.
      ByteRange Own = F.bytes(Line.Span);
      bool Alone = Code.text().slice(Whole.Begin, Whole.End).trim() ==
                   Code.text(Line.Span);
      F.Notes.Edits.replace(Alone ? Whole : Own, "", F.Rewrite);
    } else if (Hip != Header.Name) {
      F.Notes.Edits.replace(
          {Header.Offset,
           static_cast<unsigned>(Header.Offset + Header.Name.size())},
          Hip, F.Rewrite);
    }
  }

  std::string standardIncludes() const {
    std::string Lines;
    for (const std::string &Header : F.Notes.Headers)
      if (none_of(Code.directives(), [&](const DirectiveLine &Line) {
            std::optional<IncludedName> Name = Code.includedName(Line);
            return Name && Name->Name == Header && Line.Depth == Depth;
          }))
        Lines += "#include <" + Header + ">\n";
    return Lines;
  }

  /// The support code's templates must see the functions on halves, also if the
  /// file includes those only after \p End.
  std::string lateHalves(StringRef Support, int End) const {
    std::string Lines;
    for (const auto &[Line, Hip] : F.Includes)
      if (Line->Span.First >= End && Line->Depth == Depth &&
          is_contained({"hip/hip_fp16.h", "hip/hip_bf16.h"}, Hip) &&
          !Support.contains(Hip) && Regex("__h[a-z]+2?\\(").match(Support))
        Lines += "#include <" + Hip + ">\n";
    return Lines;
  }

  std::string supportCode() {
    for (const Edit &Change : F.Notes.Edits)
      collectSupportNames(Change.Text, F.Support);
    for (const std::string &Line : F.Notes.OpeningLines)
      collectSupportNames(Line, F.Support);
    bool StandsAlone = F.Notes.UserIncludes.empty() &&
                       !Code.find("main").empty() && F.Notes.Checked &&
                       !F.Program.HasManyFiles;
    return shielded(renderSupport(F.Support, /*Guarded=*/!StandsAlone),
                    F.Notes.OuterMacros);
  }

  /// Whether the file changes only within conditionals, and so may be a header
  /// that a host compiler reads with no toolkit at all.
  bool mayBeReadWithoutHip() const {
    ArrayRef<DirectiveLine> Lines = Code.directives();
    auto IsConditional = [&](unsigned Offset) {
      const auto *Next = partition_point(Lines, [&](const DirectiveLine &Line) {
        return Code[Line.Span.First].Offset <= Offset;
      });
      if (Next == Lines.begin())
        return false;
      const DirectiveLine &Last = Next[-1];
      return Last.Depth + (Last.isCondition() || Last.Name == "else") > Depth;
    };
    return !F.Notes.NeedsRuntime && F.Program.HasManyFiles &&
           !F.Notes.Edits.empty() &&
           all_of(
               F.Includes,
               [&](const auto &Each) { return Each.first->Depth > Depth; }) &&
           all_of(F.Notes.Edits, [&](const Edit &Change) {
             return Change.Rewrite == "comments" || IsConditional(Change.Begin);
           });
  }

  void insert(unsigned Offset, const std::string &Lines, unsigned Rank) {
    F.Notes.Edits.insertLines(Offset, join(split(Lines, '\n'), Code.newline()),
                              F.Rewrite, Rank);
  }

  FilePort &F;
  const Tokens &Code;
  const DirectiveLine *Guard;
  /// Of the directives that hold whatever is defined.
  int Depth;
  /// The first token after the guards.
  int First = 0;
  NameSet Included;
};

} // namespace

const DirectiveLine *includeGuard(const Tokens &Code) {
  ArrayRef<DirectiveLine> Lines = Code.directives();
  if (!Lines.empty() && Lines[0].Name == "pragma" && Lines[0].Span.First == 0)
    Lines = Lines.drop_front();
  if (Lines.size() < 3 || !Lines[0].Name.starts_with("if") ||
      Lines[1].Name != "define")
    return nullptr;
  int Start = Lines[0].Span.First;
  bool Encloses =
      (Start == 0 || Code.directiveOf(Start - 1)) &&
      Lines.back().Span.Last == Code.size() - 1 &&
      all_of(Lines.drop_front().drop_back(),
             [](const DirectiveLine &Line) { return Line.Depth > 0; });
  return Encloses && Lines[1].Span.First == Lines[0].Span.Last + 1 &&
                 Code.contains(Lines[0].Span,
                               Code[Lines[1].Span.First + 2].Text)
             ? &Lines[1]
             : nullptr;
}

void writeOpening(FilePort &F) { Opening(F).write(); }

} // namespace gpuport
