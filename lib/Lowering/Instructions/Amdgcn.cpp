// The AMDGCN intrinsics that concern one lane, and the inline assembly of AMD's
// libraries.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Numerics.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

/// For an intrinsic whose name ends in x, y or z.
template <Coordinate X>
Value *emitAxis(NeutralBuilder &B, const DeviceCall &Call) {
  return B.coordinate(Coordinate(unsigned(X) + Call.name().back() - 'x'));
}

template <abi::AddressSpace Space>
Value *emitPointsInto(NeutralBuilder &B, const DeviceCall &Call) {
  return pointsInto(B, Call[0], Space);
}

Value *emitNothing(NeutralBuilder &, const DeviceCall &) { return nullptr; }

Value *emitBarrier(NeutralBuilder &B, const DeviceCall &) {
  B.barrier();
  return nullptr;
}

Value *emitSleep(NeutralBuilder &B, const DeviceCall &) {
  B.pause();
  return nullptr;
}

/// Only the registers that say where a wavefront runs, from which __smid is
/// made. They read as the first compute unit's.
Value *emitGetRegister(NeutralBuilder &B, const DeviceCall &Call) {
  constexpr uint64_t HardwareId = 4, XccId = 20, HardwareId1 = 23;
  if (is_contained({HardwareId, XccId, HardwareId1}, Call.immediate(0) & 63))
    return B.getInt32(0);
  return unsupportedCall(B, Call.Original, Call.name());
}

Value *reciprocal(NeutralBuilder &B, Value *X) {
  return B.CreateFDiv(ConstantFP::get(X->getType(), 1), X);
}

Value *squareRoot(NeutralBuilder &B, Value *X) {
  return B.CreateUnaryIntrinsic(Intrinsic::sqrt, X);
}

/// In single precision these instructions know no subnormals.
template <Approximation Function>
Value *emitApproximation(NeutralBuilder &B, const DeviceCall &Call) {
  if (!Call.type()->isFloatTy())
    return approximate(B, Function, Call[0]);
  return flushSubnormal(B,
                        approximate(B, Function, flushSubnormal(B, Call[0])));
}

Value *emitMedian(NeutralBuilder &B, const DeviceCall &Call) {
  Value *Low = B.CreateMinimumNum(Call[0], Call[1]);
  Value *High = B.CreateMaximumNum(Call[0], Call[1]);
  Value *Median = B.CreateMaximumNum(Low, B.CreateMinimumNum(High, Call[2]));
  Value *AnyNaN = B.CreateFCmpUNO(Call[0], Call[1]);
  AnyNaN = B.CreateOr(AnyNaN, isNaN(B, Call[2]));
  return B.CreateSelect(AnyNaN, B.CreateMinimumNum(Low, Call[2]), Median);
}

Value *emitFraction(NeutralBuilder &B, const DeviceCall &Call) {
  APFloat BelowOne = APFloat::getOne(Call.type()->getFltSemantics());
  BelowOne.next(/*nextDown=*/true);
  return B.CreateMinimum(
      B.CreateFSub(Call[0], roundToIntegral(B, Call[0], Rounding::Down)),
      ConstantFP::get(Call.type(), BelowOne));
}

Value *emitFrexp(NeutralBuilder &B, const DeviceCall &Call) {
  Value *Parts = B.CreateIntrinsic(
      Intrinsic::frexp, {Call[0]->getType(), B.getInt32Ty()}, {Call[0]});
  if (Call.type()->isFloatingPointTy())
    return B.CreateExtractValue(Parts, 0);
  Value *Finite = B.createIsFPClass(Call[0], fcFinite);
  return B.CreateSelect(Finite, B.CreateExtractValue(Parts, 1), B.getInt32(0));
}

Value *emitBitField(NeutralBuilder &B, const DeviceCall &Call) {
  bool Signed = Call.name().contains("sbfe");
  unsigned Width = Call.type()->getIntegerBitWidth();
  auto Amount = [&](unsigned N) {
    return B.CreateZExt(B.CreateAnd(Call[N], Width - 1), Call.type());
  };
  auto Right = Signed ? Instruction::AShr : Instruction::LShr;
  Value *Length = Amount(2);
  Value *Spare = B.CreateAnd(B.CreateNeg(Length), Width - 1);
  Value *Field = B.CreateShl(B.CreateBinOp(Right, Call[0], Amount(1)), Spare);
  Field = B.CreateBinOp(Right, Field, Spare);
  return B.CreateSelect(B.CreateIsNull(Length), Length, Field);
}

Value *emitAlignByte(NeutralBuilder &B, const DeviceCall &Call) {
  return B.CreateIntrinsic(Call.type(), Intrinsic::fshr,
                           {Call[0], Call[1], B.CreateShl(Call[2], 3)});
}

