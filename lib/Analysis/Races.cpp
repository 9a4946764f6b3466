#include "Analysis/Races.h"

#include "Analysis/Warps.h"

using namespace llvm;

namespace gpuport::analysis {
namespace {

/// Loops that halve or double are replayed to their end, and others for a few
/// iterations: enough for the last step of one to meet the first of the next.
constexpr int64_t ShortLoop = 12, HalvingLoop = 32, SomeIterations = 3;
/// In accesses by single threads.
constexpr int64_t MaxWork = 400000;

/// Whether ids and loop counters reach \p T only through loads and other
/// opaque functions, such as sinf.
bool isPureData(Term T) {
  TermSet Parts;
  Parts.insert(T);
  for (size_t I = 0; I < Parts.size(); ++I) {
    if (Parts[I]->Kind == Op::Symbol && !Parts[I]->Fixed)
      return false;
    if (Parts[I]->Kind != Op::Opaque)
      Parts.insert_range(Parts[I]->Operands);
  }
  return true;
}

/// Whether ordinary data lets many threads pass \p Test. One that picks a
/// winner instead compares with an id, or with the result of an atomic.
bool admitsMany(Term Test) {
  if (Test->Kind == Op::Not)
    Test = Test->Operands[0];
  return Test->Kind == Op::RealLess ||
         (isPureData(Test) &&
          (!Test->dependsOn(Unknown) || Test->dependsOn(AnyThread)));
}

/// Whether what a write stores, or whether it does, follows from the old value.
bool isUpdate(const Access &A) {
  auto UsesOldValue = [&](Term T) {
    return any_of(subterms(T, Loaded), [&](Term Part) {
      return Part->isLoad() && Part->Tag == A.Base->Id &&
             Part->Operands[0] == A.Offset;
    });
  };
  return A.Kind == Access::Write &&
         (UsesOldValue(A.Stored) ||
          (A.Stored->dependsOn(AnyThread) && UsesOldValue(A.Condition)));
}

/// An access as it is replayed.
struct Plan {
  const Access *Source;
  Term Active;
  bool IsUpdate;
  /// Whether data decides the address.
  bool Scatters;
  /// Whether Active takes data to be such that every thread gets here.
  bool Hopeful;
};

struct Touch {
  const Plan *By = nullptr;
  int Block = 0, Thread = 0;
  /// The numbers of barriers of each reach before it.
  int Phase = 0, WarpPhase = 0;
};

/// The accesses to one address that later ones may race with.
struct Shadow {
  Touch Write, Reads[2], Atomics[2];
  int64_t Content = 0;
  /// Several threads wrote the same value, so each reads what it wrote.
  bool Agreed = false;
};

class Replay {
public:
  Replay(Program &Prog, const KernelRun &Run, RaceScope Scope)
      : Prog(Prog), Run(Run), IsShared(Scope == RaceScope::SharedMemory),
        Threads(volume(Run.Block)) {}

