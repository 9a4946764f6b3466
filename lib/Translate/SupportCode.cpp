#include "Translate/SupportCode.h"

#include "Translate/Tokens.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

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

std::vector<const SupportPiece *>
piecesFor(const std::set<std::string> &Names) {
  PieceOrder Order;
  for (const SupportPiece &Piece : supportPieces())
    if (any_of(Piece.Names,
               [&](StringRef N) { return Names.contains(supportName(N)); }))
      Order.add(Piece);
  return Order.Ordered;
}

std::string macroNameOf(const SupportPiece &Piece) {
  return join(split(supportName(Piece.Names.front()), "::"), "_");
}

/// Takes the #include lines that open \p Text.
std::vector<StringRef> takeIncludes(StringRef &Text) {
  std::vector<StringRef> Lines;
  for (; Text.starts_with("#include"); Text = Text.split('\n').second)
    Lines.push_back(Text.split('\n').first);
  return Lines;
}

/// Empty for a standard header.
std::string switchOfInclude(StringRef Line) {
  StringRef Name = Line.rsplit('/').second.split('.').first;
  return Name.empty() ? "" : "GPUPORT_WITH_" + Name.upper();
}

/// The macros that must be defined for \p Piece and all that it needs.
std::set<std::string> switchesOf(const SupportPiece &Piece) {
  static const Regex CallsOnHalves("__h[a-z]+2?\\(");
  PieceOrder Order;
  Order.add(Piece);
  std::set<std::string> Switches;
  for (const SupportPiece *Each : Order.Ordered) {
    StringRef Text = Each->Text;
    std::vector<StringRef> Includes = takeIncludes(Text);
    for (StringRef Line : Includes)
      Switches.insert(switchOfInclude(Line));
    // One that calls the functions on halves must follow the file's own
    // includes.
    if (Text.contains("\n//@::\n") || !Each->Overloaded.empty() ||
        (Includes.empty() && CallsOnHalves.match(Text)))
      Switches.insert("GPUPORT_WITH_" + StringRef(macroNameOf(*Each)).upper());
    if (Text.count("__device__") > Text.count("__host__ __device__"))
      Switches.insert("__HIPCC__");
  }
  Switches.erase("");
  return Switches;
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
  std::vector<const SupportPiece *> Pieces = piecesFor(Names);
  if (Pieces.empty())
    return "";

  SetVector<StringRef> Includes;
  std::string Body;
  for (const SupportPiece *Piece : Pieces) {
    StringRef Text = Piece->Text;
    Includes.insert_range(takeIncludes(Text));
    std::string Code = renderPiece(*Piece, Text);
    if (Guarded)
      Body +=
          formatv("\n#ifndef GPUPORT_{0}\n#define GPUPORT_{0}\n{1}\n#endif\n",
                  macroNameOf(*Piece), Code);
    else
      Body += formatv("\n{0}\n", Code);
  }
  return "// Stand-ins that behave as the CUDA originals did.\n" +
         join(Includes, "\n") + (Includes.empty() ? "" : "\n") +
         "namespace gpuport {\n" + Body + "\n} // namespace gpuport\n";
}

std::string renderSupportHeader(const std::set<std::string> &Names) {
  SetVector<StringRef> Includes;
  std::string Body;
  for (const SupportPiece *Piece : piecesFor(Names)) {
    StringRef Text = Piece->Text;
    Includes.insert_range(takeIncludes(Text));
    std::string Condition;
    for (const std::string &Switch : switchesOf(*Piece))
      Condition += formatv(" && defined({0})", Switch);
    Body += formatv(
        "\n#if !defined(GPUPORT_{0}){1}\n#define GPUPORT_{0}\n{2}\n#endif\n",
        macroNameOf(*Piece), Condition, renderPiece(*Piece, Text));
  }
  if (Body.empty())
    return "";
  std::string Text =
      "// Stand-ins that behave as the CUDA originals did, written by gpuport "
      "for this port.\n"
      "// A file defines GPUPORT_WITH_... for those that not every file should "
      "see, so this\n"
      "// header may be included again.\n\n#include <hip/hip_runtime.h>\n";
  for (StringRef Line : Includes)
    if (std::string Switch = switchOfInclude(Line); Switch.empty())
      Text += formatv("{0}\n", Line);
    else
      Text += formatv("#ifdef {0}\n{1}\n#endif\n", Switch, Line);
  return Text + "\nnamespace gpuport {\n" + Body + "\n} // namespace gpuport\n";
}

std::string renderSupportInclude(const std::set<std::string> &Names,
                                 StringRef Header) {
  std::vector<const SupportPiece *> Pieces = piecesFor(Names);
  std::set<std::string> Switches;
  for (const SupportPiece *Piece : Pieces)
    Switches.merge(switchesOf(*Piece));
  Switches.erase("__HIPCC__");
  std::string Lines;
  for (const std::string &Switch : Switches)
    Lines += formatv("#define {0}\n", Switch);
  return Pieces.empty() ? "" : Lines + "#include \"" + Header.str() + "\"\n";
}

std::string shielded(const std::string &Support,
                     const std::set<std::string, std::less<>> &Macros) {
  std::set<StringRef> Clashing;
  Tokens Words(Support);
  for (int I : Words.indices())
    if (Macros.contains(Words[I].Text))
      Clashing.insert(Words[I].Text);
  std::string Before, After;
  for (StringRef Macro : Clashing) {
    Before += formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n", Macro);
    After += formatv("#pragma pop_macro(\"{0}\")\n", Macro);
  }
  return Before + Support + After;
}

} // namespace gpuport