/// sdot4, udot2 and so on. sudot4 has a sign flag before each factor.
Value *emitDot(NeutralBuilder &B, const DeviceCall &Call) {
  unsigned Count = Call.name().back() - '0', Bits = 32 / Count;
  bool Mixed = Call.name().contains("sudot");
  bool Signed = !Call.name().contains(".udot");
  Value *Sum = B.CreateIntCast(Call[Mixed ? 4 : 2], B.getInt64Ty(), Signed);
  Sum = Mixed ? dotProduct(B, Count, Call[1], Bits, Call.immediate(0), Call[3],
                           Bits, Call.immediate(2), Sum)
              : dotProduct(B, Count, Call[0], Bits, Signed, Call[1], Bits,
                           Signed, Sum);
  return Call.immediate(Mixed ? 5 : 3) ? clampToWidth(B, Sum, 32, Signed) : Sum;
}

Value *emitHalfDot(NeutralBuilder &B, const DeviceCall &Call) {
  Value *X = convertFloat(B, Call[0], B.getFloatTy());
  Value *Y = convertFloat(B, Call[1], B.getFloatTy());
  Value *Sum = Call[2];
  for (uint64_t N : {0, 1}) {
    Value *Factor = B.CreateExtractElement(X, N);
    Sum = B.CreateFMA(Factor, B.CreateExtractElement(Y, N), Sum);
  }
  if (!Call.immediate(3))
    return Sum;
  Sum = B.CreateMaximumNum(Sum, ConstantFP::get(Call.type(), 0));
  return B.CreateMinimumNum(Sum, ConstantFP::get(Call.type(), 1));
}

/// The sum of the absolute differences of two words' parts.
template <unsigned Bits>
Value *emitSad(NeutralBuilder &B, const DeviceCall &Call) {
  Value *Sum = Call[2];
  for (unsigned Shift = 0; Shift < 32; Shift += Bits) {
    auto Part = [&](unsigned N) {
      return B.CreateAnd(B.CreateLShr(Call[N], Shift), (1 << Bits) - 1);
    };
    Value *X = Part(0);
    Sum = B.CreateAdd(Sum, B.CreateBinaryIntrinsic(Intrinsic::abs,
                                                   B.CreateSub(X, Part(1)),
                                                   B.getFalse()));
  }
  return Sum;
}

// gfx942's 8-bit floats have no infinity, and their one NaN is in -0's place.
constexpr unsigned ByteNaN = 0x80;

ByteFloat byteFormatOf(const DeviceCall &Call) {
  return Call.name().contains("bf8") ? ByteFloat{2, 16} : ByteFloat{3, 8};
}

Value *fromByte(NeutralBuilder &B, const DeviceCall &Call, unsigned N) {
  Value *Byte = B.CreateAnd(B.CreateLShr(Call[0], 8 * N), 0xff);
  Value *NaN = B.CreateICmpEQ(Byte, B.getInt32(ByteNaN));
  return B.CreateSelect(NaN, ConstantFP::getQNaN(B.getFloatTy()),
                        decodeByteFloat(B, Byte, byteFormatOf(Call)));
}

Value *emitFromByteFloats(NeutralBuilder &B, const DeviceCall &Call) {
  if (!Call.type()->isVectorTy())
    return fromByte(B, Call, Call.immediate(1) & 3);
  unsigned First = 2 * Call.immediate(1);
  Value *Pair = B.CreateVectorSplat(2, fromByte(B, Call, First));
  return B.CreateInsertElement(Pair, fromByte(B, Call, First + 1), 1);
}

/// Two floats into one half of a word, whose other half is kept.
Value *emitToByteFloats(NeutralBuilder &B, const DeviceCall &Call) {
  unsigned Shift = 16 * Call.immediate(3);
  Value *Word = B.CreateAnd(Call[2], ~(0xffffu << Shift));
  for (unsigned N : {0, 1}) {
    Value *Size = encodeByteFloat(B, Call[N], byteFormatOf(Call));
    Value *Byte = B.CreateOr(
        Size, B.CreateAnd(B.CreateLShr(asInteger(B, Call[N]), 24), 0x80));
    Byte = B.CreateSelect(B.CreateIsNull(Size), Size, Byte);
    Value *TooLarge = B.CreateICmpUGE(Size, B.getInt32(ByteNaN));
    Byte = B.CreateSelect(TooLarge, B.getInt32(ByteNaN), Byte);
    Word = B.CreateOr(Word, B.CreateShl(Byte, Shift + 8 * N));
  }
  return Word;
}

