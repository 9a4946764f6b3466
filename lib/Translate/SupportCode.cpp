#include "Translate/SupportCode.h"

#include "Translate/Tokens.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

const char *const SupportFiles[] = {
#include "SupportCode.inc"
};

const StringMap<const SupportPiece *> &piecesByName() {
  static const auto Index = [] {
    StringMap<const SupportPiece *> ByName;
    for (const SupportPiece &Piece : supportPieces())
      for (StringRef Name : Piece.Names)
        ByName[supportName(Name)] = &Piece;
    return ByName;
  }();
  return Index;
}

/// What precedes the last "::" of \p Name, or nothing.
StringRef scopeOf(StringRef Name) {
  return Name.contains("::") ? Name.rsplit("::").first : "";
}

/// The piece that the word at \p Index means, with its qualifiers, in \p Scope.
const SupportPiece *pieceNamedAt(const Tokens &Code, int Index,
                                 StringRef Scope) {
  int First = Index;
  while (Code[First - 1] == "::" && Code[First - 2].isWord() &&
         Code[First - 2].end() == Code[First - 1].Offset)
    First -= 2;
  if (Code[First - 1] == "::")
    return nullptr;
  StringRef Name = Code.text({First, Index});
  if (!Name.consume_front(SupportScope))
    for (; !Scope.empty(); Scope = scopeOf(Scope))
      if (const auto *Piece = findSupportPiece((Scope + "::" + Name).str()))
        return Piece;
  return findSupportPiece(Name);
}

/// Puts pieces in an order in which each follows those that it needs.
class PieceOrder {
public:
  void add(const SupportPiece &Piece) {
    if (!Seen.insert(&Piece).second)
      return;
    if (const SupportPiece *Enclosing = findSupportPiece(Piece.scope()))
      add(*Enclosing);
    std::string Text = Piece.Text.str();
    Tokens Code(Text);
    for (int I : Code.indices()) {
      const DirectiveLine *Line = Code.directiveOf(I);
      if (!Code[I].isWord() || Code.isMember(I) || Code.isDeclared(I) ||
          (Line && Line->Name == "include"))
        continue;
      if (const SupportPiece *Needed = pieceNamedAt(Code, I, Piece.scope()))
        add(*Needed);
    }
    Ordered.push_back(&Piece);
  }

  std::vector<const SupportPiece *> Ordered;

private:
  std::set<const SupportPiece *> Seen;
};

/// Inside the support namespace, without the includes that open it.
std::string renderPiece(const SupportPiece &Piece, StringRef Text) {
  auto [Inner, Global] = Text.split("\n//@::\n");
  std::string Code = Inner.str();
  for (StringRef Scope = Piece.scope(); !Scope.empty(); Scope = scopeOf(Scope))
    Code = formatv("namespace {0} {{\n{1}\n}",
                   Scope.substr(Scope.rfind(':') + 1), Code);
  if (!Global.empty())
    Code +=
        formatv("\n} // namespace gpuport\n{0}\nnamespace gpuport {{", Global);
  return Code;
}

} // namespace

StringRef SupportPiece::scope() const { return scopeOf(Names.front()); }

const SupportPiece *findSupportPiece(StringRef Name) {
  return piecesByName().lookup(Name);
}

ArrayRef<SupportPiece> supportPieces() {
  static const auto Pieces = [] {
    std::vector<SupportPiece> All;
    for (StringRef File : SupportFiles)
      for (StringRef Part : drop_begin(split(File, "\n//@ "))) {
        auto [Names, Text] = Part.split('\n');
        SupportPiece &Piece = All.emplace_back();
        Piece.Text = Text.trim();
        for (StringRef Name : split(Names, ' '))
          if (Name.consume_front("+"))
            Piece.Overloaded.push_back(Name);
          else
            Piece.Names.push_back(Name);
      }
    return All;
  }();
  return Pieces;
}

std::string supportName(StringRef CudaName) {
  StringRef Bare = CudaName.ltrim('_');
  if (Bare.consume_front("CUDART_"))
    return Bare.lower();
  if (!Bare.consume_front("cuda"))
    return Bare.str();
  return toLower(Bare.front()) + Bare.drop_front().str();
}

void collectSupportNames(StringRef Code, std::set<std::string> &Names) {
  for (StringRef Rest : drop_begin(split(Code, SupportScope)))
    Names.insert(
        Rest.take_while([](char C) { return isAlnum(C) || C == '_'; }).str());
}

std::string renderSupport(const std::set<std::string> &Names, bool Guarded) {
  if (Names.empty())
    return "";
  PieceOrder Order;
  for (const SupportPiece &Piece : supportPieces())
    if (any_of(Piece.Names,
               [&](StringRef N) { return Names.contains(supportName(N)); }))
      Order.add(Piece);
  if (Order.Ordered.empty())
    return "";

  SetVector<StringRef> Includes;
  std::string Body;
  for (const SupportPiece *Piece : Order.Ordered) {
    StringRef Text = Piece->Text;
    for (; Text.starts_with("#include"); Text = Text.split('\n').second)
      Includes.insert(Text.split('\n').first);
    std::string Code = renderPiece(*Piece, Text);
    if (Guarded)
      Body += formatv(
          "\n#ifndef GPUPORT_{0}\n#define GPUPORT_{0}\n{1}\n#endif\n",
          join(split(supportName(Piece->Names.front()), "::"), "_"), Code);
    else
      Body += formatv("\n{0}\n", Code);
  }
  return "// Stand-ins that behave as the CUDA originals did.\n" +
         join(Includes, "\n") + (Includes.empty() ? "" : "\n") +
         "namespace gpuport {\n" + Body + "\n} // namespace gpuport\n";
}

} // namespace gpuport
