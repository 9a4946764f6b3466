// A branch that no parse took is ported by its tokens, which is right for names
// and wrong for what depends on types. Each such branch that a build could turn
// on, and that seems to need its types, is reported.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Whether a macro of the user's decides the condition. Others are the
/// compiler's, the system's or the toolkit's, and stay as they are in the port.
bool isChosenByUser(const Tokens &Code, const DirectiveLine &Line) {
  static const Regex OfSystem(
      "^(_|defined$|WIN(32|64)$|(CUDA|CUDART|CUB|THRUST|CUBLAS)_VER)");
  for (int I = Line.Span.First + 2; I <= Line.Span.Last; ++I)
    if (Code[I].isWord() && !OfSystem.match(Code[I].Text))
      return true;
  return false;
}

class TypedCode {
public:
  explicit TypedCode(const FilePort &F)
      : F(F), Code(F.Code), IsOnDevice(Code.size()) {
    for (int I : Code.indices()) {
      if (isVectorOrHalf(I))
        noteNamesAround(I);
      if (Code[I].is({"__global__", "__device__"}))
        markBodyAfter(I);
    }
  }

  /// The first token of \p Span whose port may depend on a type.
  std::optional<int> firstIn(TokenSpan Span) const {
    for (int I : Span.indices()) {
      if (Code.directiveOf(I) && Code.directiveOf(I)->Name != "define")
        continue;
      if (isVectorOrHalf(I) ||
          (Code[I].isWord() && Names.contains(Code[I].Text) &&
           !Code.isMember(I)))
        return I;
      if (IsOnDevice[I] &&
          (Code[I].is({"<<", ">>", "<<=", ">>="}) || isOverloadedCall(I) ||
           (Code[I].isWord() && Code[I + 1] == "{" && Code[I - 1].isWord())))
        return I;
    }
    return std::nullopt;
  }

private:
  bool isVectorOrHalf(int Index) const {
    static const Regex Form("[1-4](_[0-9]+a)?$|half|bfloat|fp8");
    const ApiName *Name =
        Code[Index].isWord() ? findApiName(Code[Index].Text) : nullptr;
    return Name && Name->Kind == NameKind::Type && Name->Cuda != "dim3" &&
           Form.match(Name->Cuda) && F.apiAt(Index);
  }

  bool isOverloadedCall(int Index) const {
    return Code[Index + 1] == "(" &&
           (Code[Index].is({"min", "max", "abs", "pow", "rsqrt"}) ||
            Code[Index].Text.starts_with("atomic"));
  }

  /// The alias, macro or variable that the type at \p Index is given to.
  void noteNamesAround(int Index) {
    int Next = Index + 1;
    while (Code[Next].is({"*", "&", "const", "__restrict__"}))
      ++Next;
    if (Code[Next].isWord() && !Code.directiveOf(Index) &&
        Code[Next + 1] != "(")
      Names.emplace(Code[Next].Text);
    if (Code[Index - 1] == "=" && Code[Index - 3] == "using")
      Names.emplace(Code[Index - 2].Text);
    if (Code[Index - 2] == "define")
      Names.emplace(Code[Index - 1].Text);
  }

  void markBodyAfter(int Index) {
    while (Index < Code.size() && !Code[Index].is({"{", ";"}))
      ++Index;
    if (std::optional<int> End =
            Code[Index] == "{" ? Code.closing(Index) : std::nullopt)
      std::fill(IsOnDevice.begin() + Index, IsOnDevice.begin() + *End, true);
  }

  const FilePort &F;
  const Tokens &Code;
  std::vector<bool> IsOnDevice;
  NameSet Names;
};

} // namespace

void reportInactiveBranches(FilePort &F) {
  if (!F.Notes.Checked)
    return;
  const Tokens &Code = F.Code;
  std::optional<TypedCode> Typed;
  ArrayRef<DirectiveLine> Lines = Code.directives();
  // For each open conditional, whether the user's macros have decided it so
  // far.
  std::map<int, bool> IsUsers;
  for (const DirectiveLine *Line = Lines.begin(); Line != Lines.end(); ++Line) {
    if (!Line->isCondition() && Line->Name != "else")
      continue;
    bool &Chosen = IsUsers[Line->Depth];
    Chosen = (Chosen && !Line->Name.starts_with("if")) ||
             isChosenByUser(Code, *Line);
    if (F.Notes.TakenBranches.contains(Code[Line->Span.First + 1].Offset))
      continue;
    const DirectiveLine *End =
        std::find_if(Line + 1, Lines.end(), [&](const DirectiveLine &Other) {
          return Other.Depth <= Line->Depth;
        });
    if (End == Lines.end())
      return;
    if (Chosen && !Typed)
      Typed.emplace(F);
    if (std::optional<int> Found =
            Chosen ? Typed->firstIn({Line->Span.Last + 1, End->Span.First - 1})
                   : std::nullopt) {
      F.report(*Found, checks::InactiveBranch, Severity::Warning,
               "no build that is known takes this branch, so its names are "
               "ported, but not what depends on the types here",
               "port it with the -D that turns it on, or with --build and a "
               "command that builds it too");
      F.Notes.Findings.back().Related.push_back(
          {F.Notes.locate(Code[Line->Span.First].Offset),
           "the branch starts here"});
    }
    Line = End - 1;
  }
}

} // namespace gpuport
