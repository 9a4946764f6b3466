#include "Analysis/Ranges.h"
#include "Lint/Check.h"
#include "Lint/Fixes.h"
#include "Lint/Wording.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;
using namespace llvm;

namespace gpuport::lint {

namespace {
/// Of Wanted elements, the grid gets to Covered.
struct Shortfall {
  int64_t Covered;
  Term Wanted;
  bool IsGuarded;
};
} // namespace

/// Pairs of an id and the bound that a condition of \p Run compares it with.
static SmallVector<std::pair<Term, Term>> guardsOf(const KernelRun &Run,
                                                   unsigned Axis) {
  SmallSetVector<std::pair<Term, Term>, 4> Guards;
  for (const Access &A : Run.Accesses)
    for (Term Test : subterms(A.Condition, BlockX << Axis))
      if (Test->Kind == Op::Less && Test->Operands[1]->Fixed &&
          Test->dependsOn(ThreadX << Axis))
        Guards.insert({Test->Operands[0], Test->Operands[1]});
  return Guards.takeVector();
}

/// The kernel's guard says how many elements there are.
static std::optional<Shortfall>
belowGuard(const Program &Prog, const KernelRun &Run, unsigned Axis) {
  auto Guards = guardsOf(Run, Axis);
  for (auto [Id, Bound] : Guards) {
    int64_t Covered = *Run.Grid[Axis]->Fixed * *Run.Block[Axis]->Fixed;
    if (!Run.isGlobalId(Id, Axis) || Covered >= *Bound->Fixed)
      continue;
    // A stride loop, or a second element for each thread, covers the rest.
    bool GoesFurther = any_of(Guards, [&](std::pair<Term, Term> Other) {
      return Other.first->dependsOn(AnyData) ||
             Ranges().of(Other.first).High >= Covered;
    });
    // So may another launch, which starts where this one ends.
    bool IsChunk = any_of(Prog.Runs, [&](const KernelRun &Other) {
      return Other.Kernel == Run.Kernel &&
             any_of(guardsOf(Other, Axis), [&](std::pair<Term, Term> Guard) {
               return Guard.second == Bound &&
                      Ranges().of(Guard.first).Low >= Covered;
             });
    });
    if (!GoesFurther && !IsChunk)
      return Shortfall{Covered, Bound, true};
  }
  return std::nullopt;
}

/// Without a guard, a buffer that ends within one more block says so.
static std::optional<Shortfall> belowBuffer(TermPool &Terms,
                                            const KernelRun &Run) {
  int64_t Width = *Run.Block[0]->Fixed, Covered = *Run.Grid[0]->Fixed * Width;
  for (const Access &A : Run.Accesses) {
    if (A.Kind != Access::Write || !A.Capacity || !A.Condition->is(1) ||
        !A.index() || !Run.isGlobalId(A.index(), 0))
      continue;
    Term Length = Terms.make(Op::Div, A.Capacity, A.Bytes);
    bool IsPassed = any_of(Run.Arguments, [&](Value Argument) {
      return Argument.Number && Argument.Number->Fixed == Length->Fixed;
    });
    // A few spare elements are more likely a halo than a remainder.
    if (Length->Fixed > Covered && Length->Fixed < Covered + Width &&
        Covered > Width && (IsPassed || Length->Fixed > Covered + Width / 8))
      return Shortfall{Covered, Length, false};
  }
  return std::nullopt;
}

static void checkCoverage(Context &Ctx) {
  for (const KernelRun &Run : Ctx.Prog.Runs) {
    // One thread alone is a warm-up.
    if (!Run.Launch || (volume(Run.Grid) == 1 && volume(Run.Block) == 1))
      continue;
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      std::optional<Shortfall> Found = belowGuard(Ctx.Prog, Run, Axis);
      if (!Found && Axis == 0)
        Found = belowBuffer(Ctx.Terms, Run);
      if (!Found)
        continue;
      TermSet Samples = symbolsOf(Found->Wanted, Assumed);
      TermSet InGrid = symbolsOf(Run.Grid[Axis], Assumed);
      if (!set_is_subset(Samples, InGrid) || any_of(InGrid, [&](Term Sample) {
            return !Samples.contains(Sample) &&
                   !symbolsOf(Run.Block[Axis]).contains(Sample);
          }))
        continue;
      int64_t Wanted = *Found->Wanted->Fixed;
      Report &Result =
          Ctx.report(
                 Run.Launch,
                 formatv("{0}the grid has {1} threads along {2}, so the last "
                         "{3} of {4} elements are never processed",
                         supposing(Samples), Found->Covered, "xyz"[Axis],
                         Wanted - Found->Covered, Wanted))
              .help("round the number of blocks up, as in (n + block - 1) / "
                    "block: n / block is rounded down before ceil sees it");
      if (Found->IsGuarded && Wanted - Found->Covered < *Run.Block[Axis]->Fixed)
        Result.fix(roundGridUp(Ctx, Run, Axis));
    }
  }
}

const Check GridTooSmall = {
    {"grid-too-small", CheckGroup::Correctness, Severity::Warning,
     "The grid has fewer threads than there are elements.",
     R"(
Integer division rounds down, so `n / 256` blocks leave out the last `n % 256`
elements. `ceil(n / 256)` does not help: the fraction is gone before `ceil` is
called. Round up and guard the kernel, or write it as a grid-stride loop, which
works with any grid.
)",
     R"(
 __global__ void fill(float *v, int n) {
   int i = blockIdx.x * blockDim.x + threadIdx.x;
   if (i < n)
     v[i] = 1.0f;
 }

 void fillAll(float *v, int n) {
-  fill<<<n / 256, 256>>>(v, n);
+  fill<<<(n + 255) / 256, 256>>>(v, n);
 }
)"},
    checkCoverage};

} // namespace gpuport::lint
