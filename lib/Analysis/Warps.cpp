#include "Analysis/Warps.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gpuport::analysis {

static constexpr int64_t SampledIterations = 4;

Evaluator threadsOf(const KernelRun &Run, Coordinates Block, int64_t First,
                    int64_t Count) {
  Evaluator Values;
  int64_t Stride = 1;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    int64_t Extent = *Run.Block[Axis]->Fixed;
    std::vector<int64_t> Ids(Count);
    for (int64_t I = 0; I < Count; ++I)
      Ids[I] = (First + I) / Stride % Extent;
    Values.bind(Run.ThreadIdx[Axis], std::move(Ids));
    Values.bind(Run.BlockIdx[Axis], Block[Axis]);
    Stride *= Extent;
  }
  return Values;
}

void Warp::forEachNeighbour(Term T,
                            function_ref<void(int64_t, int64_t)> Visit) {
  const Column &Own = Values(T);
  for (auto [Lane, Next] : zip(Lanes, drop_begin(Lanes, !Lanes.empty())))
    if (Rows[Lane] == Rows[Next])
      Visit(Own[Lane], Own[Next]);
}

std::vector<Warp> sampleWarps(const KernelRun &Run, const Point &At,
                              unsigned Width, TermPool &Terms) {
  int64_t Threads = volume(Run.Block);
  Term Reached = Terms.possibly(At.Condition);
  std::vector<Warp> Warps;
  for (bool IsFirst : {true, false}) {
    Coordinates Block = {};
    for (unsigned Axis = 0; !IsFirst && Axis < 3; ++Axis)
      Block[Axis] = (*Run.Grid[Axis]->Fixed - 1) / 2;
    int64_t First = IsFirst ? 0 : Threads / Width / 2 * Width;
    int64_t Count = std::min<int64_t>(Width, Threads);
    for (int64_t Round = 0; Round < (At.Within ? SampledIterations : 1);
         ++Round) {
      Warp Next{threadsOf(Run, Block, First, Count), {}, IsFirst};
      for (const Loop *Around = At.Within; Around; Around = Around->Within)
        Next.Values.bind(Around->Counter,
                         std::min(Round, Around->Counter->Bounds.High));
      for (unsigned Lane = 0; Lane < Count; ++Lane) {
        Next.Rows.push_back((First + Lane) / *Run.Block[0]->Fixed);
        if (Next.Values(Reached)[Lane])
          Next.Lanes.push_back(Lane);
      }
      if (!Next.Lanes.empty())
        Warps.push_back(std::move(Next));
    }
  }
  return Warps;
}

bool variesWithData(const KernelRun &Run, Term T) {
  Evaluator Values = threadsOf(Run, {}, 0, volume(Run.Block));
  return any_of(subterms(T, Loaded), [&](Term Part) {
    return Part->isLoad() && !Part->dependsOn(Unknown) &&
           Values(Part->Operands[0]).Values.size() > 1;
  });
}

} // namespace gpuport::analysis
