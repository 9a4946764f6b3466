#include "Translate/ApiMap.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

using namespace llvm;

namespace gpuport {
namespace {

constexpr char ApiMapTable[] = {
#include "ApiMap.inc"
};
constexpr char HipOnlyTable[] = {
#include "HipOnly.inc"
};

constexpr StringLiteral KindNames[] = {"function", "type", "constant", "macro",
                                       "header"};

using Row = std::array<StringRef, 6>;

std::vector<Row> parseRows(StringRef Table) {
  std::vector<Row> Rows;
  for (StringRef Line : split(Table, '\n'))
    if (!Line.empty() && !Line.starts_with("#"))
      for (StringRef &Field : Rows.emplace_back())
        std::tie(Field, Line) = Line.split('\t');
  return Rows;
}

} // namespace

StringRef kindName(NameKind Kind) {
  return KindNames[static_cast<size_t>(Kind)];
}

std::optional<NameKind> parseKind(StringRef Name) {
  const auto *Found = find(KindNames, Name);
  if (Found == std::end(KindNames))
    return std::nullopt;
  return static_cast<NameKind>(Found - KindNames);
}

bool ApiName::hasVendorPrefix() const {
  for (StringRef Prefix : {"cu", "nv", "nccl", "make_cu", "_"})
    if (Cuda.starts_with_insensitive(Prefix))
      return true;
  return false;
}

std::vector<CallChange> parseCallChanges(StringRef Detail) {
  std::vector<CallChange> Changes;
  for (StringRef Item : split(Detail, ';'))
    if (unsigned Index; !Item.consumeInteger(10, Index))
      Changes.push_back({static_cast<CallChange::ChangeKind>(Item.front()),
                         Index, Item.drop_front()});
  return Changes;
}

std::vector<ApiName> parseApiMap(StringRef Table) {
  std::vector<ApiName> Names;
  for (auto [Cuda, Kind, Library, Hip, Support, Detail] : parseRows(Table))
    Names.push_back({Cuda, parseKind(Kind).value_or(NameKind::Macro), Library,
                     Hip, Support, Detail});
  return Names;
}

ArrayRef<ApiName> apiMap() {
  static const std::vector<ApiName> Names = parseApiMap(ApiMapTable);
  return Names;
}

const ApiName *findApiName(StringRef Cuda) {
  static const auto Index = [] {
    DenseMap<StringRef, const ApiName *> ByName(apiMap().size());
    for (const ApiName &Name : apiMap())
      ByName[Name.Cuda] = &Name;
    return ByName;
  }();
  return Index.lookup(Cuda);
}

bool isApiTarget(StringRef Hip) {
  static const auto Targets = [] {
    DenseSet<StringRef> All;
    for (const ApiName &Name : apiMap())
      if (!Name.Hip.empty() && !findApiName(Name.Hip))
        All.insert(Name.Hip);
    return All;
  }();
  return Targets.contains(Hip);
}

std::vector<HipOnlyName> findHipOnly(StringRef Name) {
  static const std::vector<Row> Rows = parseRows(HipOnlyTable);
  std::vector<HipOnlyName> Found;
  for (const Row &Fields : std::ranges::equal_range(
           Rows, Name, std::less(), [](const Row &R) { return R[0]; }))
    Found.push_back({Fields[0], *parseKind(Fields[1]), Fields[2]});
  return Found;
}

} // namespace gpuport
