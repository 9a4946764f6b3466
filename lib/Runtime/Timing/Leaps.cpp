// Which turns of a loop are walked. The first stretch always is. If many turns
// are left after it, two more stretches, a quarter and three quarters of the
// way through them, stand for them all. A leap is a whole number of stretches,
// so that accesses keep their place within lines of the cache.

#include "Runtime/Timing/BlockWalker.h"
#include "Runtime/Timing/Evaluate.h"

namespace gpuport::rt::timing {

void BlockWalker::enterLoops(Warp &W, uint32_t Number) {
  while (!W.Loops.empty() && Number > W.Loops.back().Code->LastBlock) {
    W.Weight = W.Loops.back().OuterWeight;
    W.Loops.pop_back();
  }
  if (Blocks[Number].Loop == sketch::None)
    return;
  const sketch::Loop &Code = Sketch[Sketch.Loops][Blocks[Number].Loop];
  if (Number == Code.FirstBlock &&
      (W.Loops.empty() || W.Loops.back().Code != &Code))
    W.Loops.push_back({.Code = &Code,
                       .OuterWeight = W.Weight,
                       .LinesSeenBefore = Requests.linesSeen(W.Number)});
}

/// The step's result keeps the distance of the turn before.
void BlockWalker::measureBound(Warp &W, const sketch::Step &Step,
                               uint64_t Active) {
  if (W.Loops.empty())
    return;
  RunningLoop &Loop = W.Loops.back();
  uint64_t *Before = lanesOf(W, Step.Result);
  const uint64_t *A = lanesOf(W, Step.A), *B = lanesOf(W, Step.B);
  forEachLane(Active, [&](unsigned I) {
    int64_t Signed = withSign(A[I] - B[I], Step.Bits);
    uint64_t Distance = Signed < 0 ? -uint64_t(Signed) : Signed;
    if (!Loop.HasLeapt && Distance < Before[I]) {
      uint64_t WholeTurns = Distance / (Before[I] - Distance);
      Loop.TurnsLeft = std::min<double>(Loop.TurnsLeft, WholeTurns);
    }
    Before[I] = Distance;
  });
}

uint64_t BlockWalker::nextTurn(Warp &W) {
  RunningLoop &Loop = W.Loops.back();
  double Left = Loop.TurnsLeft;
  Loop.TurnsLeft = Unbounded;
  Loop.HasLeapt = false;
  ++Loop.Turns;
  bool IsImpatient = W.StepsWalked > Patience;
  uint64_t Stretch =
      IsImpatient ? Loop.Code->Unrolling : Loop.Code->SampleTurns;

  if (Loop.Leaps.empty()) {
    // Lanes that have stayed for long are taken to stay until the bound.
    constexpr uint64_t LongStay = 64;
    bool IsForeseen =
        Loop.Code->IsCounted || (IsImpatient && Loop.Turns >= LongStay);
    if (!IsForeseen || Loop.Turns < Stretch || Left == Unbounded ||
        Left < 4.0 * Stretch)
      return 0;
    // The last turn or two are left to the loop's own test.
    uint64_t Skipped = uint64_t(Left - 2) / Stretch - 2;
    uint64_t Quarter = Skipped / 4;
    Loop.Leaps = {Quarter * Stretch, (Skipped - 2 * Quarter) * Stretch,
                  Quarter * Stretch};
    Loop.Stretch = Stretch;
    Loop.NextLeap = Loop.Turns;
    Loop.LinesPerTurn =
        (Requests.linesSeen(W.Number) - Loop.LinesSeenBefore) / Loop.Turns;
    W.Weight = Loop.OuterWeight * double(Skipped + 2) / 2;
  }
  if (Loop.Turns < Loop.NextLeap)
    return 0;
  uint64_t Leap = Loop.Leaps.back();
  Loop.Leaps.pop_back();
  Loop.NextLeap = Loop.Turns + Loop.Stretch;
  Requests.linesSeen(W.Number) += Loop.LinesPerTurn * Leap;
  if (Loop.Leaps.empty())
    W.Weight = Loop.OuterWeight;
  Loop.HasLeapt = true;
  return Leap;
}

bool BlockWalker::mustLeave(const Warp &W) {
  const RunningLoop &Loop = W.Loops.back();
  // No other block runs, so what a loop waits for may never come.
  if (Loop.Code->Waits)
    return Loop.Turns >= Gpu.WarpSize;
  // A loop that follows a bad pointer may never end.
  uint64_t LastPatience = Memory.hasStrayed() ? 1 : 32;
  if (W.StepsWalked <= LastPatience * Patience || Loop.Code->IsCounted)
    return false;
  IsCutShort = true;
  return true;
}

} // namespace gpuport::rt::timing
