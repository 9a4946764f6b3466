// Ports libcu++, which ROCm does not ship. A name in cuda::std becomes the
// standard library's, unless the support code has its own in gpuport::libcu.
// A name in cuda itself must be there.

#include "Translate/Rewrites/Libcudacxx.h"

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/SupportCode.h"
#include "clang/AST/DeclTemplate.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral Namespace = "gpuport::libcu";
constexpr StringLiteral Outer = "libcu", Standard = "libcu::std";

/// The headers in cuda/ or cuda/std/ that C++17 lacks, and whose contents the
/// support code has.
constexpr StringLiteral SupportedHeaders[] = {
    "atomic",   "barrier",   "bit",  "latch",  "numbers",
    "pipeline", "semaphore", "span", "version"};
/// Those that neither has.
constexpr StringLiteral UnsupportedStandardHeaders[] = {
    "expected", "inplace_vector", "linalg", "mdspan"};

/// NVIDIA's Thrust zips with the tuple of libcu++, and AMD's with its own.
constexpr StringLiteral TupleNames[] = {"tuple", "make_tuple",    "get",
                                        "tie",   "tuple_element", "tuple_size"};

constexpr StringLiteral NarrowFloats[] = {
    "half", "__half", "nv_half", "__nv_half", "nv_bfloat16", "__nv_bfloat16"};

std::string qualified(StringRef Scope, StringRef Name) {
  return (Scope + "::" + Name).str();
}

bool isInStd(const clang::Decl &D) {
  const clang::DeclContext *Scope = D.getDeclContext();
  while (Scope->isInlineNamespace())
    Scope = Scope->getParent();
  return nameOf(dyn_cast<clang::NamespaceDecl>(Scope)) == "std";
}

bool isLimitOfByteFloat(const clang::Decl &Member) {
  const auto *Limits =
      dyn_cast<clang::ClassTemplateSpecializationDecl>(Member.getDeclContext());
  return Limits && nameOf(Limits).contains("numeric_limits") &&
         nameOf(Limits->getTemplateArgs()[0].getAsType()->getAsRecordDecl())
             .starts_with("__nv_fp");
}

class NamespacePort {
public:
  explicit NamespacePort(FilePort &F) : F(F), Code(F.Code) {}

  void port(int Index) {
    if (!namesLibrary(Index))
      return;
    bool IsStd = Code[Index + 1] == "::" && Code[Index + 2] == "std";
    int Last = IsStd ? Index + 2 : Index;
    if (Code[Last + 1] != "::")
      return portWhole(Index, IsStd);
    StringRef Member = Code[Last + 2].Text;
    if (IsStd && is_contained(TupleNames, Member) && usesZipIterators())
      F.replace({Index, Last}, "thrust");
    else if (require(IsStd ? Standard : Outer, Member))
      F.replace(Index, Namespace.str());
    else if (IsStd)
      F.replace({Index, Index + 1}, "");
    else if (F.Notes.Checked)
      F.unported(Index, "'cuda::" + Member + "' has no port",
                 adviceFor(qualified("cuda", Member)));
  }

private:
  bool namesLibrary(int Index) const {
    const DirectiveLine *Line = Code.directiveOf(Index);
    bool IsNested = Code[Index - 1] == "::" && Code[Index - 2].isWord() &&
                    Code[Index - 2].end() == Code[Index - 1].Offset;
    if ((Line && Line->Name == "include") || IsNested || !F.isFree(Index) ||
        (Code[Index - 1] == "::" && Code[Index - 2].is({"thrust", "system"})))
      return false;
    // The user may have a namespace of this name too.
    if (Code[Index + 1] == "::")
      return !F.isUsers(Index) || Code[Index + 2] == "std" ||
             F.Notes.VendorUses.contains(Code[Index + 2].Offset);
    int Start = Index - (Code[Index - 1] == "::");
    return !F.isUsers(Index) && Code[Index + 1] == ";" &&
           (Code[Start - 1] == "namespace" || Code[Start - 3] == "namespace");
  }

  bool usesZipIterators() const {
    return F.Program.Words.contains("thrust") &&
           (F.Program.Words.contains("zip_iterator") ||
            F.Program.Words.contains("make_zip_iterator"));
  }

  /// Whether the program names what \p Piece is there for.
  bool isWanted(const SupportPiece &Piece) const {
    auto Occurs = [&](StringRef Name) {
      return F.Program.Words.contains(Name.substr(Name.rfind(':') + 1));
    };
    if (is_contained(Piece.Overloaded, "numeric_limits"))
      return Occurs("numeric_limits") && any_of(NarrowFloats, Occurs);
    return any_of(Piece.Names, Occurs);
  }

