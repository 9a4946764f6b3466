#include "Pairing.h"

#include "Signatures.h"
#include "Translate/SupportCode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport::apimap {
namespace {

/// The two APIs differ freely in case, underscores and a type's "_t".
std::string looseKey(StringRef Name) {
  if (!Name.consume_back("_t"))
    Name.consume_back("_enum");
  std::string Key = Name.lower();
  std::erase(Key, '_');
  return Key;
}

/// cublasSgemm_v2_64 and cuMemAlloc_v2 are what their plain names stand for.
std::string withoutVersion(StringRef Name) {
  static const Regex Version("_v[0-9](_64)?$");
  return Version.sub("\\1", Name);
}

bool isEnum(const TypeShape &Type) { return Type.Category == TypeShape::Enum; }

class Pairer {
public:
  Pairer(const Rules &Given, ArrayRef<const Library *> Installed,
         const Declarations &Cuda, const Declarations &Hip, const Sdk &HipKit,
         const Pairing &Earlier)
      : Given(Given), Installed(Installed), Cuda(Cuda), Hip(Hip),
        HipKit(HipKit), Earlier(Earlier) {
    for (const auto &[Name, Entry] : Hip)
      if (!Entry.Header.empty())
        HipByLooseKey[looseKey(Name)].push_back(Name);
  }

  Pairing run() {
    // Comparing a signature takes the types and constants that it mentions.
    deriveAll(NameKind::Type);
    pairAliases();
    for (NameKind Kind :
         {NameKind::Constant, NameKind::Macro, NameKind::Function})
      deriveAll(Kind);
    for (const Library *Owner : Installed)
      for (const auto &[Name, Entry] : Owner->Exceptions)
        applyException(Name, Entry, *Owner);
    addSupport();
    for (auto &[Name, Result] : Rows)
      if (!Result.isPorted())
        Result.Reason = reasonFor(Name, Result);
    return {std::move(Rows), std::move(Problems)};
  }

private:
  const Library *ownerOf(const Declaration &Entry) const {
    for (const Library &Candidate : Given.Libraries)
      if (Candidate.Files.match(Entry.Header))
        return is_contained(Installed, &Candidate) ? &Candidate : nullptr;
    return nullptr;
  }

  /// What HIP would call \p Name, by the prefixes alone.
  std::vector<std::string> spellings(StringRef Name, const Library &Owner) {
    std::vector<std::string> Exact, Loose;
    for (const std::string &Stem : {withoutVersion(Name), Name.str()})
      for (const auto &[From, To] : Owner.Prefixes)
        if (Stem.starts_with(From)) {
          Exact.push_back(To + Stem.substr(From.size()));
          append_range(Loose, HipByLooseKey[looseKey(Exact.back())]);
        }
    append_range(Exact, Loose);
    // HIP declares a few CUDA names for old code; they are no port.
    if (Exact.empty())
      Exact.push_back(Name.str());
    return Exact;
  }

  std::vector<std::string> candidates(const std::string &Name,
                                      const Library &Owner) {
    for (const std::string &Spelling : {Name, withoutVersion(Name)})
      if (auto It = Owner.Exceptions.find(Spelling);
          It != Owner.Exceptions.end())
        return {It->second.Hip};
    std::vector<std::string> All = spellings(Name, Owner);
    if (auto It = Earlier.Rows.find(Name); It != Earlier.Rows.end())
      All.insert(All.begin(), It->second.Hip);
    return All;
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
    // hipPointerAttribute_t is a struct and hipPointer_attribute an
    // enumeration.
    if (Entry.Kind == NameKind::Type && isEnum(Entry.Type) &&
        Target.Type.Category == TypeShape::Other)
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

  void deriveAll(NameKind Kind) {
    for (const auto &[Name, Entry] : Cuda)
      if (Entry.Kind == Kind)
        derive(Name, Entry);
  }

  /// Gives each other name of a struct or an enumeration the counterpart that
  /// one of its names, or a handle that points to it, has.
  void pairAliases() {
    std::map<std::string, std::string> ByTag;
    for (const auto &[Name, Result] : Rows) {
      const TypeShape &Own = Cuda.find(Name)->second.Type;
      auto Target = Hip.find(Result.Hip);
      if (Target == Hip.end() || !Cuda.contains(Own.Base))
        continue;
      const TypeShape &Other = Target->second.Type;
      if (Own.Pointers == 0)
        ByTag.try_emplace(Own.Base, Result.Hip);
      else if (Own.Pointers == Other.Pointers && Hip.contains(Other.Base))
        ByTag.try_emplace(Own.Base, Other.Base);
    }
    for (auto &[Name, Result] : Rows) {
      const TypeShape &Own = Cuda.find(Name)->second.Type;
      if (auto Found = ByTag.find(Own.Base);
          Result.Hip.empty() && Own.Pointers == 0 && Found != ByTag.end() &&
          !Result.Owner->Exceptions.contains(Name))
        Result.Hip = Renamed[Name] = Found->second;
    }
  }

  std::string reasonFor(const std::string &Name, const Row &Result) {
    for (const auto &[Names, Reason] : Result.Owner->Reasons)
      if (Names.match(Name))
        return Reason;
    if (auto It = Earlier.Rows.find(Name); It != Earlier.Rows.end() &&
                                           !It->second.Hip.empty() &&
                                           !Hip.contains(It->second.Hip))
      return "ROCm " + utostr(HipKit.Major) + " no longer has " +
             It->second.Hip;
    std::vector<std::string> Alike = candidates(Name, *Result.Owner);
    append_range(Alike, spellings(Name, *Result.Owner));
    auto Own = Cuda.find(Name);
    for (const std::string &Candidate : Alike) {
      auto Target = Hip.find(Candidate);
      if (Target == Hip.end())
        continue;
      if (Own == Cuda.end() || compare(Own->second, Target->second))
        Problems.push_back(
            formatv("{0}: HIP has {1}, so leaving it out needs a 'reason' line",
                    Name, Candidate));
      if (Result.Kind != Target->second.Kind)
        return "HIP's " + Candidate + " is a " +
               kindName(Target->second.Kind).str() + ", not a " +
               kindName(Result.Kind).str();
      return "HIP's " + Candidate +
             (Result.Kind == NameKind::Function ? " takes other arguments"
              : Result.Kind == NameKind::Type   ? " is another kind of type"
                                                : " is of another enumeration");
    }
    return "";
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
    if (!exists(Entry.Hip, Result.Kind)) {
      Problems.push_back(Name + ": HIP does not declare " + Entry.Hip);
      Result.Hip.clear();
    } else if (Entry.Detail || Entry.Hip == ApiName::Dropped)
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
  ArrayRef<const Library *> Installed;
  const Declarations &Cuda, &Hip;
  const Sdk &HipKit;
  const Pairing &Earlier;
  std::map<std::string, std::vector<std::string>> HipByLooseKey;
  std::map<std::string, std::string> Renamed;
  SignatureMatcher Matcher{Hip, Renamed};
  std::map<std::string, Row> Rows;
  std::vector<std::string> Problems;
};

} // namespace

Pairing pairNames(const Rules &Given, ArrayRef<const Library *> Installed,
                  const Declarations &Cuda, const Declarations &Hip,
                  const Sdk &HipKit, const Pairing &Earlier) {
  return Pairer(Given, Installed, Cuda, Hip, HipKit, Earlier).run();
}

} // namespace gpuport::apimap
