// API names that exist only after "##" has joined their parts. Where changing
// the prefix in the macro gives every HIP name, that is done. Otherwise each
// pasted name becomes a macro for its counterpart.

#include "Translate/ApiNotes.h"
#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/Rewrites/StandIns.h"

using namespace llvm;

namespace gpuport {
namespace {

/// What \p Prefix becomes in most of the names that it starts.
std::optional<std::string> portedPrefix(StringRef Prefix) {
  if (!ApiName{Prefix}.hasVendorPrefix() || Prefix.starts_with("_"))
    return std::nullopt;
  std::map<StringRef, unsigned> Votes;
  ArrayRef<ApiName> Map = apiMap();
  for (const auto *Name =
           std::ranges::lower_bound(Map, Prefix, std::less(), &ApiName::Cuda);
       Name != Map.end() && Name->Cuda.starts_with(Prefix); ++Name)
    if (StringRef Hip = Name->Hip;
        !Hip.empty() && Hip.consume_back(Name->Cuda.drop_front(Prefix.size())))
      ++Votes[Hip];
  if (Votes.empty())
    return std::nullopt;
  return max_element(Votes, less_second())->first.str();
}

bool needsNoCallChange(const ApiName &Name) {
  return Name.Kind != NameKind::Function || Name.Detail.empty();
}

/// Whether the prefix alone turns each of \p Pasted into its port.
bool prefixSuffices(const FilePort &F, const NameSet &Pasted, StringRef From,
                    StringRef To) {
  return all_of(Pasted, [&](StringRef Text) {
    const ApiName *Name = findApiName(Text);
    return Name && !F.Notes.UserNames.contains(Text) &&
           !computeTypePlace(*Name) && Text.consume_front(From) &&
           targetForAnyCall(F, *Name) == (To + Text).str();
  });
}

void defineAliases(FilePort &F, int Operand, const NameSet &Pasted) {
  for (const std::string &Text : Pasted) {
    const ApiName *Name = findApiName(Text);
    if (!Name || F.Notes.UserNames.contains(Text) || Name->target() == Text)
      continue;
    if (!Name->isPorted())
      F.unported(Operand,
                 apiNote(Text).Reason.empty()
                     ? "'" + Text + "', pasted here, has no counterpart in HIP"
                     : whyUnported(Text),
                 adviceFor(Text));
    else if (Name->target() != ApiName::Dropped)
      F.Notes.OpeningLines.insert("#define " + Text + " " +
                                  targetForAnyCall(F, *Name));
    if (computeTypePlace(*Name))
      F.report(Operand, checks::Differs, Severity::Warning,
               "AMD's library refuses most compute types for '" + Text +
                   "', pasted here",
               "spell the name out, and its calls are adapted");
    else if (!needsNoCallChange(*Name) && Name->Support.empty())
      F.report(Operand, checks::Differs, Severity::Note,
               "HIP's signature differs for '" + Text + "', pasted here",
               "spell the name out, and its calls are adapted");
  }
}

} // namespace

void portPastes(FilePort &F) {
  for (int Paste : F.Code.find("##")) {
    int Left = Paste - 1;
    if (F.Code[Left - 1] != "##" && F.Code[Left].isWord()) {
      const NameSet &Pasted = F.Notes.Pastes[F.Code[Left].Offset];
      std::optional<std::string> Prefix = portedPrefix(F.Code[Left].Text);
      const DirectiveLine *Line = F.Code.directiveOf(Left);
      // A parameter's name is no prefix, whatever it looks like.
      int Open = Line ? Line->Span.First + 3 : -1;
      bool IsParameter =
          F.Code[Open] == "(" &&
          F.Code.contains({Open, F.Code.closing(Open).value_or(Open)},
                          F.Code[Left].Text);
      if (Prefix && !IsParameter &&
          prefixSuffices(F, Pasted, F.Code[Left].Text, *Prefix))
        F.replace(Left, *Prefix);
      else
        defineAliases(F, Left, Pasted);
    }
    F.keep(Left);
    F.keep(Paste + 1);
  }
}

} // namespace gpuport
