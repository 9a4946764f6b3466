#include "Derive.h"

#include "Signatures.h"
#include "Support/Error.h"
#include "Translate/SupportCode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace gpuport::apimap {
namespace {

struct Row {
  NameKind Kind;
  const Library *Owner;
  std::string Hip, Support, Detail;
};

/// The two APIs differ freely in case, underscores and a type's "_t".
std::string looseKey(StringRef Name) {
  if (!Name.consume_back("_t"))
    Name.consume_back("_enum");
  std::string Key = Name.lower();
  std::erase(Key, '_');
  return Key;
}

/// cublasSgemm_v2 and cuMemAlloc_v2 are what their plain names stand for.
StringRef withoutVersion(StringRef Name) {
  auto [Stem, Version] = Name.rsplit("_v");
  return Version.size() == 1 && isDigit(Version[0]) ? Stem : Name;
}

std::string versionLine(StringRef Columns, const Sdk &Cuda, const Sdk &Hip) {
  return formatv("# Format 1, made by gpuport-api-map from CUDA {0}.{1} and "
                 "ROCm {2}.{3}.\n# {4}\n",
                 Cuda.Major, Cuda.Minor, Hip.Major, Hip.Minor, Columns);
}

class Deriver {
public:
  Deriver(const Rules &Given, std::vector<const Library *> Installed,
          Declarations Cuda, Declarations Hip, const Sdk &HipKit)
      : Given(Given), Installed(std::move(Installed)), Cuda(std::move(Cuda)),
        Hip(std::move(Hip)), HipKit(HipKit) {
    for (const auto &[Name, Entry] : this->Hip)
      if (!Entry.Header.empty())
        HipByLooseKey[looseKey(Name)].push_back(Name);
  }

  Expected<std::string> run() {
    // Comparing a signature takes the types and constants that it mentions.
    for (NameKind Kind : {NameKind::Type, NameKind::Constant, NameKind::Macro,
                          NameKind::Function})
      for (const auto &[Name, Entry] : Cuda)
        if (Entry.Kind == Kind)
          derive(Name, Entry);
    for (const Library *Owner : Installed)
      for (const auto &[Name, Entry] : Owner->Exceptions)
        applyException(Name, Entry, *Owner);
    addSupport();
    if (!Problems.empty())
      return usageError(join(Problems, "\n"));
    std::string Table;
    for (const auto &[Name, R] : Rows)
      Table += StringRef(join_items("\t", Name, kindName(R.Kind), R.Owner->Name,
                                    R.Hip, R.Support, R.Detail))
                   .rtrim()
                   .str() +
               "\n";
    return Table;
  }

private:
  const Library *ownerOf(const Declaration &Entry) const {
    for (const Library &Candidate : Given.Libraries)
      if (Candidate.Files.match(Entry.Header))
        return is_contained(Installed, &Candidate) ? &Candidate : nullptr;
    return nullptr;
  }

  std::vector<std::string> candidates(StringRef Name, const Library &Owner) {
    if (auto It = Owner.Exceptions.find(Name.str());
        It != Owner.Exceptions.end())
      return {It->second.Hip};
    std::vector<std::string> Exact, Loose;
    for (StringRef Stem : {withoutVersion(Name), Name})
      for (const auto &[From, To] : Owner.Prefixes)
        if (Stem.starts_with(From)) {
          Exact.push_back(To + Stem.drop_front(From.size()).str());
          append_range(Loose, HipByLooseKey[looseKey(Exact.back())]);
        }
    append_range(Exact, Loose);
    // HIP declares a few CUDA names for old code; they are no port.
    if (Exact.empty())
      Exact.push_back(Name.str());
    return Exact;
  }

  /// The Detail of the row, if \p Target can stand for \p Entry.
  std::optional<std::string> compare(const Declaration &Entry,
                                     const Declaration &Target) const {
    if (Entry.Kind != Target.Kind && Entry.Kind != NameKind::Macro &&
        Target.Kind != NameKind::Macro)
      return std::nullopt;
    if (Entry.Kind == NameKind::Function)
      return Matcher.match(Entry, Target);
    // hipArray is the struct and hipArray_t the handle.
    if (Entry.Kind == NameKind::Type &&
        Entry.Type.Category == TypeShape::Other &&
        Target.Type.Category == TypeShape::Other &&
        Entry.Type.Pointers != Target.Type.Pointers)
      return std::nullopt;
    if (Entry.Value && Target.Value && Renamed.contains(Entry.Type.Base) &&
        Matcher.fit(Entry.Type, Target.Type) == SignatureMatcher::Fit::Never)
      return std::nullopt;
    return Target.Value ? itostr(*Target.Value) : "";
  }

