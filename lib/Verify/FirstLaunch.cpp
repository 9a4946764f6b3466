#include "Verify/FirstLaunch.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

using Launch = Recording::Launch;
using Span = Recording::Span;

/// Pairs the n-th launches of each kernel or, if all were renamed, the n-th.
std::vector<std::pair<size_t, size_t>> pairLaunches(const Recording &Original,
                                                    const Recording &Port) {
  StringMap<std::vector<size_t>> Waiting;
  for (size_t Index = Port.Launches.size(); Index-- > 0;)
    Waiting[Port.Launches[Index].Name].push_back(Index);
  std::vector<std::pair<size_t, size_t>> Pairs;
  for (auto [Index, Each] : enumerate(Original.Launches))
    if (std::vector<size_t> &Same = Waiting[Each.Name]; !Same.empty()) {
      Pairs.emplace_back(Index, Same.back());
      Same.pop_back();
    }
  if (Pairs.empty() && Original.Launches.size() == Port.Launches.size())
    for (size_t Index = 0; Index < Port.Launches.size(); ++Index)
      Pairs.emplace_back(Index, Index);
  return Pairs;
}

/// What \p B wrote in the place of the \p Index-th buffer that \p A wrote.
const Span *counterpart(const Launch &A, size_t Index, const Launch &B) {
  auto SameName = [&](const Span &Other) {
    return Other.Of->Name == A.Written[Index].Of->Name;
  };
  if (count_if(A.Written, SameName) == 1 && count_if(B.Written, SameName) == 1)
    return &*find_if(B.Written, SameName);
  return A.Written.size() == B.Written.size() ? &B.Written[Index] : nullptr;
}

} // namespace

std::optional<std::pair<uint64_t, uint64_t>>
firstUnequalLaunches(const Recording &Original, const Recording &Port) {
  for (auto [InOriginal, InPort] : pairLaunches(Original, Port)) {
    const Launch &A = Original.Launches[InOriginal];
    for (auto [Index, Data] : enumerate(A.Written)) {
      const Span *Other = counterpart(A, Index, Port.Launches[InPort]);
      if (!Other || !Data.Digest || Data.Digest != Other->Digest)
        return std::pair(InOriginal + 1, InPort + 1);
    }
  }
  return std::nullopt;
}

std::optional<FirstLaunch> firstDifferingLaunch(const ValueComparer &Values,
                                                const Rules &Allowed) {
  for (auto [InOriginal, InPort] : pairLaunches(Values.Original, Values.Port)) {
    const Launch &A = Values.Original.Launches[InOriginal],
                 &B = Values.Port.Launches[InPort];
    FirstLaunch Found = {InOriginal + 1,
                         A.Name.str(),
                         {A.File.str(), A.Line},
                         {B.File.str(), B.Line}};
    for (auto [Index, Data] : enumerate(A.Written)) {
      if (Allowed.ignoresBuffer(Data.Of->Name))
        continue;
      const Span *Other = counterpart(A, Index, B);
      if (!Other && B.Written.size() < A.Written.size()) {
        Found.Message =
            "it stores to " + describe(*Data.Of) + " in CUDA, but not in HIP";
        return Found;
      }
      if (!Other || Other->Size != Data.Size)
        continue;
      if (auto Differs = Values
                             .compare({Spans{Data}, Spans{*Other}},
                                      ValueComparer::StopAtFirst)
                             .Differs) {
        Found.Element = Differs->Element;
        Found.Original = Differs->Values[TheOriginal];
        Found.Port = Differs->Values[ThePort];
        Found.Message = Differs->describe({"CUDA", "HIP"});
        return Found;
      }
    }
  }
  return std::nullopt;
}

} // namespace gpuport
