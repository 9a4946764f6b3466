#include "Lowering/Instructions/PtxVideo.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpuport {
namespace {

using Video = VideoInstruction;

/// Computes in a signed type that holds every value exactly.
class VideoEmitter {
public:
  VideoEmitter(IRBuilderBase &B, const Video &Form, ArrayRef<Value *> Sources)
      : B(B), Form(Form), Sources(Sources),
        Wide(B.getIntNTy(Form.Steps.size() > 1 ? 64 : 128)) {}

  Value *emit() {
    Value *Result = Sources[2];
    for (const Video::Step &Step : Form.Steps) {
      Video::Field To = Step.Result;
      Value *X = compute(Form.Operation, field(Step.A), field(Step.B));
      if (Form.Saturates)
        X = clamp(X, To);
      if (Form.Overflows)
        X = B.CreateSExt(B.CreateTrunc(X, B.getInt32Ty()), Wide);
      if (Form.Secondary) {
        X = compute(*Form.Secondary, X,
                    B.CreateIntCast(Result, Wide, To.Signed));
        To = {};
      }
      APInt Mask = APInt::getBitsSet(32, To.First, To.First + To.Bits);
      X = B.CreateShl(B.CreateTrunc(X, B.getInt32Ty()), To.First);
      Result = B.CreateOr(B.CreateAnd(Result, ~Mask), B.CreateAnd(X, Mask));
    }
    return Result;
  }

private:
  Value *number(int64_t N) { return ConstantInt::getSigned(Wide, N); }

  Value *field(Video::Field From) {
    Value *Shifted = B.CreateLShr(Sources[From.First / 32], From.First % 32);
    return B.CreateIntCast(B.CreateTrunc(Shifted, B.getIntNTy(From.Bits)), Wide,
                           From.Signed);
  }

  Value *clamp(Value *X, Video::Field To) {
    X = compute(Video::Greatest, X, number(To.Signed ? minIntN(To.Bits) : 0));
    return compute(Video::Least, X, number(maxUIntN(To.Bits - To.Signed)));
  }

  Value *shiftCount(Value *Y) {
    return Form.Wraps ? B.CreateAnd(Y, 31)
                      : compute(Video::Least, Y, number(32));
  }

  Value *multiplyAdd(Value *X, Value *Y) {
    Value *Product = B.CreateMul(X, Y);
    Value *Addend =
        B.CreateIntCast(Sources[2], Wide, Form.Steps[0].Result.Signed);
    Value *Sum =
        B.CreateAdd(Form.NegatesProduct ? B.CreateNeg(Product) : Product,
                    Form.NegatesAddend ? B.CreateNeg(Addend) : Addend);
    return B.CreateAShr(B.CreateAdd(Sum, number(Form.PlusOne)), Form.Scale);
  }

  CmpInst::Predicate predicate() const {
    return StringSwitch<CmpInst::Predicate>(Form.Comparison)
        .Case("eq", CmpInst::ICMP_EQ)
        .Case("ne", CmpInst::ICMP_NE)
        .Case("lt", CmpInst::ICMP_SLT)
        .Case("le", CmpInst::ICMP_SLE)
        .Case("gt", CmpInst::ICMP_SGT)
        .Default(CmpInst::ICMP_SGE);
  }

  Value *compute(Video::OperationKind Operation, Value *X, Value *Y) {
    switch (Operation) {
    case Video::Add:
      return B.CreateAdd(X, Y);
    case Video::Subtract:
      return B.CreateSub(X, Y);
    case Video::Distance:
      return B.CreateBinaryIntrinsic(Intrinsic::abs, B.CreateSub(X, Y),
                                     B.getFalse());
    case Video::Least:
      return B.CreateBinaryIntrinsic(Intrinsic::smin, X, Y);
    case Video::Greatest:
      return B.CreateBinaryIntrinsic(Intrinsic::smax, X, Y);
    case Video::Average: { // It rounds away from zero.
      Value *Sum = B.CreateAdd(X, Y);
      return B.CreateAShr(
          B.CreateAdd(Sum, B.CreateZExt(B.CreateIsNotNeg(Sum), Wide)), 1);
    }
    case Video::ShiftLeft:
      return B.CreateShl(X, shiftCount(Y));
    case Video::ShiftRight:
      return B.CreateAShr(X, shiftCount(Y));
    case Video::MultiplyAdd:
      return multiplyAdd(X, Y);
    case Video::Compare:
      return B.CreateZExt(B.CreateICmp(predicate(), X, Y), Wide);
    }
    llvm_unreachable("every operation is listed");
  }

  IRBuilderBase &B;
  const Video &Form;
  ArrayRef<Value *> Sources;
  IntegerType *Wide;
};

} // namespace

Value *emitVideo(IRBuilderBase &B, const VideoInstruction &Video,
                 ArrayRef<Value *> Sources) {
  return VideoEmitter(B, Video, Sources).emit();
}

} // namespace gpuport