  void derive(const std::string &Name, const Declaration &Entry) {
    const Library *Owner = ownerOf(Entry);
    if (!Owner || any_of(Given.Internal, [&](const Regex &Pattern) {
          return Pattern.match(Name);
        }))
      return;
    Row &Result = Rows[Name] = {Entry.Kind, Owner};
    for (const std::string &Candidate : candidates(Name, *Owner)) {
      auto Target = Hip.find(Candidate);
      if (Target == Hip.end())
        continue;
      if (std::optional<std::string> Detail = compare(Entry, Target->second)) {
        Result.Hip = Renamed[Name] = Candidate;
        Result.Detail = *Detail;
        // A typedef's counterpart also serves the tag that it names.
        if (Entry.Kind == NameKind::Type && Entry.Type.Pointers == 0 &&
            Cuda.contains(Entry.Type.Base))
          Renamed.try_emplace(Entry.Type.Base, Candidate);
        return;
      }
    }
  }

  bool exists(StringRef Target, NameKind Kind) const {
    if (Target.empty() || Target == ApiName::Dropped)
      return true;
    if (Kind == NameKind::Header)
      return !Target.contains('/') || hasHeader(HipKit, Target);
    // Some of the compiler's macros are defined in the device pass alone.
    return Hip.contains(Target) ||
           (Kind == NameKind::Macro && Target.starts_with("__HIP"));
  }

  void applyException(const std::string &Name, const Exception &Entry,
                      const Library &Owner) {
    if (Entry.Kind)
      Rows[Name] = {*Entry.Kind, &Owner, Entry.Hip};
    // Another CUDA release may not have the name.
    if (!Rows.contains(Name))
      return;
    Row &Result = Rows[Name];
    if (!exists(Entry.Hip, Result.Kind))
      Problems.push_back(Name + ": HIP does not declare " + Entry.Hip);
    else if (Entry.Detail || Entry.Hip == ApiName::Dropped)
      Result = {Result.Kind, &Owner, Entry.Hip, "", Entry.Detail.value_or("")};
    else if (Result.Hip != Entry.Hip)
      Problems.push_back(Name + ": " + Entry.Hip + " does not fit it");
    if (auto Target = Hip.find(Entry.Hip);
        Target != Hip.end() && Target->second.Value)
      Result.Detail = itostr(*Target->second.Value);
  }

  void addSupport() {
    for (const SupportPiece &Piece : supportPieces())
      for (StringRef Name : Piece.Names) {
        // Clang's headers lack some of the intrinsics that nvcc has.
        if (Name.starts_with("__"))
          Rows.try_emplace(Name.str(), NameKind::Function, Installed.back());
        if (auto It = Rows.find(Name.str()); It != Rows.end())
          It->second.Support = SupportScope.str() + supportName(Name);
      }
  }

  const Rules &Given;
  std::vector<const Library *> Installed;
  Declarations Cuda, Hip;
  const Sdk &HipKit;
  std::map<std::string, std::vector<std::string>> HipByLooseKey;
  std::map<std::string, std::string> Renamed;
  SignatureMatcher Matcher{Hip, Renamed};
  std::map<std::string, Row> Rows;
  std::vector<std::string> Problems;
};

} // namespace

Expected<std::string> deriveApiMap(const Rules &Given, const Sdk &Cuda,
                                   const Sdk &Hip) {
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
  Declarations CudaNames, HipNames;
  if (Error E = readHeaders(Cuda, CudaHeaders).moveInto(CudaNames))
    return std::move(E);
  if (Error E = readHeaders(Hip, HipHeaders).moveInto(HipNames))
    return std::move(E);
  Expected<std::string> Table =
      Deriver(Given, Installed, std::move(CudaNames), std::move(HipNames), Hip)
          .run();
  if (!Table)
    return Table;
  return versionLine("CUDA name, kind, library, HIP name, support code, detail",
                     Cuda, Hip) +
         *Table;
}

Expected<std::string> deriveHipOnly(const Sdk &Cuda, const Sdk &Hip) {
  Declarations CudaNames, HipNames;
  if (Error E = readHeaders(Cuda, {"cuda_runtime.h"}).moveInto(CudaNames))
    return std::move(E);
  if (Error E = readHeaders(Hip, {"hip/hip_runtime.h"}).moveInto(HipNames))
    return std::move(E);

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
