// Another launch shape leaves other intermediate values: in the part of a
// managed buffer that the host never reads, or in a buffer with some values for
// each block. Nothing here passes. If all else agrees, such a difference is a
// doubt, since the port may well be right.

#include "Compare/OpenComparison.h"

using namespace llvm;

namespace gpuport {

static bool shapesDiffer(const ValueComparer &Values) {
  auto ShapesOf = [](const Recording &Run) {
    std::set<std::pair<uint64_t, uint64_t>> Shapes;
    for (const Recording::Launch &Each : Run.Launches)
      Shapes.emplace(Each.Grid.volume(), Each.Block.volume());
    return Shapes;
  };
  return ShapesOf(Values.Original) != ShapesOf(Values.Port);
}

/// Whether the buffers have other sizes, but the same for each block.
static bool growsWithGrid(const ResultPair &Pair, const ValueComparer &Values) {
  auto [A, B] = Pair.Of;
  if (Pair.Views.empty() || !A->last().Writer || !B->last().Writer)
    return false;
  // The size for each block of every launch that stored to the buffer.
  auto Shares = [](const Series &Result, const Recording &Run) {
    std::set<uint64_t> All;
    uint64_t Size = sizeOf(Result.Views.back().used());
    for (const Recording::Launch &Each : Run.Launches)
      if (uint64_t Blocks = Each.Grid.volume();
          Blocks && Size % Blocks == 0 &&
          any_of(Each.Written, [&](const Recording::Span &Data) {
            return Data.Of == Result.Of;
          }))
        All.insert(Size / Blocks);
    return All;
  };
  std::set<uint64_t> InPort = Shares(*B, Values.Port);
  return sizeOf(A->Views.back().used()) != sizeOf(B->Views.back().used()) &&
         any_of(Shares(*A, Values.Original),
                [&](uint64_t Share) { return InPort.contains(Share); });
}

static bool differsOnlyWhereUnread(const ResultPair &Pair,
                                   const ValueComparer &Values) {
  if (none_of(Values.Original.Results, std::mem_fn(&Recording::Result::isUsed)))
    return false;
  bool IsRead = Pair.Shape.empty() ? false : Pair.Of[TheOriginal]->isUsed();
  Pair.forEachOpen(Values, [&](const Unequal &Each) {
    for (const Recording::Span &Place : Each.Place)
      IsRead |= Place.In->isUsed() && Place.Offset < Place.In->UsedTo &&
                Place.In->UsedFrom < Place.Offset + Place.Size;
  });
  return !IsRead;
}

void tryLaunchShape(OpenComparison &Case) {
  if (Case.openResults().empty() || Case.hasOpenGap() ||
      !shapesDiffer(*Case.Values))
    return;
  for (ResultPair *Pair : Case.openResults())
    if (growsWithGrid(*Pair, *Case.Values))
      Pair->doubt("it has as many bytes for each block on both sides");
    else if (differsOnlyWhereUnread(*Pair, *Case.Values))
      Pair->doubt(
          "the host does not read that, and the launches have other shapes");
}

} // namespace gpuport
