// Adapts a call whose HIP function has another signature, as the map's detail
// column says: casts, arguments that only CUDA defaults, and overloads that HIP
// names separately.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {
namespace {

bool startsWithCast(const Tokens &Code, TokenSpan Argument, StringRef Type) {
  StringRef Pointee =
      Type.ltrim("const ").take_until([](char C) { return C == ' '; });
  int First = Argument.First + (Code[Argument.First] == "reinterpret_cast");
  if (!Code[First].is({"(", "<"}))
    return false;
  if (Code[First + 1] == "const")
    return Type.starts_with("const") && Code[First + 2].Text.ends_with(Pointee);
  return Code[First + 1].Text.ends_with(Pointee) && Code[First + 2] == "*";
}

/// Whether a cast written in front of \p Argument applies to all of it.
bool isUnary(const Tokens &Code, TokenSpan Argument) {
  int I = Argument.First + (Code[Argument.First] == "&");
  for (; I <= Argument.Last; ++I)
    if (std::optional<int> Close = Code.closing(I))
      I = *Close;
    else if (std::optional<int> Angle = Code.closingAngle(I))
      I = *Angle;
    else if (Code[I].Kind == Token::Other && !Code[I].is({"::", ".", "->"}))
      return false;
  return !Code.directiveOf(Argument.First);
}

void cast(FilePort &F, TokenSpan Argument, StringRef Type) {
  if (startsWithCast(F.Code, Argument, Type))
    return;
  bool Bare = isUnary(F.Code, Argument);
  F.wrap(Argument, ("(" + Type + (Bare ? ")" : ")(")).str(), Bare ? "" : ")");
}

void adapt(FilePort &F, int Name, ArrayRef<CallChange> Changes,
           ArrayRef<TokenSpan> Arguments) {
  for (const CallChange &Change : Changes)
    if (Change.Kind == CallChange::Overload && Change.Index == Arguments.size())
      return F.replace(Name, Change.Text.str());

  std::string Defaults;
  for (const CallChange &Change : Changes) {
    bool IsGiven = Change.Index < Arguments.size();
    if (Change.Kind == CallChange::Cast && IsGiven)
      cast(F, Arguments[Change.Index], Change.Text);
    else if (Change.Kind == CallChange::Default && !IsGiven)
      Defaults += (", " + Change.Text).str();
  }
  if (!Arguments.empty())
    F.wrap({Arguments.front().First - 1, Arguments.back().Last}, "", Defaults);
}

void addSymbolOverloads(FilePort &F) {
  constexpr StringLiteral PerThread = "CUDA_API_PER_THREAD_DEFAULT_STREAM";
  if (!F.Notes.OuterMacros.contains(PerThread) &&
      !F.Program.Words.contains(PerThread))
    return;
  for (int I : F.Code.indices())
    if (F.Code[I].is({"cudaMemcpyToSymbol", "cudaMemcpyToSymbolAsync",
                      "cudaMemcpyFromSymbol", "cudaMemcpyFromSymbolAsync"}))
      F.Support.insert("per_thread_symbols");
}

} // namespace

void portCalls(FilePort &F) {
  addSymbolOverloads(F);
  for (int I : F.Code.indices()) {
    const ApiName *Name = F.freeApiAt(I);
    if (!Name || Name->Kind != NameKind::Function)
      continue;
    if (Name->Detail.empty())
      continue;
    std::optional<std::vector<TokenSpan>> Arguments = F.Code.arguments(I);
    // How many arguments __VA_ARGS__ stands for is not known here.
    if (!Arguments || (!Arguments->empty() &&
                       F.Code[Arguments->back().Last] == "__VA_ARGS__"))
      continue;
    std::vector<CallChange> Changes = parseCallChanges(Name->Detail);
    // Support code takes every form that no overload is named for.
    if (!Name->Support.empty())
      std::erase_if(Changes, [](const CallChange &Change) {
        return Change.Kind != CallChange::Overload;
      });
    adapt(F, I, Changes, *Arguments);
  }
}

} // namespace gpuport