  std::vector<Race> run() {
    DenseSet<const Buffer *> Written;
    for (const Access &A : Run.Accesses)
      if (A.Kind != Access::Read && IsShared == (A.Base->Kind == Space::Shared))
        Written.insert(A.Base);
    for (const Access &A : Run.Accesses)
      if (Written.contains(A.Base))
        plan(A);
    if (Plans.empty())
      return {};
    replayBlock({});
    for (unsigned Axis = 0; !IsShared && Axis < 3; ++Axis)
      if (*Run.Grid[Axis]->Fixed > 1)
        replayBlock({Axis == 0, Axis == 1, Axis == 2});
    // An array is often folded at its middle, or mirrored.
    int64_t Blocks = *Run.Grid[0]->Fixed;
    if (!IsShared && Blocks > 2 && Blocks == volume(Run.Grid) &&
        !Run.hasAssumedShape()) {
      if (Blocks > 3)
        replayBlock({Blocks / 2, 0, 0});
      replayBlock({Blocks - 1, 0, 0});
    }
    return std::move(Races);
  }

private:
  void plan(const Access &A) {
    bool Scatters = A.Offset->dependsOn(Loaded);
    if (A.Offset->dependsOn(Unknown | Guessed) ||
        (Scatters && !isPureData(A.Offset)) || (A.IsVolatile && !IsShared))
      return;
    Plan New{&A, nullptr, isUpdate(A), Scatters, false};
    // A sort compares two of the threads' own elements, which go either way.
    New.Active = Prog.Terms.certainly(A.Condition, [&](Term Test) {
      return IsShared && !Test->dependsOn(Unknown) &&
             (Test->Kind == Op::Less || Test->Kind == Op::RealLess) &&
             all_of(Test->Operands, [&](Term Side) {
               return Side->isLoad() && Side->dependsOn(AnyThread);
             });
    });
    if (New.Active->is(0) && (New.IsUpdate || A.Kind == Access::Atomic)) {
      New.Active = Prog.Terms.literal(1);
      for (Term Test : conjuncts(A.Condition))
        New.Active = Prog.Terms.both(
            New.Active, admitsMany(Test) ? Prog.Terms.possibly(Test)
                                         : Prog.Terms.certainly(Test));
      New.Hopeful = true;
    }
    if (!New.Active->is(0))
      Plans.emplace(&A, New);
  }

  void replayBlock(Coordinates Block) {
    Values = threadsOf(Run, Block, 0, Threads);
    Now = {.Block = Now.Block + 1};
    replay(Run.Body);
  }

  /// Returns false once nothing more can be said about this block.
  bool replay(ArrayRef<Step> Steps) {
    return all_of(Steps, [&](Step Next) {
      return std::visit([&](const auto *Own) { return replay(*Own); }, Next);
    });
  }

  bool replay(const Loop &L) {
    int64_t Count = L.Counter->Bounds.High + 1;
    bool IsLeaf = none_of(L.Body, [](Step Next) {
      return std::holds_alternative<const Loop *>(Next);
    });
    bool Halves = any_of(subterms(L.Continues, Iteration), [&](Term Part) {
      return Part->Kind == Op::Shl || Part->Kind == Op::Shr;
    });
    if (Count > (Halves ? HalvingLoop : ShortLoop) ||
        (Count > SomeIterations && !IsLeaf && L.Within))
      Count = SomeIterations;
    auto ReplayRound = [&](int64_t Round) {
      Values.bind(L.Counter, Round);
      return --WorkLeft >= 0 && replay(L.Body);
    };
    for (int64_t Round = 0; Round < Count; ++Round)
      if (!ReplayRound(Round))
        return false;
    // A thread that walks an array comes to the next block's part here.
    bool GoesOn = !IsShared && IsLeaf && !L.Within && Run.Launch &&
                  Count <= Threads && Threads <= L.Counter->Bounds.High;
    return !GoesOn || ReplayRound(Threads);
  }

  bool replay(const Barrier &B) {
    if (!is_contained(Values(Prog.Terms.possibly(B.Condition)).Values, 1))
      return true;
    ++(B.Kind == Barrier::Warp ? Now.WarpPhase : Now.Phase);
    return B.Kind != Barrier::Anything;
  }

  bool replay(const Access &A) {
    auto Found = Plans.find(&A);
    if (Found == Plans.end())
      return true;
    Now.By = &Found->second;
    const Column &Active = Values(Now.By->Active), &Offsets = Values(A.Offset);
    const Column &Stored = Values(A.Stored ? A.Stored : A.Offset);
    for (Now.Thread = 0; Now.Thread < Threads; ++Now.Thread)
      if (Active[Now.Thread]) {
        --WorkLeft;
        touch(Memory[{A.Base->Id, Offsets[Now.Thread]}], Stored[Now.Thread]);
      }
    return WorkLeft > 0;
  }

