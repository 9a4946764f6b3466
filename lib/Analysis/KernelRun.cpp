#include "Analysis/KernelRun.h"

#include "Analysis/Evaluator.h"
#include "Analysis/Ranges.h"
#include "clang/AST/Expr.h"

using namespace llvm;

namespace gpuport::analysis {

const clang::Expr *Access::expression() const {
  return cast<clang::Expr>(Where);
}

Term Access::index() const {
  if (Bytes == 1)
    return Offset;
  if (Offset->Kind == Op::Mul && Offset->Operands[1]->is(Bytes))
    return Offset->Operands[0];
  return nullptr;
}

int64_t volume(const Shape &Extents) {
  uint64_t Product = 1;
  for (Term Extent : Extents)
    Product = SaturatingMultiply<uint64_t>(Product, *Extent->Fixed);
  return std::min<uint64_t>(Product, Range::Unbounded);
}

int64_t KernelRun::staticSharedBytes() const {
  int64_t Bytes = 0;
  for (const Buffer *Array : StaticShared)
    Bytes += Array->Size ? Array->Size->Tag : 0;
  return Bytes;
}

bool KernelRun::hasAssumedShape() const {
  return any_of(concat<const Term>(Grid, Block),
                [](Term Extent) { return Extent->dependsOn(Assumed); });
}

bool KernelRun::isGlobalId(Term T, unsigned Axis) const {
  unsigned Own = (ThreadX | BlockX) << Axis;
  return !T->dependsOn((AnyThread | AnyBlock | Iteration | AnyData) & ~Own) &&
         slope(T, ThreadIdx[Axis]) == 1 &&
         slope(T, BlockIdx[Axis]) == Block[Axis]->Fixed &&
         Evaluator()(T)[0] == 0;
}

} // namespace gpuport::analysis
