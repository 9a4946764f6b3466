// PTX's instructions on the bytes or halves of a word: the SIMD video set and
// the dot products. Operands that select their own parts are not modelled.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Ptx.h"

using namespace llvm;

namespace gpuport {
namespace {

bool takeSignedness(PtxInstruction &I) { return I.takeOne({"u32", "s32"}); }

using PartOperation = function_ref<Value *(Value *, Value *)>;

/// Applies \p Operation to the parts, extended to 32 bits. With .add the
/// results are summed onto the third source, and otherwise packed again.
Value *forEachPart(NeutralBuilder &B, PtxInstruction &I,
                   PartOperation Operation) {
  unsigned Count = I.Name.back() - '0', Bits = 32 / Count;
  auto *Packed = FixedVectorType::get(B.getIntNTy(Bits), Count);
  auto Parts = [&](unsigned N) {
    return B.CreateIntCast(I.source(N, Packed), Packed->getWithNewBitWidth(32),
                           takeSignedness(I));
  };
  Value *X = Parts(0), *Result = Operation(X, Parts(1)), *Sum = I.word(2);
  return I.take("add") ? B.CreateAdd(B.CreateAddReduce(Result), Sum)
                       : B.CreateTrunc(Result, Packed);
}

template <Value *(*Operation)(NeutralBuilder &, Value *, Value *)>
Value *emitVideo(NeutralBuilder &B, PtxInstruction &I) {
  bool Signed = takeSignedness(I);
  return forEachPart(B, I, [&](Value *X, Value *Y) {
    Value *Result = Operation(B, X, Y);
    return I.take("sat")
               ? clampToWidth(B, Result, 32 / (I.Name.back() - '0'), Signed)
               : Result;
  });
}

Value *sum(NeutralBuilder &B, Value *X, Value *Y) { return B.CreateAdd(X, Y); }
Value *difference(NeutralBuilder &B, Value *X, Value *Y) {
  return B.CreateSub(X, Y);
}
Value *distance(NeutralBuilder &B, Value *X, Value *Y) {
  return B.CreateBinaryIntrinsic(Intrinsic::abs, B.CreateSub(X, Y),
                                 B.getFalse());
}
Value *least(NeutralBuilder &B, Value *X, Value *Y) {
  return B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y);
}
Value *greatest(NeutralBuilder &B, Value *X, Value *Y) {
  return B.CreateBinaryIntrinsic(Intrinsic::smax, X, Y);
}
/// Rounds away from zero.
Value *average(NeutralBuilder &B, Value *X, Value *Y) {
  Value *Sum = B.CreateAdd(X, Y);
  return B.CreateAShr(
      B.CreateAdd(Sum, B.CreateZExt(B.CreateIsNotNeg(Sum), Sum->getType())), 1);
}

Value *emitVideoCompare(NeutralBuilder &B, PtxInstruction &I) {
  return forEachPart(B, I, [&](Value *X, Value *Y) {
    return B.CreateZExt(emitComparison(B, I, {X->getType(), true}, X, Y),
                        X->getType());
  });
}

/// dp4a multiplies bytes. dp2a multiplies halves by two of the bytes.
Value *emitDot(NeutralBuilder &B, PtxInstruction &I) {
  unsigned Count = I.Name[2] - '0';
  bool XSigned = takeSignedness(I), YSigned = takeSignedness(I);
  Value *X = I.word(0), *Y = I.word(1);
  if (Count == 2 && I.takeOne({"lo", "hi"}))
    Y = B.CreateLShr(Y, 16);
  return B.CreateTrunc(
      dotProduct(B, Count, X, 32 / Count, XSigned, Y, 8, YSigned, I.word(2)),
      B.getInt32Ty());
}

constexpr PtxRule Rules[] = {
    {"vadd2", emitVideo<sum>},
    {"vadd4", emitVideo<sum>},
    {"vsub2", emitVideo<difference>},
    {"vsub4", emitVideo<difference>},
    {"vabsdiff2", emitVideo<distance>},
    {"vabsdiff4", emitVideo<distance>},
    {"vavrg2", emitVideo<average>},
    {"vavrg4", emitVideo<average>},
    {"vmin2", emitVideo<least>},
    {"vmin4", emitVideo<least>},
    {"vmax2", emitVideo<greatest>},
    {"vmax4", emitVideo<greatest>},
    {"vset2", emitVideoCompare},
    {"vset4", emitVideoCompare},
    {"dp2a", emitDot},
    {"dp4a", emitDot},
};

} // namespace

ArrayRef<PtxRule> ptxPackedRules() { return Rules; }

} // namespace gpuport
