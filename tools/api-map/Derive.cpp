#include "Derive.h"

#include "Pairing.h"
#include "Support/Error.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace gpuport::apimap {
namespace {

std::string versionLine(StringRef Columns, const Sdk &Cuda, const Sdk &Hip) {
  return formatv("# Format 1, made by gpuport-api-map from CUDA {0}.{1} and "
                 "ROCm {2}.{3}.\n# {4}\n",
                 Cuda.Major, Cuda.Minor, Hip.Major, Hip.Minor, Columns);
}

std::string tableLine(ArrayRef<StringRef> Fields) {
  return StringRef(join(Fields, "\t")).rtrim().str() + "\n";
}

/// Makes \p Latest serve the older release too, or notes that it cannot.
void reconcile(Row &Latest, const Row &Older, const Sdk &Hip) {
  if (Latest.Hip.empty() || !Latest.Support.empty())
    return;
  if (Latest.Hip != Older.Hip)
    Latest.Since = utostr(Hip.Major);
  // A cast that only the older one needs takes away a const.
  else if (Latest.Kind == NameKind::Function && Latest.Detail.empty())
    Latest.Detail = Older.Detail;
}

} // namespace

Expected<ApiTables> deriveApiMap(const Rules &Given, const Sdk &Cuda,
                                 const Sdk &Hip, const Sdk &OlderHip) {
  if (OlderHip.Major >= Hip.Major)
    return usageError(formatv("the map is made from two major releases of "
                              "ROCm, but these are {0} and {1}",
                              Hip.Major, OlderHip.Major),
                      "run ./dev test, which unpacks both");
  auto HasFirst = [](const Sdk &Kit, ArrayRef<std::string> Headers) {
    return Headers.empty() || hasHeader(Kit, Headers.front());
  };
  std::vector<const Library *> Installed;
  std::vector<std::string> CudaHeaders = {"cuda_runtime.h"};
  std::vector<std::string> HipHeaders = {"hip/hip_runtime.h"};
  for (const Library &Each : Given.Libraries)
    if (HasFirst(Cuda, Each.CudaHeaders) && HasFirst(Hip, Each.HipHeaders)) {
      Installed.push_back(&Each);
      append_range(CudaHeaders, Each.CudaHeaders);
      append_range(HipHeaders, Each.HipHeaders);
    }
  Declarations CudaNames, HipNames, OlderNames;
  if (Error E = readHeaders(Cuda, CudaHeaders).moveInto(CudaNames))
    return std::move(E);
  if (Error E = readHeaders(Hip, HipHeaders).moveInto(HipNames))
    return std::move(E);
  if (Error E = readHeaders(OlderHip, HipHeaders).moveInto(OlderNames))
    return std::move(E);
  // The rules are written for the latest release, so only it must agree.
  Pairing Older =
      pairNames(Given, Installed, CudaNames, OlderNames, OlderHip, {});
  Pairing Latest = pairNames(Given, Installed, CudaNames, HipNames, Hip, Older);
  if (!Latest.Problems.empty())
    return usageError(join(Latest.Problems, "\n"));

  ApiTables Tables{
      versionLine("CUDA name, kind, library, HIP name, support code, detail",
                  Cuda, Hip),
      versionLine("CUDA name, first ROCm with its counterpart, why it is not "
                  "ported",
                  Cuda, Hip)};
  for (auto &[Name, R] : Latest.Rows) {
    reconcile(R, Older.Rows.at(Name), Hip);
    Tables.Map += tableLine(
        {Name, kindName(R.Kind), R.Owner->Name, R.Hip, R.Support, R.Detail});
    if (!R.Since.empty() || !R.Reason.empty())
      Tables.Notes += tableLine({Name, R.Since, R.Reason});
  }
  return Tables;
}

Expected<std::string> deriveHipOnly(const Sdk &Cuda, const Sdk &Hip,
                                    const Sdk &OlderHip) {
  Declarations CudaNames, HipNames, OlderNames;
  if (Error E = readHeaders(Cuda, {"cuda_runtime.h"}).moveInto(CudaNames))
    return std::move(E);
  if (Error E = readHeaders(Hip, {"hip/hip_runtime.h"}).moveInto(HipNames))
    return std::move(E);
  if (Error E =
          readHeaders(OlderHip, {"hip/hip_runtime.h"}).moveInto(OlderNames))
    return std::move(E);
  for (const auto &[Name, Entry] : OlderNames)
    if (auto [Both, IsNew] = HipNames.try_emplace(Name, Entry); !IsNew)
      append_range(Both->second.Overloads, Entry.Overloads);

  std::string Table = versionLine("name, kind, type", Cuda, Hip);
  for (const auto &[Name, Entry] : HipNames) {
    if (Entry.Header.empty() ||
        (Name.starts_with("__") && Entry.Kind != NameKind::Function) ||
        Name.starts_with("__ock") || Name.starts_with("__ocml") ||
        Name.starts_with("__hip") || StringRef(Name).starts_with("_GLIBCXX"))
      continue;
    auto Shared = CudaNames.find(Name);
    std::set<std::string> Types;
    if (Shared == CudaNames.end())
      Types.insert(Entry.Type.Pointers || Entry.Value ? "" : Entry.Type.Base);
    for (const Signature &Overload : Entry.Overloads)
      if (!Overload.Key.empty())
        Types.insert(Overload.Key);
    if (Shared != CudaNames.end())
      for (const Signature &Overload : Shared->second.Overloads)
        Types.erase(Overload.Key);
    // A constant that is no enumerator is nearly always a macro.
    NameKind Kind = Entry.Kind == NameKind::Constant && !Entry.Value
                        ? NameKind::Macro
                        : Entry.Kind;
    // For HIP's own functions, the row without a type says enough.
    if (Name.starts_with("hip") && !Entry.Overloads.empty())
      Types = {""};
    for (const std::string &Type : Types)
      Table += Name + "\t" + kindName(Kind).str() +
               (Type.empty() ? "" : "\t" + Type) + "\n";
  }
  return Table;
}

} // namespace gpuport::apimap
