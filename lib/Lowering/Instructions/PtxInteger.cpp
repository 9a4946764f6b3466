// PTX's integer arithmetic, logic and bit fields. Every amount has a defined
// result, however large, so none of LLVM's shifts here can overflow.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Ptx.h"

using namespace llvm;

namespace gpuport {
namespace {

/// An integer type that is not a packed pair.
PtxType takeScalar(PtxInstruction &I) {
  PtxType Ty = I.takeInteger();
  return Ty.Ir->isVectorTy() ? PtxType{I.reject()->getType()} : Ty;
}

Value *atMost(NeutralBuilder &B, Value *X, unsigned Limit) {
  return B.CreateBinaryIntrinsic(Intrinsic::umin, X,
                                 ConstantInt::get(X->getType(), Limit));
}

/// A shift by an i32 \p Amount that may exceed the width.
Value *shift(NeutralBuilder &B, Instruction::BinaryOps Opcode, Value *X,
             Value *Amount) {
  unsigned Width = X->getType()->getIntegerBitWidth();
  Value *Shifted = B.CreateBinOp(
      Opcode, X,
      B.CreateZExtOrTrunc(atMost(B, Amount, Width - 1), X->getType()));
  if (Opcode == Instruction::AShr)
    return Shifted;
  return B.CreateSelect(B.CreateICmpULT(Amount, B.getInt32(Width)), Shifted,
                        Constant::getNullValue(X->getType()));
}

/// The lowest \p Length bits.
Value *lowMask(NeutralBuilder &B, Type *Ty, Value *Length) {
  return B.CreateNot(
      shift(B, Instruction::Shl, Constant::getAllOnesValue(Ty), Length));
}

/// X + Y or X - Y, with whatever the instruction says of carry and saturation.
Value *accumulate(NeutralBuilder &B, PtxInstruction &I, Value *X, Value *Y) {
  bool Subtracts = I.Name.starts_with("sub");
  bool ReadsCarry = I.Name.ends_with("c"), WritesCarry = I.take("cc");
  auto Opcode = Subtracts ? Instruction::Sub : Instruction::Add;
  if (I.take("sat"))
    return B.CreateBinaryIntrinsic(
        Subtracts ? Intrinsic::ssub_sat : Intrinsic::sadd_sat, X, Y);
  if (!ReadsCarry && !WritesCarry)
    return B.CreateBinOp(Opcode, X, Y);
  Type *Ty = X->getType();
  if (Ty->isVectorTy())
    return I.reject();
  Type *Wide = Ty->getExtendedType();
  X = B.CreateZExt(X, Wide);
  Value *Sum = B.CreateBinOp(Opcode, X, B.CreateZExt(Y, Wide));
  if (ReadsCarry)
    Sum = B.CreateBinOp(
        Opcode, Sum,
        B.CreateZExt(B.CreateLoad(B.getInt1Ty(), I.Context.Carry), Wide));
  if (WritesCarry)
    B.CreateStore(
        B.CreateIsNotNull(B.CreateLShr(Sum, Ty->getIntegerBitWidth())),
        I.Context.Carry);
  return B.CreateTrunc(Sum, Ty);
}

Value *emitAdd(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = I.takeInteger();
  Value *X = I.source(0, Ty);
  return accumulate(B, I, X, I.source(1, Ty));
}

/// mul and mad, and their 24-bit forms, whose upper half starts at bit 16.
Value *emitMultiply(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = takeScalar(I);
  bool Narrow = I.Name.ends_with("24");
  auto Factor = [&](unsigned N) {
    Value *X = I.source(N, Narrow ? B.getIntNTy(24) : Ty.Ir);
    return B.CreateIntCast(X, Ty.Ir->getExtendedType(), Ty.Signed);
  };
  Value *X = Factor(0), *Product = B.CreateMul(X, Factor(1));
  enum { Low, High, Whole };
  unsigned Part = I.takeOne({"lo", "hi", "wide"});
  if (Part == High)
    Product = B.CreateLShr(Product, Narrow ? 16 : Ty.width());
  if (Part != Whole)
    Product = B.CreateTrunc(Product, Ty.Ir);
  if (I.Name.starts_with("mul"))
    return Product;
  return accumulate(B, I, Product, I.source(2, Product->getType()));
}

template <Instruction::BinaryOps Unsigned,
          Instruction::BinaryOps Signed = Unsigned>
Value *emitBinary(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = I.takeInteger();
  Value *X = I.source(0, Ty);
  return B.CreateBinOp(Ty.Signed ? Signed : Unsigned, X, I.source(1, Ty));
}

template <Intrinsic::ID Unsigned, Intrinsic::ID Signed>
Value *emitMinMax(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = I.takeInteger();
  Value *X = I.source(0, Ty);
  X = B.CreateBinaryIntrinsic(Ty.Signed ? Signed : Unsigned, X,
                              I.source(1, Ty));
  if (I.take("relu"))
    X = B.CreateBinaryIntrinsic(Intrinsic::smax, X,
                                Constant::getNullValue(Ty.Ir));
  return X;
}

Value *emitSad(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = I.takeInteger();
  Value *X = I.source(0, Ty), *Y = I.source(1, Ty);
  Value *Less = Ty.Signed ? B.CreateICmpSLT(X, Y) : B.CreateICmpULT(X, Y);
  Value *Difference = B.CreateSub(X, Y);
  Difference = B.CreateSelect(Less, B.CreateNeg(Difference), Difference);
  return B.CreateAdd(Difference, I.source(2, Ty));
}

/// For an instruction that is \p Function of its one source.
template <Value *(*Function)(NeutralBuilder &, Value *)>
Value *emitUnary(NeutralBuilder &B, PtxInstruction &I) {
  return Function(B, I.source(0, takeScalar(I)));
}

Value *absolute(NeutralBuilder &B, Value *X) {
  return B.CreateBinaryIntrinsic(Intrinsic::abs, X, B.getFalse());
}
Value *negate(NeutralBuilder &B, Value *X) { return B.CreateNeg(X); }
Value *invert(NeutralBuilder &B, Value *X) { return B.CreateNot(X); }
Value *isZero(NeutralBuilder &B, Value *X) { return B.CreateIsNull(X); }
Value *countOnes(NeutralBuilder &B, Value *X) {
  return B.CreateUnaryIntrinsic(Intrinsic::ctpop, X);
}
Value *leadingZeros(NeutralBuilder &B, Value *X) {
  return B.CreateBinaryIntrinsic(Intrinsic::ctlz, X, B.getFalse());
}
Value *reverseBits(NeutralBuilder &B, Value *X) {
  return B.CreateUnaryIntrinsic(Intrinsic::bitreverse, X);
}

Value *emitShift(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = takeScalar(I);
  auto Right = Ty.Signed ? Instruction::AShr : Instruction::LShr;
  Value *X = I.source(0, Ty);
  return shift(B, I.Name == "shl" ? Instruction::Shl : Right, X, I.word(1));
}

/// An amount, as .clamp or .wrap limits it.
Value *limitedAmount(NeutralBuilder &B, bool Wraps, Value *Amount) {
  return Wraps ? B.CreateAnd(Amount, 31) : atMost(B, Amount, 32);
}

Value *joinWords(NeutralBuilder &B, PtxInstruction &I) {
  Value *High = B.CreateShl(B.CreateZExt(I.word(1), B.getInt64Ty()), 32);
  return B.CreateOr(High, B.CreateZExt(I.word(0), B.getInt64Ty()));
}

Value *emitFunnelShift(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"b32", "s32"});
  Value *Amount = limitedAmount(B, I.takeOne({"clamp", "wrap"}), I.word(2));
  if (I.takeOne({"r", "l"}))
    Amount = B.CreateSub(B.getInt32(32), Amount);
  Value *Both = joinWords(B, I);
  return B.CreateTrunc(B.CreateLShr(Both, B.CreateZExt(Amount, B.getInt64Ty())),
                       B.getInt32Ty());
}

