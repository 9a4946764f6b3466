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

/// Puts pieces in an order in which each follows those that it needs.
class PieceOrder {
public:
  void add(const SupportPiece &Piece) {
    if (!Seen.insert(&Piece).second)
      return;
    std::string Text = Piece.Text.str();
    Tokens Code(Text);
    for (int I : Code.indices()) {
      bool IsForeign = Code[I - 1] == "::" && Code[I - 2] != "gpuport";
      if (!Code[I].isWord() || IsForeign || Code.isMember(I) ||
          Code.isDeclared(I))
        continue;
      if (const SupportPiece *Needed = piecesByName().lookup(Code[I].Text))
        add(*Needed);
    }
    Ordered.push_back(&Piece);
  }

  std::vector<const SupportPiece *> Ordered;

private:
  std::set<const SupportPiece *> Seen;
};

} // namespace

ArrayRef<SupportPiece> supportPieces() {
  static const auto Pieces = [] {
    std::vector<SupportPiece> All;
    for (StringRef File : SupportFiles)
      for (StringRef Part : drop_begin(split(File, "\n//@ "))) {
        auto [Names, Text] = Part.split('\n');
        auto Words = split(Names, ' ');
        All.push_back({{Words.begin(), Words.end()}, Text.trim()});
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
    if (Guarded)
      Body +=
          formatv("\n#ifndef GPUPORT_{0}\n#define GPUPORT_{0}\n{1}\n#endif\n",
                  supportName(Piece->Names.front()), Text);
    else
      Body += formatv("\n{0}\n", Text);
  }
  return "// Stand-ins that behave as the CUDA originals did.\n" +
         join(Includes, "\n") + (Includes.empty() ? "" : "\n") +
         "namespace gpuport {\n" + Body + "\n} // namespace gpuport\n";
}

} // namespace gpuport
