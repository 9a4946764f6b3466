#include "Translate/FilePort.h"

using namespace llvm;

namespace gpuport {

bool isHeaderSwitch(StringRef Name) { return Name.starts_with("__CUDA_NO_"); }

bool FilePort::isFree(int Index) const {
  unsigned Offset = Code[Index].Offset;
  return !Notes.Kept.contains(Offset) && !Notes.Edits.replaces(Offset);
}

bool FilePort::isUsers(int Index) const {
  return Notes.UserNames.contains(Code[Index].Text) &&
         !Notes.VendorUses.contains(Code[Index].Offset);
}

/// Decides for a token that no parse has seen, as in an inactive branch.
bool FilePort::looksLikeVendors(int Index, const ApiName &Name) const {
  const Token &Next = Code[Index + 1];
  const DirectiveLine *Line = Code.directiveOf(Index);
  if (Code.isMember(Index) || (Line && Line->Name == "include"))
    return false;
  // Of qualifiers, only an enumeration's leaves the name the vendor's.
  if (Code[Index - 1] == "::" &&
      (Code[Index - 2].isWord() || Code[Index - 2].is({">", ">>"})) &&
      !Code[Index - 2].is({"return", "case", "else", "const", "using"}) &&
      !(Name.Kind == NameKind::Constant && apiAt(Index - 2)))
    return false;
  bool DeclaresSomething =
      Name.Kind == NameKind::Type && Next.isWord() && !Line;
  if (Notes.UserNames.contains(Name.Cuda))
    return DeclaresSomething && !Code[Index - 1].is({"struct", "class"}) &&
           Name.Cuda.starts_with("cuda") && !Notes.Checked;
  if (Code.isDeclared(Index) && (!Name.Support.empty() || !Name.isPorted() ||
                                 (Name.Kind == NameKind::Type && !Line)))
    return false;
  if (Name.hasVendorPrefix() || Name.Hip == Name.target())
    return Name.hasVendorPrefix() || Name.isPorted();
  if (!Code[Index].is({"min", "max"}))
    return Next.is({"(", "<"});
  // These could come from any header that was not read.
  std::optional<std::vector<TokenSpan>> Arguments = Code.arguments(Index);
  return Notes.Checked && Arguments && Arguments->size() == 2;
}

const ApiName *FilePort::apiAt(int Index) const {
  const ApiName *Name =
      Code[Index].isWord() ? findApiName(Code[Index].Text) : nullptr;
  if (!Name || Notes.VendorUses.contains(Code[Index].Offset) ||
      isHeaderSwitch(Name->Cuda))
    return Name;
  return looksLikeVendors(Index, *Name) ? Name : nullptr;
}

void FilePort::replace(TokenSpan Span, std::string Text) {
  if (Text != Code.text(Span))
    Notes.Edits.replace(bytes(Span), std::move(Text), Rewrite);
  else
    keep(Span.First);
}

void FilePort::wrap(TokenSpan Span, std::string Before, std::string After) {
  Notes.Edits.wrap(bytes(Span), std::move(Before), std::move(After), Rewrite);
}

void FilePort::remove(int Index) {
  size_t End = std::min(Code.text().find_first_not_of(" \t", Code[Index].end()),
                        Code.text().size());
  Notes.Edits.replace({Code[Index].Offset, static_cast<unsigned>(End)}, "",
                      Rewrite);
}

void FilePort::report(int Index, const char *Check, Severity Level,
                      const Twine &Message, const Twine &Help) {
  Notes.Findings.push_back({Check, Level, Notes.locate(Code[Index].Offset),
                            Message.str(), Help.str()});
}

void FilePort::unported(int Index, const Twine &Message, const Twine &Help) {
  report(Index, checks::Unported, Severity::Error, Message, Help);
  keep(Index);
}

} // namespace gpuport