  /// Adds the pieces that define or overload \p Member, if there are any.
  bool require(StringRef Scope, StringRef Member) {
    bool Found = false;
    std::string Name = qualified(Scope, Member);
    for (const SupportPiece &Piece : supportPieces())
      if (is_contained(Piece.Names, Name) ||
          (Piece.scope() == Scope && is_contained(Piece.Overloaded, Member) &&
           isWanted(Piece))) {
        F.Support.insert({Standard.str(), Piece.Names.front().str()});
        Found = true;
      }
    return Found;
  }

  /// After an alias or a using-directive, any word may be one of its names.
  void portWhole(int Index, bool IsStd) {
    F.replace(Index, Namespace.str());
    F.Support.insert(Standard.str());
    for (const SupportPiece &Piece : supportPieces())
      if ((Piece.scope() == Standard || (!IsStd && Piece.scope() == Outer)) &&
          isWanted(Piece))
        F.Support.insert(Piece.Names.front().str());
    // A directive now brings in the standard library's chrono too.
    if (IsStd && Code[Index - 1 - (Code[Index - 1] == "::")] == "namespace")
      for (int I : Code.find("chrono"))
        if (I > Index && Code[I - 1] != "::" && !F.isUsers(I) &&
            Code[I + 1].is({"::", ";"}))
          F.replace(I, qualified(Namespace, "std::chrono"));
  }

  FilePort &F;
  const Tokens &Code;
};

} // namespace

bool mayUseLibcudacxx(const AstUnit &U) {
  return !U.Context.getTranslationUnitDecl()
              ->lookup(&U.Context.Idents.get("cuda"))
              .empty();
}

bool isLibcudacxx(AstUnit &U, const clang::Decl &D) {
  const clang::DeclContext *Scope = D.getDeclContext();
  while (Scope->getParent() && Scope->getParent()->getParent())
    Scope = Scope->getParent();
  return nameOf(dyn_cast<clang::NamespaceDecl>(Scope)) == "cuda" &&
         !U.isUsers(D);
}

std::optional<std::string> portedLibcudacxxHeader(StringRef Name) {
  if (!Name.consume_front("cuda/") || Name.contains('.'))
    return std::nullopt;
  bool IsStd = Name.consume_front("std/");
  if (is_contained(SupportedHeaders, Name))
    return ApiName::Dropped.str();
  bool IsStandard =
      IsStd ? !is_contained(UnsupportedStandardHeaders, Name)
            : is_contained({"cmath", "functional", "numeric", "type_traits"},
                           Name);
  return IsStandard ? Name.str() : "";
}

void noteLibcudacxx(AstUnit &U) {
  if (!mayUseLibcudacxx(U))
    return;
  for (const clang::NamedDecl *D : U.declarations())
    if (isa<clang::NamespaceDecl>(D) && nameOf(D) == "cuda")
      U.UserNames.emplace("cuda");
  bool OpensStd = any_of(U.declarations(), [&](const clang::NamedDecl *D) {
    const auto *Using = dyn_cast<clang::UsingDirectiveDecl>(D);
    return Using && nameOf(Using->getNominatedNamespace()) == "std" &&
           isLibcudacxx(U, *Using->getNominatedNamespace());
  });
  for (auto [Loc, Target] : U.references()) {
    Site Use = isLibcudacxx(U, *Target) ? U.token(Loc) : Site();
    if (!Use || Use.text() != nameOf(Target))
      continue;
    if (isLimitOfByteFloat(*Target))
      U.unported(Loc, "the numeric_limits of 8-bit floats have no port",
                 "write the number: e4m3 reaches 448, and e5m2 57344");
    StringRef Before = StringRef(Use.File->Text).take_front(Use.Range.Begin);
    if (Before.rtrim().ends_with("::")) {
      if (!findApiName(Use.text()))
        Use.File->VendorUses.insert(Use.Range.Begin);
    } else if (OpensStd && isInStd(*Target) &&
               (Use.text() == "numeric_limits" ||
                findSupportPiece(qualified(Standard, Use.text())))) {
      // The directive now brings in the standard library's of this name too.
      U.replace(Use, qualified(Namespace, qualified("std", Use.text())));
    }
  }
}

void portLibcudacxx(FilePort &F) {
  for (int I : F.Code.find("cuda"))
    NamespacePort(F).port(I);
}

} // namespace gpuport
