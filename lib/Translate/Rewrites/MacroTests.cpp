// HIP defines neither __CUDA_ARCH__ nor CUDA's version macros, so a test of one
// would quietly read zero. The port takes the branch that a current GPU and the
// installed toolkit take.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport {
namespace {

/// __CUDA_ARCH__ for the h100 target.
constexpr int Architecture = 900;

constexpr StringLiteral VersionMacros[] = {
    "CUDART_VERSION",       "CUDA_VERSION",         "__CUDART_API_VERSION",
    "__CUDACC_VER_MAJOR__", "__CUDACC_VER_MINOR__", "__CUDACC_VER_BUILD__",
    "__CUDA_ARCH_LIST__"};
/// Their values where no parse has given one: CUDA 13.0.
constexpr StringLiteral DefaultVersions[] = {"13000", "13000", "13000", "13",
                                             "0",     "0",     "900"};

bool isExistenceTest(const Tokens &Code, int Index) {
  return Code[Index - 1].is({"defined", "ifdef", "ifndef", "elifdef",
                             "elifndef", "define", "undef"}) ||
         (Code[Index - 1] == "(" && Code[Index - 2] == "defined");
}

/// Whether \p Span is a whole operand of &&, || or the condition itself.
bool standsAlone(const Tokens &Code, TokenSpan Span) {
  const DirectiveLine *Line = Code.directiveOf(Span.First);
  return Line && Line->isCondition() &&
         Code[Span.First - 1].is({"if", "elif", "(", "&&", "||"}) &&
         (Span.Last == Line->Span.Last ||
          Code[Span.Last + 1].is({")", "&&", "||"}));
}

/// Whether it only matters if __CUDA_ARCH__ at \p Index is zero.
bool asksOnlyForSide(const Tokens &Code, int Index) {
  return isExistenceTest(Code, Index) || Code[Index - 1] == "!" ||
         (standsAlone(Code, {Index, Index}) && Code[Index - 1] != "(");
}

std::optional<bool> compare(int Left, StringRef Operator, int Right) {
  if (!is_contained({"<", "<=", ">", ">=", "==", "!="}, Operator))
    return std::nullopt;
  if (Left == Right)
    return Operator.ends_with("=") && Operator != "!=";
  return Operator == "!=" || Operator.starts_with(Left < Right ? "<" : ">");
}

/// Reduces "__CUDA_ARCH__ >= 600" to the question of which side is compiled.
bool simplifyComparison(FilePort &F, int Index) {
  TokenSpan Test{Index, Index + 2};
  int Bound = 0;
  if (!standsAlone(F.Code, Test) || !to_integer(F.Code[Index + 2].Text, Bound))
    return false;
  std::optional<bool> OnHost = compare(0, F.Code[Index + 1].Text, Bound);
  if (!OnHost)
    return false;
  if (OnHost == compare(Architecture, F.Code[Index + 1].Text, Bound))
    return false;
  F.replace(Test,
            *OnHost ? "!__HIP_DEVICE_COMPILE__" : "__HIP_DEVICE_COMPILE__");
  return true;
}

} // namespace

ArrayRef<StringLiteral> versionMacros() { return VersionMacros; }

bool readsArchitecture(const Tokens &Code) {
  return !Code.find("__CUDA_ARCH_LIST__").empty() ||
         any_of(Code.find("__CUDA_ARCH__"),
                [&](int I) { return !asksOnlyForSide(Code, I); });
}

void portArchitectureTests(FilePort &F) {
  for (int I : F.Code.find("__CUDA_ARCH__")) {
    // The map's plain renaming serves for the side.
    if (asksOnlyForSide(F.Code, I) || simplifyComparison(F, I))
      continue;
    std::string Value = itostr(Architecture);
    F.replace(I, F.Code.directiveOf(I)
                     ? "(" + Value + " * __HIP_DEVICE_COMPILE__)"
                     : Value);
  }
}

void portVersionTests(FilePort &F) {
  for (auto [Name, Default] : zip_equal(VersionMacros, DefaultVersions))
    for (int I : F.Code.find(Name)) {
      if (F.isUsers(I) || F.Code.isDeclared(I)) {
        F.keep(I);
      } else if (isExistenceTest(F.Code, I)) {
        F.replace(I, Name.ends_with("__") ? "__HIPCC__" : "HIP_VERSION");
      } else {
        auto Known = F.Notes.Versions.find(Name);
        StringRef Value = Known == F.Notes.Versions.end()
                              ? StringRef(Default)
                              : StringRef(Known->second);
        F.replace(I, (Value + " /* " + Name + " */").str());
      }
    }
}

} // namespace gpuport