/// The place of the highest bit that is not a sign, or -1.
Value *emitFindBit(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = takeScalar(I);
  Value *X = I.source(0, Ty);
  if (Ty.Signed)
    X = B.CreateXor(X, B.CreateAShr(X, Ty.width() - 1));
  Value *Zeros = B.CreateZExtOrTrunc(leadingZeros(B, X), B.getInt32Ty());
  if (I.take("shiftamt"))
    return B.CreateSelect(B.CreateIsNull(X), B.getInt32(~0u), Zeros);
  return B.CreateSub(B.getInt32(Ty.width() - 1), Zeros);
}

Value *emitFindNthBit(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"b32"});
  return B.callRuntime("find_nth_bit", Effect::Pure, B.getInt32Ty(),
                       {I.word(0), I.word(1), I.word(2)});
}

/// The lowest \p Length bits of \p X, extended.
Value *extendField(NeutralBuilder &B, PtxType Ty, Value *X, Value *Length) {
  Value *Spare =
      B.CreateSub(B.getInt32(Ty.width()), atMost(B, Length, Ty.width()));
  return shift(B, Ty.Signed ? Instruction::AShr : Instruction::LShr,
               shift(B, Instruction::Shl, X, Spare), Spare);
}

Value *emitExtract(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = takeScalar(I);
  Value *X = I.source(0, Ty);
  X = shift(B, Ty.Signed ? Instruction::AShr : Instruction::LShr, X,
            B.CreateAnd(I.word(1), 0xff));
  return extendField(B, Ty, X, B.CreateAnd(I.word(2), 0xff));
}

Value *emitExtend(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = takeScalar(I);
  Value *X = I.source(0, Ty);
  return extendField(B, Ty, X,
                     limitedAmount(B, I.takeOne({"clamp", "wrap"}), I.word(1)));
}

