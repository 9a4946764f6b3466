#include "Page.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;

namespace gpuport::apimap {
namespace {

constexpr StringLiteral Introduction = R"(# Supported API

What [translation](translating.md) does with each CUDA function and header.
`gpuport-api-map` makes this page from
[the API map](../lib/Translate/Data/api-map.tsv), which also lists every type
and constant. Where HIP has a name that is not ported,
[the map's notes](../lib/Translate/Data/api-notes.tsv) say why. Thrust, CUB and cooperative groups are ported by namespace, and
are not listed here.

| library | functions ported | types ported | constants ported |
| --- | --- | --- | --- |
)";

using Group = std::vector<const ApiName *>;

std::string share(const Group &Names, NameKind Kind) {
  unsigned Ported = 0, All = 0;
  for (const ApiName *Name : Names)
    if (Name->Kind == Kind) {
      ++All;
      Ported += Name->isPorted();
    }
  return formatv("{0} of {1}", Ported, All);
}

std::string wrapped(ArrayRef<std::string> Items) {
  constexpr size_t Width = 100;
  std::string Text, Line;
  for (const std::string &Item : Items) {
    if (!Line.empty() && Line.size() + Item.size() + 2 > Width)
      Text += std::exchange(Line, "") + ",\n";
    Line += (Line.empty() ? "" : ", ") + Item;
  }
  return Text + Line + "\n";
}

StringRef headingFor(const ApiName &Name, const ApiNote &Note) {
  if (!Name.isPorted())
    return Note.Reason.empty() ? "Not in HIP" : "Not ported, though in HIP";
  if (!Note.Since.empty())
    return "Ported for the latest major release of ROCm only";
  if (Name.Kind == NameKind::Header)
    return "Headers";
  if (!Name.Support.empty())
    return "Ported through support code";
  if (!Name.Detail.empty())
    return "Ported with changed arguments";
  return Name.Hip == Name.Cuda ? "Kept as they are" : "Renamed";
}

std::string section(StringRef Library, const Group &Names,
                    const StringMap<ApiNote> &Notes) {
  std::map<StringRef, std::vector<std::string>> Lists;
  for (const ApiName *Name : Names) {
    std::string Item = "`" + Name->Cuda.str() + "`";
    if (Name->Kind == NameKind::Header && Name->isPorted())
      Item += " to `" + Name->Hip.str() + "`";
    if (Name->Kind == NameKind::Header || Name->Kind == NameKind::Function)
      Lists[headingFor(*Name, Notes.lookup(Name->Cuda))].push_back(Item);
  }
  std::string Text = "\n## " + Library.str() + "\n";
  for (const auto &[Heading, Items] : Lists)
    Text += "\n### " + Heading.str() + "\n\n" + wrapped(Items);
  return Text;
}

} // namespace

std::string renderPage(ArrayRef<ApiName> Names,
                       const StringMap<ApiNote> &Notes) {
  std::map<StringRef, Group> Libraries;
  for (const ApiName &Name : Names)
    Libraries[Name.Library].push_back(&Name);
  std::string Summary = Introduction.str(), Sections;
  for (const auto &[Library, Members] : Libraries) {
    Summary += formatv("| [{0}](#{1}) | {2} | {3} | {4} |\n", Library,
                       Library.lower(), share(Members, NameKind::Function),
                       share(Members, NameKind::Type),
                       share(Members, NameKind::Constant));
    Sections += section(Library, Members, Notes);
  }
  return Summary + Sections;
}

} // namespace gpuport::apimap
