#include "Prove/Claims.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral Unpaired =
    "the two hosts do not get it in pieces that can be lined up";

ResultProof claimOn(const Recording::Buffer &Memory, StringRef Obstacle) {
  return {{Memory.Number},
          "device result " + describe(Memory),
          Obstacle.empty() ? ProofStatus::Proved : ProofStatus::Tested,
          Equality::SameOperations,
          Obstacle.str()};
}

class TraceJudge {
public:
  TraceJudge(const ProofRuns &Runs, const RunPair &Both,
             const TracePair &Traces)
      : Runs(Runs), Traces(Traces), Numbers(Runs.Case.Seed),
        Paired(Runs, Both) {}

  Claims run();

private:
  void add(const Recording::Buffer &Memory, const ShadowComparison &Found);
  void judge(const ResultPair &Pair);
  void judgeLeftOut(const Series &Result);

  const ProofRuns &Runs;
  const TracePair Traces;
  const proof::Field Numbers;
  const PairedResults Paired;
  /// How many bytes of each of the original's results have been compared.
  DenseMap<const Recording::Result *, uint64_t> Covered;
  Claims All;
};

void TraceJudge::add(const Recording::Buffer &Memory,
                     const ShadowComparison &Found) {
  std::string Why;
  switch (Found.Outcome) {
  case ShadowComparison::Equal:
    break;
  case ShadowComparison::Missing:
    Why = "it is too large for --record-limit";
    break;
  case ShadowComparison::OtherBits:
    Why = "a value that depends on no data is rounded in another way";
    break;
  case ShadowComparison::Blocked:
    Why = Traces[Found.BlockedSide]->obstacleBefore(
        Found.Place[Found.BlockedSide]);
    if (Why.empty())
      Why = "a kernel reads the host's own memory through a stored pointer";
    break;
  case ShadowComparison::OtherFormula:
    Why = "the sides compute it by formulas that are not known to be equal";
    break;
  }
  ResultProof Claim = claimOn(Memory, Why);
  Claim.How = Found.How;
  if (Found.Outcome == ShadowComparison::OtherFormula && All.areProved())
    All.OtherFormula = {Claim.Subject,
                        {ResultPlace::of(Found.Place[TheOriginal]),
                         ResultPlace::of(Found.Place[ThePort])}};
  All.add(std::move(Claim));
}

void TraceJudge::judge(const ResultPair &Pair) {
  const Recording::Buffer &Memory = *Pair.Of[TheOriginal]->Of;
  auto Partial = Runs.Case.Plain.Partial.find(Memory.Number);
  bool IsPartial = Partial != Runs.Case.Plain.Partial.end();
  if (IsPartial && !Partial->second)
    return All.add(claimOn(Memory, "the host finds the greatest or least of "
                                   "other partial results"));
  std::vector<SpanPair> Parts =
      IsPartial ? std::vector<SpanPair>() : Pair.Parts;
  if (IsPartial)
    for (auto [A, B] : Pair.Views)
      Parts.push_back({A->used(), B->used()});
  if (Parts.empty() || !Pair.Uncompared.empty() ||
      (!IsPartial && !Pair.Shape.empty()))
    return All.add(claimOn(Memory, Unpaired));
  for (const SpanPair &Data : Parts) {
    add(Memory,
        (IsPartial ? compareSums : compareShadows)(Data, Traces, Numbers));
    for (const Recording::Span &Part : Data[TheOriginal])
      Covered[Part.In] += Part.Size;
  }
}

/// The plain comparison passes over what the host gets twice. With other data,
/// the second time might bring something else.
void TraceJudge::judgeLeftOut(const Series &Result) {
  const Trace &Own = *Traces[TheOriginal];
  const View *Compared = nullptr;
  for (const View &Each : Result.Views) {
    Spans Data = Each.used();
    if (all_of(Data, [&](const Recording::Span &Part) {
          return Covered.lookup(Part.In) >= Part.Size;
        })) {
      Compared = &Each;
      continue;
    }
    bool HasData = any_of(Data, [&](const Recording::Span &Part) {
      std::optional<ArrayRef<proof::Cell>> Cells = Own.cellsOf(Part);
      return !Cells || !Cells->empty();
    });
    if (Each.isUsed() && HasData &&
        (!Compared ||
         compareShadows({Data, Compared->used()}, {&Own, &Own}, Numbers)
                 .Outcome != ShadowComparison::Equal))
      All.add(claimOn(*Result.Of, Unpaired));
  }
}

Claims TraceJudge::run() {
  for (const ResultPair &Pair : Paired.Results.Pairs)
    judge(Pair);
  // A program that brings nothing back is judged by what it leaves behind.
  const ResultPairing Left(Paired.Values, Runs.Case.Options.Allowed, Runs.Names,
                           /*LeftBehind=*/true);
  for (const ResultPair &Pair : Left.Pairs)
    if (Paired.Results.Pairs.empty())
      judge(Pair);
  for (const Series &Result : Paired.Results.All[TheOriginal])
    judgeLeftOut(Result);
  for (const Recording::Buffer *Memory : Paired.Results.Added)
    All.add(claimOn(*Memory,
                    ("only " + Runs.Names[ThePort] + " can write it").str()));
  auto AddOther = [&](StringRef Subject, const std::string &Why) {
    All.add({.Subject = Subject.str(), .Obstacle = Why});
  };
  for (const Trace *Side : Traces)
    if (!Side->Escape.empty())
      AddOther("what reaches the host in other ways", Side->Escape);
  // Such a launch might fault for other data, even if no result stems from it.
  for (const Trace *Side : Traces)
    if (All.areProved() && !Side->Obstacles.empty() &&
        Traces[TheOriginal]->OpaqueLaunches != Traces[ThePort]->OpaqueLaunches)
      AddOther("what else the launches do", Side->Obstacles.front());
  return std::move(All);
}

} // namespace

bool Claims::areProved() const {
  return all_of(Results, [](const ResultProof &Each) {
    return Each.Status == ProofStatus::Proved;
  });
}

void Claims::add(ResultProof New) {
  auto Old = std::ranges::find(Results, New.Subject, &ResultProof::Subject);
  if (Old == Results.end())
    return Results.push_back(std::move(New));
  Old->Buffers.merge(New.Buffers);
  Old->How = std::max(Old->How, New.How);
  if (New.Status < Old->Status) {
    Old->Status = New.Status;
    Old->Obstacle = std::move(New.Obstacle);
  }
}

Claims judgeTraces(const ProofRuns &Runs, const RunPair &Both,
                   const TracePair &Traces) {
  return TraceJudge(Runs, Both, Traces).run();
}

Claims onlyTested(const ProofRuns &Runs, const std::string &Why) {
  Claims All;
  for (const Series &Result :
       collectSeries(*Runs.Case.Sides[TheOriginal]->Seen.Record,
                     Runs.Case.Options.Allowed))
    if (!Result.isScratch())
      All.add(claimOn(*Result.Of, Why));
  if (All.Results.empty())
    All.add({.Subject = "the program", .Obstacle = Why});
  return All;
}

} // namespace gpuport