  void touch(Shadow &Cell, int64_t Stored) {
    Access::Mode Kind = Now.By->Source->Kind;
    bool Repeats = Kind == Access::Write && Stored == Cell.Content &&
                   !Now.By->IsUpdate && !ordered(Cell.Write);
    if (!Repeats && !(Kind == Access::Read && Cell.Agreed))
      check(Cell.Write);
    for (unsigned I = 0; I < 2; ++I) {
      if (Kind != Access::Read && !Repeats)
        check(Cell.Reads[I]);
      if (Kind != Access::Atomic)
        check(Cell.Atomics[I]);
    }
    if (Kind == Access::Write) {
      Cell.Write = Now;
      Cell.Content = Stored;
      Cell.Agreed = Repeats;
    } else {
      // Of two threads, one at least is not whichever comes next.
      Touch *Slots = Kind == Access::Read ? Cell.Reads : Cell.Atomics;
      Slots[!ordered(Slots[0])] = Now;
    }
  }

  bool ordered(const Touch &Before) const {
    if (!Before.By)
      return true;
    if (Before.Block != Now.Block)
      return false;
    if (Before.Thread == Now.Thread || Before.Phase < Now.Phase)
      return true;
    // AMD's lanes run in step, so there volatile is enough.
    bool InStep = Prog.Gpu.Lang == Language::Hip && Now.By->Source->IsVolatile;
    return Before.Thread / Prog.Gpu.WarpSize ==
               Now.Thread / Prog.Gpu.WarpSize &&
           (InStep || Before.WarpPhase < Now.WarpPhase);
  }

  /// Whether a clash under made-up data says anything about real data.
  bool credible(const Plan &A, const Plan &B) const {
    auto Speculates = [](const Plan &P) { return P.Scatters || P.Hopeful; };
    if (!Speculates(A) && !Speculates(B))
      return true;
    if (&A == &B)
      return A.IsUpdate;
    // A shared table that is filled and then looked up or counted into.
    const Plan &Guess = Speculates(A) ? A : B;
    return IsShared && Speculates(A) != Speculates(B) &&
           (Guess.IsUpdate || Guess.Source->Kind != Access::Write);
  }

  void check(const Touch &Before) {
    if (ordered(Before) || !credible(*Before.By, *Now.By))
      return;
    const Access *Earlier = Before.By->Source, *Later = Now.By->Source;
    if ((Earlier->IsPreview && Later->Kind == Access::Atomic) ||
        (Later->IsPreview && Earlier->Kind == Access::Atomic) ||
        !Reported.insert(Later).second)
      return;
    // Volatile accesses in a warp work on most GPUs, though nothing promises
    // it.
    auto IsSure = [](const Access *A) {
      return !A->IsVolatile && !A->Offset->dependsOn(AnyData | Assumed) &&
             !A->Condition->dependsOn(AnyData | Assumed);
    };
    const auto Position = [&](const Access *A) {
      return find_if(Run.Accesses, [&](const Access &B) { return &B == A; });
    };
    bool CrossesBlocks = Before.Block != Now.Block;
    bool Backwards = Position(Later) < Position(Earlier);
    Race New{Earlier,
             Later,
             Before.Thread,
             Now.Thread,
             CrossesBlocks,
             Backwards && !CrossesBlocks,
             IsSure(Earlier) && IsSure(Later) && !Run.hasAssumedShape()};
    // Blocks run side by side, so between them "later" is later in the code.
    if (CrossesBlocks && Backwards) {
      std::swap(New.Earlier, New.Later);
      std::swap(New.EarlierThread, New.LaterThread);
    }
    Races.push_back(New);
  }

  Program &Prog;
  const KernelRun &Run;
  const bool IsShared;
  const int64_t Threads;
  std::unordered_map<const Access *, Plan> Plans;
  Evaluator Values;
  Touch Now;
  DenseMap<std::pair<unsigned, int64_t>, Shadow> Memory;
  DenseSet<const Access *> Reported;
  std::vector<Race> Races;
  int64_t WorkLeft = MaxWork;
};

} // namespace

std::vector<Race> findRaces(Program &Prog, const KernelRun &Run,
                            RaceScope Scope) {
  return Replay(Prog, Run, Scope).run();
}

} // namespace gpuport::analysis