constexpr CallRule Rules[] = {
    {"llvm.amdgcn.workitem.id.?", emitAxis<Coordinate::ThreadX>},
    {"llvm.amdgcn.workgroup.id.?", emitAxis<Coordinate::BlockX>},
    {"llvm.amdgcn.wavefrontsize",
     [](NeutralBuilder &B, const DeviceCall &Call) -> Value * {
       return B.getInt32(Call.Gpu.WarpSize);
     }},
    {"llvm.amdgcn.s.barrier", emitBarrier},
    {"llvm.amdgcn.s.sleep", emitSleep},
    {"llvm.amdgcn.s.{memtime,memrealtime}",
     [](NeutralBuilder &B, const DeviceCall &) { return readClock(B); }},
    {"llvm.amdgcn.s.getreg", emitGetRegister},
    // Hints to the scheduler, and waits for memory that has long answered.
    {"llvm.amdgcn.{s.waitcnt,s.nop,s.setprio,sched.barrier,sched.group.barrier,"
     "iglp.opt}",
     emitNothing},
    {"llvm.amdgcn.is.shared", emitPointsInto<abi::AddressSpace::Shared>},
    {"llvm.amdgcn.is.private", emitPointsInto<abi::AddressSpace::Local>},
    {"llvm.amdgcn.rcp.f??", emitApproximation<reciprocal>},
    {"llvm.amdgcn.sqrt.f??", emitApproximation<squareRoot>},
    {"llvm.amdgcn.rsq.f??", emitApproximation<approximateRsqrt>},
    {"llvm.amdgcn.exp2.f??", emitApproximation<approximateExp2>},
    {"llvm.amdgcn.log.f??", emitApproximation<approximateLog2>},
    {"llvm.amdgcn.sin.f??", emitApproximation<approximateSin>},
    {"llvm.amdgcn.cos.f??", emitApproximation<approximateCos>},
    {"llvm.amdgcn.trig.preop.f64",
     [](NeutralBuilder &B, const DeviceCall &Call) -> Value * {
       return B.callRuntime("two_over_pi", Effect::Pure, Call.type(),
                            {Call[0], Call[1]});
     }},
    {"llvm.amdgcn.fmed3.f??", emitMedian},
    {"llvm.amdgcn.fract.f??", emitFraction},
    {"llvm.amdgcn.frexp.{mant,exp}.*", emitFrexp},
    {"llvm.amdgcn.[su]bfe.i??", emitBitField},
    {"llvm.amdgcn.cvt.{,pk.}f32.{fp8,bf8}", emitFromByteFloats},
    {"llvm.amdgcn.cvt.pk.{fp8,bf8}.f32", emitToByteFloats},
    {"llvm.amdgcn.alignbyte", emitAlignByte},
    {"llvm.amdgcn.{s,u,su}dot[248]", emitDot},
    {"llvm.amdgcn.fdot2", emitHalfDot},
    {"llvm.amdgcn.sad.u8", emitSad<8>},
    {"llvm.amdgcn.sad.u16", emitSad<16>},
};

/// The width in bits that a load's or store's suffix names, or 0.
unsigned accessWidth(StringRef Suffix) {
  return StringSwitch<unsigned>(Suffix)
      .Cases({"byte", "ubyte", "sbyte", "b8"}, 8)
      .Cases({"short", "ushort", "sshort", "b16"}, 16)
      .Cases({"dword", "b32"}, 32)
      .Cases({"dwordx2", "b64"}, 64)
      .Cases({"dwordx4", "b128"}, 128)
      .Default(0);
}

} // namespace

ArrayRef<CallRule> amdgcnRules() { return Rules; }

Value *emitAmdgcnAssembly(NeutralBuilder &B, CallInst &Call) {
  StringRef Text =
      cast<InlineAsm>(Call.getCalledOperand())->getAsmString().trim();
  bool IsVoid = Call.getType()->isVoidTy();
  static const Regex Wait("^s_(waitcnt|nop)[^\n;]*$");
  if (IsVoid && Wait.match(Text))
    return nullptr;

  // rocPRIM's and hipCUB's loads and stores past the cache, each with its wait.
  // Blocks pass messages with them, so they are atomic.
  static const Regex Access(
      "^(flat|global|ds)_(load|read|store|write)_([a-z0-9]+) \\$0, \\$1"
      "[a-z0-9 \t]*(\n[ \t]*s_waitcnt[^\n;]*)?$");
  SmallVector<StringRef> Parts;
  unsigned Width = Access.match(Text, &Parts) ? accessWidth(Parts[3]) : 0;
  bool Loads = Width && (Parts[2] == "load" || Parts[2] == "read");
  if (!Width || Loads == IsVoid || Call.getType()->isStructTy() ||
      Call.arg_size() < (Loads ? 1 : 2) ||
      !Call.getArgOperand(0)->getType()->isPointerTy())
    return unsupportedCall(B, Call,
                           "AMDGCN assembly '" + Text.split('\n').first + "'");

  Value *Pointer = Call.getArgOperand(0);
  Type *Ty = B.getIntNTy(Width);
  if (Loads) {
    LoadInst *Load = B.CreateAlignedLoad(Ty, Pointer, Align(Width / 8));
    Load->setAtomic(AtomicOrdering::Monotonic);
    return reinterpret(B, Load, Call.getType(),
                       Parts[3] == "sbyte" || Parts[3] == "sshort");
  }
  B.CreateAlignedStore(reinterpret(B, Call.getArgOperand(1), Ty), Pointer,
                       Align(Width / 8))
      ->setAtomic(AtomicOrdering::Monotonic);
  return nullptr;
}

} // namespace gpuport
