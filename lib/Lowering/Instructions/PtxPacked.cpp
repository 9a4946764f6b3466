// PTX's dot products of the bytes or halves of a word.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Ptx.h"

using namespace llvm;

namespace gpuport {
namespace {

bool takeSignedness(PtxInstruction &I) { return I.takeOne({"u32", "s32"}); }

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
    {"dp2a", emitDot},
    {"dp4a", emitDot},
};

} // namespace

ArrayRef<PtxRule> ptxPackedRules() { return Rules; }

} // namespace gpuport
