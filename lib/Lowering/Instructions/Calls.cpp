#include "Lowering/Instructions/Calls.h"

#include "Lowering/Instructions/Numerics.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Gives \p F a body that only calls \p F. Once that call is replaced like the
/// others, pointers to the function do as its callers do.
void makeForwarder(Function &F) {
  F.deleteBody();
  F.setComdat(nullptr);
  F.setLinkage(GlobalValue::InternalLinkage);
  NeutralBuilder B(BasicBlock::Create(F.getContext(), "", &F));
  Value *Result =
      B.CreateCall(&F, SmallVector<Value *>(make_pointer_range(F.args())));
  B.CreateRet(Result->getType()->isVoidTy() ? nullptr : Result);
}

void replaceCallsOf(Function &F, const Target &Gpu, CallEmitter Emit) {
  if (!F.isIntrinsic())
    makeForwarder(F);
  for (User *U : to_vector(F.users())) {
    auto *Call = dyn_cast<CallInst>(U);
    if (!Call || Call->getCalledFunction() != &F)
      continue;
    NeutralBuilder B(Call);
    replaceCall(*Call, Emit(B, {*Call, Gpu}));
  }
  if (F.use_empty())
    F.eraseFromParent();
}

} // namespace

std::vector<std::pair<Function *, const CallRule *>>
matchRules(Module &M, ArrayRef<CallRule> Rules) {
  constexpr size_t MaxAlternatives = 256;
  std::vector<GlobPattern> Patterns;
  for (const CallRule &Rule : Rules)
    Patterns.push_back(
        cantFail(GlobPattern::create(Rule.Pattern, MaxAlternatives)));
  std::vector<std::pair<Function *, const CallRule *>> Matches;
  for (Function &F : M)
    for (auto [Rule, Pattern] : zip(Rules, Patterns))
      if (Pattern.match(F.getName()) &&
          (!Rule.OnlyIfUndefined || F.isDeclaration())) {
        Matches.emplace_back(&F, &Rule);
        break;
      }
  return Matches;
}

void applyRules(Module &M, const Target &Gpu, ArrayRef<CallRule> Rules) {
  for (auto [F, Rule] : matchRules(M, Rules))
    replaceCallsOf(*F, Gpu, Rule->Emit);
}

void replaceCall(CallInst &Call, Value *Result) {
  if (!Call.getType()->isVoidTy()) {
    NeutralBuilder B(&Call);
    Call.replaceAllUsesWith(reinterpret(B, Result, Call.getType()));
  }
  Call.eraseFromParent();
}

Value *unsupportedCall(NeutralBuilder &B, CallInst &Call, const Twine &What) {
  B.unsupported(What);
  // Not poison, with which the optimiser could delete the way here.
  return Call.getType()->isVoidTy() ? nullptr
                                    : Constant::getNullValue(Call.getType());
}

Value *laneId(NeutralBuilder &B, const Target &Gpu) {
  return B.CreateAnd(B.coordinate(Coordinate::Rank), Gpu.WarpSize - 1);
}

Value *threadsInBlock(NeutralBuilder &B) {
  Value *Count = B.coordinate(Coordinate::BlockSizeX);
  Count = B.CreateMul(Count, B.coordinate(Coordinate::BlockSizeY));
  return B.CreateMul(Count, B.coordinate(Coordinate::BlockSizeZ));
}

Value *multiprocessorId(NeutralBuilder &B, const Target &Gpu) {
  Value *Block = B.coordinate(Coordinate::BlockZ);
  for (auto [Size, Index] :
       {std::pair(Coordinate::GridSizeY, Coordinate::BlockY),
        std::pair(Coordinate::GridSizeX, Coordinate::BlockX)}) {
    Block = B.CreateMul(Block, B.coordinate(Size));
    Block = B.CreateAdd(Block, B.coordinate(Index));
  }
  return B.CreateURem(Block, B.getInt32(Gpu.Multiprocessors));
}

Value *readClock(NeutralBuilder &B) {
  return B.callRuntime("clock", Effect::Thread, B.getInt64Ty(), {});
}

Value *convergedBallot(NeutralBuilder &B, Value *Vote) {
  return B.callRuntime("converged_ballot", Effect::Collective, B.getInt64Ty(),
                       {B.CreateZExt(Vote, B.getInt32Ty())});
}

Value *pointsInto(NeutralBuilder &B, Value *Pointer, abi::AddressSpace Space) {
  constexpr unsigned SharedOnBothVendors = 3;
  const Value *Object = getUnderlyingObject(Pointer);
  if (isa<AllocaInst>(Object))
    return B.getInt1(Space == abi::AddressSpace::Local);
  if (Object->getType()->getPointerAddressSpace() == SharedOnBothVendors)
    return B.getInt1(Space == abi::AddressSpace::Shared);
  return B.CreateICmpEQ(
      B.callRuntime("address_space", Effect::Pure, B.getInt32Ty(), {Pointer}),
      B.getInt32(unsigned(Space)));
}

Value *barrierAll(NeutralBuilder &B, Value *Vote) {
  return B.CreateIsNull(B.countingBarrier(B.CreateNot(Vote)));
}

Value *barrierAny(NeutralBuilder &B, Value *Vote) {
  return B.CreateIsNotNull(B.countingBarrier(Vote));
}

Value *dotProduct(NeutralBuilder &B, unsigned Count, Value *X, unsigned XBits,
                  bool XSigned, Value *Y, unsigned YBits, bool YSigned,
                  Value *Sum) {
  auto Part = [&](Value *Word, unsigned N, unsigned Bits, bool Signed) {
    Word = B.CreateLShr(reinterpret(B, Word, B.getInt32Ty()), N * Bits);
    return B.CreateIntCast(B.CreateTrunc(Word, B.getIntNTy(Bits)),
                           B.getInt64Ty(), Signed);
  };
  Sum = B.CreateIntCast(Sum, B.getInt64Ty(), XSigned || YSigned);
  for (unsigned N = 0; N < Count; ++N) {
    Value *Factor = Part(X, N, XBits, XSigned);
    Sum = B.CreateAdd(Sum, B.CreateMul(Factor, Part(Y, N, YBits, YSigned)));
  }
  return Sum;
}

Value *clampToWidth(NeutralBuilder &B, Value *X, unsigned Bits, bool Signed) {
  unsigned Width = X->getType()->getScalarSizeInBits();
  APInt Most = APInt::getLowBitsSet(Width, Bits - Signed);
  APInt Least = Signed ? ~Most : APInt::getZero(Width);
  X = B.CreateBinaryIntrinsic(Intrinsic::smin, X,
                              ConstantInt::get(X->getType(), Most));
  return B.CreateBinaryIntrinsic(Intrinsic::smax, X,
                                 ConstantInt::get(X->getType(), Least));
}

Value *trap(NeutralBuilder &B) {
  CallInst *Call = B.callRuntime("trap", Effect::Thread, B.getVoidTy(), {});
  Call->setDoesNotReturn();
  return Call;
}

} // namespace gpuport
