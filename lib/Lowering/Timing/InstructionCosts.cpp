#include "Lowering/Timing/InstructionCosts.h"

#include "Lowering/Timing/Steering.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/GlobPattern.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gpuport {
namespace {

using enum InstructionKind;

constexpr StringLiteral CostMetadata = "gpuport.cost";
constexpr unsigned SharedSpace = 3, ConstantSpace = 4;

struct CallCost {
  /// A glob for the name, without "llvm." and the vendor, or for the assembly.
  StringLiteral Pattern;
  /// Float stands for the unit of the result's type.
  MachineCost Cost;
};

// The first that matches applies.
constexpr CallCost CallCosts[] = {
    {"{assume,lifetime,experimental,invariant,fabs,d2i.lo,d2i.hi,lohi,mov,"
     "implicitarg,dispatch,bar.warp,wave.barrier,workgroup.id,workitem.id,"
     "read.ptx.sreg.n,sched,texsurf,__gpuport_line_up}*",
     {Free}},
    {"read.ptx.sreg.*", {Add}},
    {"{tex,tld4,suld,sust,__ockl_image}*", {Texture}},
    {"{wmma*.mma,mfma,wmma.f,wmma.i}*", {Matrix, 1, 256}},
    {"mma.*", {Matrix, 1, 128}},
    {"{shfl,ds.,match,redux,vote,ballot,readlane,update.dpp}*", {Shuffle}},
    {"{__gpuport_vprintf,__gpuport_malloc,__ockl_*printf*begin,__ockl_dm}*",
     {Print}},
    {"{sin,cos}.*", {Special, 1, 1}},
    {"{ex2,lg2,exp2,log,rcp.approx,rsq,tanh,sqrt.approx,div.approx}*",
     {Special, 1, 1}},
    {"{sqrt,rcp}*", {FloatRoot, 1, 1}},
    {"div.*", {FloatDivide, 1, 1}},
    {"{f2,d2,i2,ui2,ll2,ull2,ff2,cvt,fpto}*", {Convert}},
    {"{floor,ceil,trunc,round,rint,nearbyint,ctpop,ctlz,bitreverse,cttz}*",
     {Convert}},
    {"{fma,fmuladd}.*", {Float, 1, 2}},
    {"{add,sub,mul}.{r,f,bf}*", {Float, 1, 1}},
    {"{saturate,ldexp,canonicalize}*", {Float}},
    {"{mul,mad,idp}*", {Multiply}},
};

StringRef operationOf(const CallInst &Call) {
  if (const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return Assembly->getAsmString().ltrim("{ \t\n");
  StringRef Name = Call.getCalledOperand()->getName();
  for (StringRef Prefix : {"llvm.", "nvvm.", "amdgcn."})
    Name.consume_front(Prefix);
  return Name;
}

std::optional<MachineCost> listedCost(const CallInst &Call) {
  static const std::vector<GlobPattern> Patterns = [] {
    constexpr size_t MostAlternatives = 64;
    std::vector<GlobPattern> All;
    All.reserve(std::size(CallCosts));
    for (const CallCost &Entry : CallCosts)
      All.push_back(
          cantFail(GlobPattern::create(Entry.Pattern, MostAlternatives)));
    return All;
  }();
  for (auto [Entry, Pattern] : zip(CallCosts, Patterns))
    if (Pattern.match(operationOf(Call)))
      return Entry.Cost;
  return std::nullopt;
}

/// Moves a cost that is given for floats to the unit of \p Ty.
MachineCost forType(MachineCost Cost, const Type *Ty) {
  bool IsDivision = Cost.Kind == FloatDivide || Cost.Kind == FloatRoot;
  if (Ty->isDoubleTy() && (IsDivision || Cost.Kind == Float))
    Cost.Kind = IsDivision ? DoubleDivide : Double;
  else if (Cost.Kind == Float && Ty->getScalarSizeInBits() <= 16)
    Cost.Kind = Half;
  return Cost;
}

bool isAddition(const Value *V) {
  return match(V, m_AddLike(m_Value(), m_Value())) ||
         match(V, m_Sub(m_Value(), m_Value()));
}

bool isFloatAddition(const User *U) {
  return match(U, m_FAdd(m_Value(), m_Value())) ||
         match(U, m_FSub(m_Value(), m_Value()));
}

bool isWidened(const Value *V) { return isa<SExtInst, ZExtInst, Constant>(V); }

class CostFinder {
public:
  explicit CostFinder(Function &F) : Dominators(F), Loops(Dominators) {
    for (Instruction &I : instructions(F))
      fuseOperand(I);
  }

  MachineCost costOf(const Instruction &I) const;

private:
  void fuseOperand(const Instruction &I);
  MachineCost costOfDivision(const Instruction &I, unsigned Words) const;
  MachineCost costOfAddress(const GetElementPtrInst &Address) const;
  MachineCost costOfCall(const CallInst &Call) const;

  DominatorTree Dominators;
  LoopInfo Loops;
  /// The operand that each instruction takes into itself, and all of those.
  DenseMap<const Value *, const Instruction *> Takes;
  DenseSet<const Value *> Fused;
};

void CostFinder::fuseOperand(const Instruction &I) {
  for (const Value *Operand : I.operands()) {
    const auto *Part = dyn_cast<BinaryOperator>(Operand);
    if (!Part || Takes.contains(Part))
      continue;
    bool IsShift = match(Part, m_Shl(m_Value(), m_Constant()));
    bool Fuses =
        isFloatAddition(&I)
            ? Part->getOpcode() == Instruction::FMul &&
                  all_of(Part->users(), isFloatAddition)
            : Part->hasOneUse() && Part->getParent() == I.getParent() &&
                  (isAddition(&I) || isa<GetElementPtrInst>(I)
                       ? IsShift || Part->getOpcode() == Instruction::Mul ||
                             (isAddition(Part) && isAddition(&I))
                       : I.isBitwiseLogicOp() && Part->isBitwiseLogicOp());
    if (Fuses) {
      Takes[&I] = Part;
      Fused.insert(Part);
      return;
    }
  }
}

MachineCost CostFinder::costOfDivision(const Instruction &I,
                                       unsigned Words) const {
  const Value *Divisor = I.getOperand(1);
  if (match(Divisor, m_Power2()))
    return {Logic, 3 * Words};
  if (isa<Constant>(Divisor))
    return {Multiply, 3 * Words * Words};
  if (Words > 1)
    return {LongDivide};
  // The reciprocal is found once for a loop, and once for both results.
  const Loop *L = Loops.getLoopFor(I.getParent());
  bool IsShared = any_of(Divisor->users(), [&](const User *U) {
    const auto *Other = dyn_cast<Instruction>(U);
    return Other && Other != &I && Other->isIntDivRem() &&
           Other->getOperand(1) == Divisor && Dominators.dominates(Other, &I);
  });
  return {IsShared || (L && L->isLoopInvariant(Divisor)) ? DivideByInvariant
                                                         : Divide};
}

MachineCost CostFinder::costOfAddress(const GetElementPtrInst &Address) const {
  bool IsNarrow = Address.getAddressSpace() == SharedSpace ||
                  Address.getAddressSpace() == ConstantSpace;
  if (Address.hasAllConstantIndices())
    return any_of(Address.users(), IsaPred<PHINode>)
               ? MachineCost{Add, IsNarrow ? 1u : 2u}
               : MachineCost();
  unsigned Count = 0;
  bool IsLong = false;
  for (const Value *Index : Address.indices())
    if (!isa<Constant>(Index)) {
      ++Count;
      IsLong |= !IsNarrow && !isWidened(Index) && !Fused.contains(Index) &&
                Index->getType()->isIntegerTy(64);
    }
  if (IsNarrow || IsLong)
    return {Add, Count + IsLong};
  return {Multiply, Count};
}

MachineCost CostFinder::costOfCall(const CallInst &Call) const {
  if (std::optional<MachineCost> Cost = listedCost(Call))
    return forType(*Cost, Call.getType());
  if (Call.getType()->isDoubleTy())
    return {Double};
  return {Call.mayReadOrWriteMemory() ? Free : Logic,
          Call.getType()->isIntegerTy(64) ? 2u : 1u};
}

MachineCost CostFinder::costOf(const Instruction &I) const {
  if (Fused.contains(&I))
    return {};
  const Type *Ty = isa<CmpInst>(I) ? I.getOperand(0)->getType() : I.getType();
  unsigned Words = Ty->isPointerTy() || Ty->getScalarSizeInBits() > 32 ? 2 : 1;
  const Instruction *Part = Takes.lookup(&I);
  if (isAddition(&I))
    return Part && Part->getOpcode() == Instruction::Mul
               ? MachineCost{Multiply, Words}
               : MachineCost{Add, Words};
  if (I.isIntDivRem())
    return costOfDivision(I, Words);
  switch (I.getOpcode()) {
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FMul:
    return forType({Float, 1, Part ? 2u : 1u}, Ty);
  case Instruction::FDiv:
    return forType(
        {match(I.getOperand(0), m_FPOne()) ? FloatRoot : FloatDivide, 1, 1},
        Ty);
  case Instruction::FRem:
    return forType({FloatDivide, 2, 1}, Ty);
  case Instruction::Mul:
    return {Multiply,
            Words == 1 || all_of(I.operand_values(), isWidened) ? 1u : 3u};
  case Instruction::Shl:
    return {Add, Words};
  case Instruction::LShr:
  case Instruction::AShr:
  case Instruction::And:
  case Instruction::Or:
  case Instruction::Xor:
  case Instruction::Select:
    // A comparison also combines its result with an earlier one.
    return Ty->isIntegerTy(1) ? MachineCost() : MachineCost{Logic, Words};
  case Instruction::ICmp:
    return {Compare, Words};
  case Instruction::FCmp:
    return {Ty->isDoubleTy() ? Double : Compare};
  case Instruction::ZExt:
  case Instruction::SExt:
    return {I.getOperand(0)->getType()->isIntegerTy(1) ? Logic : Free};
  case Instruction::SIToFP:
    // Since Ampere, the integer units do this one.
    return {Ty->isFloatTy() && I.getOperand(0)->getType()->isIntegerTy(32)
                ? Logic
                : Convert};
  case Instruction::FPExt:
    return {Ty->isDoubleTy() ? Convert : Half};
  case Instruction::UIToFP:
  case Instruction::FPToSI:
  case Instruction::FPToUI:
  case Instruction::FPTrunc:
    return {Convert};
  case Instruction::GetElementPtr:
    return costOfAddress(cast<GetElementPtrInst>(I));
  case Instruction::Call:
    return costOfCall(cast<CallInst>(I));
  default:
    return {};
  }
}

void mark(Instruction &I, MachineCost Cost) {
  uint64_t Packed = uint64_t(Cost.Kind) | Cost.Count << 8 | Cost.Flops << 16;
  LLVMContext &Context = I.getContext();
  I.setMetadata(CostMetadata,
                MDNode::get(Context, ConstantAsMetadata::get(ConstantInt::get(
                                         Type::getInt32Ty(Context), Packed))));
}

} // namespace

void markCosts(Function &Kernel) {
  CostFinder Finder(Kernel);
  DenseSet<const Value *> Steering = findSteering(Kernel);
  SmallVector<std::pair<Instruction *, MachineCost>> Costs;
  for (Instruction &I : instructions(Kernel))
    if (MachineCost Cost = Finder.costOf(I); Cost.Kind != Free)
      Costs.emplace_back(&I, Cost);

  for (auto [I, Cost] : Costs) {
    auto *Call = dyn_cast<CallInst>(I);
    if (!Call) {
      mark(*I, Cost);
      continue;
    }
    // A call will be replaced, so something else must carry its cost.
    IRBuilder<> B(Call->getNextNode());
    B.SetCurrentDebugLocation(Call->getDebugLoc());
    bool Stays = Steering.contains(Call);
    SmallVector<Value *> Arguments;
    if (!Stays)
      copy_if(Call->args(), std::back_inserter(Arguments),
              IsaPred<Instruction>);
    FunctionCallee Opaque = Kernel.getParent()->getOrInsertFunction(
        OpaqueCall, FunctionType::get(Call->getType(), /*isVarArg=*/true));
    Instruction *Carrier = Stays ? B.Insert<Instruction>(new FreezeInst(Call))
                                 : B.CreateCall(Opaque, Arguments);
    mark(*Carrier, Cost);
    Call->replaceUsesWithIf(Carrier,
                            [&](Use &U) { return U.getUser() != Carrier; });
    if (!Stays)
      Call->eraseFromParent();
  }
}

MachineCost markedCost(const Instruction &I) {
  const MDNode *Node = I.getMetadata(CostMetadata);
  if (!Node)
    return {};
  unsigned Packed =
      mdconst::extract<ConstantInt>(Node->getOperand(0))->getZExtValue();
  return {InstructionKind(Packed & 255), Packed >> 8 & 255, Packed >> 16};
}

} // namespace gpuport
