#include "Signatures.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;

namespace gpuport::apimap {
namespace {

using Fit = SignatureMatcher::Fit;

bool isIntegral(const TypeShape &Type) {
  return Type.Category == TypeShape::Integer ||
         Type.Category == TypeShape::Enum;
}

/// A handle converts to void * and to any T, but a function that takes those
/// means an address: a kernel's, say, and not a module's function.
bool isHandle(const TypeShape &Type) {
  return Type.Pointers > 0 && Type.WrittenPointers == 0 &&
         Type.Base != "void" && Type.Category == TypeShape::Other;
}

Fit fitValue(const TypeShape &Given, const TypeShape &Wanted) {
  if (Given.Base == Wanted.Base ||
      (isIntegral(Given) && Wanted.Category == TypeShape::Integer))
    return Fit::Direct;
  return Given.Category == TypeShape::Integer &&
                 Wanted.Category == TypeShape::Enum
             ? Fit::WithCast
             : Fit::Never;
}

Fit fitPointer(const TypeShape &Given, const TypeShape &Wanted) {
  Fit IfSame =
      Given.ConstLevels & ~Wanted.ConstLevels ? Fit::WithCast : Fit::Direct;
  // What CUDA takes as any T * is a kernel, which no void * accepts unaided.
  if (Given.Category == TypeShape::Generic)
    return Wanted.Base == "void" ? Fit::WithCast : Fit::Never;
  if (Wanted.Base == "void" && Wanted.Pointers == 1)
    return isHandle(Given) ? Fit::Never : IfSame;
  if (Given.Pointers != Wanted.Pointers)
    return Fit::Never;
  if (Given.Base == Wanted.Base || (Given.Category == TypeShape::Function &&
                                    Wanted.Category == TypeShape::Function))
    return IfSame;
  bool SameIntegers = isIntegral(Given) && isIntegral(Wanted) &&
                      Given.Bits == Wanted.Bits &&
                      (Given.Category == TypeShape::Integer ||
                       Wanted.Category == TypeShape::Integer);
  return SameIntegers ? Fit::WithCast : Fit::Never;
}

} // namespace

TypeShape SignatureMatcher::ported(const TypeShape &Cuda) const {
  for (bool AsWritten : {true, false}) {
    auto Name = Renamed.find(AsWritten ? Cuda.Name : Cuda.Base);
    auto Target = Name == Renamed.end() ? Hip.end() : Hip.find(Name->second);
    if (Target == Hip.end() || Cuda.Category == TypeShape::Generic)
      continue;
    TypeShape Shape = Target->second.Type;
    unsigned Added = AsWritten ? Cuda.WrittenPointers : Cuda.Pointers;
    Shape.Pointers += Added;
    Shape.WrittenPointers = Cuda.WrittenPointers;
    Shape.ConstLevels =
        Shape.ConstLevels << Added | (Cuda.ConstLevels & ((1U << Added) - 1));
    return Shape;
  }
  return Cuda;
}

Fit SignatureMatcher::fit(const TypeShape &Cuda,
                          const TypeShape &Wanted) const {
  TypeShape Given = ported(Cuda);
  if (Wanted.Category == TypeShape::Generic)
    return Given.Pointers >= Wanted.Pointers && !isHandle(Given) ? Fit::Direct
                                                                 : Fit::Never;
  if ((Given.Pointers == 0) != (Wanted.Pointers == 0))
    return Fit::Never;
  return Given.Pointers ? fitPointer(Given, Wanted) : fitValue(Given, Wanted);
}

std::optional<SignatureMatcher::Changes>
SignatureMatcher::match(const Signature &Cuda,
                        const Signature &Candidate) const {
  if (Cuda.Parameters.size() > Candidate.Parameters.size())
    return std::nullopt;
  Changes Needed;
  for (auto [Index, Wanted] : enumerate(Candidate.Parameters)) {
    if (Index >= Cuda.Parameters.size()) {
      if (Wanted.Default.empty())
        return std::nullopt;
      continue;
    }
    const Parameter &Given = Cuda.Parameters[Index];
    Fit How = fit(Given.Type, Wanted.Type);
    if (How == Fit::Never)
      return std::nullopt;
    if (How == Fit::WithCast)
      Needed.push_back(utostr(Index) + ":" + Wanted.Type.Spelling);
    if (!Given.Default.empty() && Wanted.Default.empty()) {
      auto Name = Renamed.find(Given.Default);
      Needed.push_back(utostr(Index) + "=" +
                       (Name == Renamed.end() ? Given.Default : Name->second));
    }
  }
  return Needed;
}

std::optional<std::string>
SignatureMatcher::match(const Declaration &Cuda,
                        const Declaration &Candidate) const {
  // Macros have no signature to compare.
  if (Cuda.Overloads.empty() || Candidate.Overloads.empty())
    return "";
  bool Callable = false;
  std::set<std::string> All;
  for (const Signature &From : Cuda.Overloads) {
    std::optional<Changes> Best;
    for (const Signature &To : Candidate.Overloads)
      if (auto Needed = match(From, To);
          Needed && (!Best || Needed->size() < Best->size()))
        Best = Needed;
    Callable |= Best.has_value();
    // A cast applies to every call, so it must not choose among overloads.
    if (Best && (Candidate.Overloads.size() == 1 || From.Key.empty() ||
                 !StringRef(join(*Best, ";")).contains(CallChange::Cast)))
      All.insert(Best->begin(), Best->end());
  }
  return Callable ? std::optional(join(All, ";")) : std::nullopt;
}

} // namespace gpuport::apimap