Value *emitInsert(NeutralBuilder &B, PtxInstruction &I) {
  PtxType Ty = takeScalar(I);
  Value *Place = B.CreateAnd(I.word(2), 0xff);
  Value *Mask = shift(B, Instruction::Shl,
                      lowMask(B, Ty.Ir, B.CreateAnd(I.word(3), 0xff)), Place);
  Value *Field = shift(B, Instruction::Shl, I.source(0, Ty), Place);
  Value *Into = I.source(1, Ty);
  return B.CreateXor(Into, B.CreateAnd(B.CreateXor(Into, Field), Mask));
}

Value *emitMask(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"b32"});
  bool Wraps = I.takeOne({"clamp", "wrap"});
  Value *Ones = lowMask(B, B.getInt32Ty(), limitedAmount(B, Wraps, I.word(1)));
  return shift(B, Instruction::Shl, Ones, limitedAmount(B, Wraps, I.word(0)));
}

/// Any function of three bits, given as its truth table.
Value *emitLookUp(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"b32"});
  Value *X[] = {I.word(0), I.word(1), I.word(2)}, *Result = B.getInt32(0);
  uint64_t Table = I.immediate(3);
  for (unsigned Row = 0; Row < 8; ++Row) {
    if (!(Table >> Row & 1))
      continue;
    Value *Term = B.getInt32(~0u);
    for (unsigned N = 0; N < 3; ++N)
      Term = B.CreateAnd(Row & (4 >> N) ? X[N] : B.CreateNot(X[N]), Term);
    Result = B.CreateOr(Term, Result);
  }
  return Result;
}

/// Four bits choose each byte from eight; the top one asks for its sign.
Value *emitPermute(NeutralBuilder &B, PtxInstruction &I) {
  I.takeOne({"b32"});
  Value *Selectors = I.word(2);
  // Each mode is four ordinary selectors, of which the last two bits pick one.
  constexpr uint64_t Modes[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  if (std::optional<unsigned> Mode =
          I.takeAny({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"}))
    Selectors =
        B.CreateLShr(B.getInt64(Modes[*Mode]),
                     B.CreateZExt(B.CreateShl(B.CreateAnd(Selectors, 3), 4),
                                  B.getInt64Ty()));
  Selectors = B.CreateZExt(Selectors, B.getInt64Ty());
  Value *Bytes = joinWords(B, I), *Result = B.getInt32(0);
  for (unsigned N = 0; N < 4; ++N) {
    Value *Selector = B.CreateLShr(Selectors, 4 * N);
    Value *Byte = B.CreateTrunc(
        B.CreateLShr(Bytes, B.CreateShl(B.CreateAnd(Selector, 7), 3)),
        B.getInt8Ty());
    Value *Plain = B.CreateIsNull(B.CreateAnd(Selector, 8));
    Byte = B.CreateSelect(Plain, Byte, B.CreateAShr(Byte, 7));
    Result = B.CreateOr(B.CreateShl(B.CreateZExt(Byte, B.getInt32Ty()), 8 * N),
                        Result);
  }
  return Result;
}

constexpr PtxRule Rules[] = {
    {"add", emitAdd},
    {"addc", emitAdd},
    {"sub", emitAdd},
    {"subc", emitAdd},
    {"mul", emitMultiply},
    {"mul24", emitMultiply},
    {"mad", emitMultiply},
    {"madc", emitMultiply},
    {"mad24", emitMultiply},
    {"div", emitBinary<Instruction::UDiv, Instruction::SDiv>},
    {"rem", emitBinary<Instruction::URem, Instruction::SRem>},
    {"min", emitMinMax<Intrinsic::umin, Intrinsic::smin>},
    {"max", emitMinMax<Intrinsic::umax, Intrinsic::smax>},
    {"sad", emitSad},
    {"abs", emitUnary<absolute>},
    {"neg", emitUnary<negate>},
    {"and", emitBinary<Instruction::And>},
    {"or", emitBinary<Instruction::Or>},
    {"xor", emitBinary<Instruction::Xor>},
    {"not", emitUnary<invert>},
    {"cnot", emitUnary<isZero>},
    {"lop3", emitLookUp},
    {"shl", emitShift},
    {"shr", emitShift},
    {"shf", emitFunnelShift},
    {"popc", emitUnary<countOnes>},
    {"clz", emitUnary<leadingZeros>},
    {"brev", emitUnary<reverseBits>},
    {"bfind", emitFindBit},
    {"fns", emitFindNthBit},
    {"bfe", emitExtract},
    {"bfi", emitInsert},
    {"szext", emitExtend},
    {"bmsk", emitMask},
    {"prmt", emitPermute},
};

} // namespace

ArrayRef<PtxRule> ptxIntegerRules() { return Rules; }

} // namespace gpuport
