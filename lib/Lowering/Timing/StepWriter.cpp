#include "Lowering/Timing/StepWriter.h"

#include "Lowering/Common/Neutral.h"
#include "Lowering/Timing/InstructionCosts.h"
#include "Lowering/Timing/Steering.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/CodeGen/Analysis.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace gpuport {
namespace {

using sketch::Opcode;

constexpr unsigned SharedSpace = 3, ConstantSpace = 4;

constexpr std::pair<unsigned, Opcode> Instructions[] = {
    {Instruction::Add, Opcode::Add},
    {Instruction::Sub, Opcode::Subtract},
    {Instruction::Mul, Opcode::Multiply},
    {Instruction::UDiv, Opcode::Divide},
    {Instruction::SDiv, Opcode::SignedDivide},
    {Instruction::URem, Opcode::Remainder},
    {Instruction::SRem, Opcode::SignedRemainder},
    {Instruction::Shl, Opcode::ShiftLeft},
    {Instruction::LShr, Opcode::ShiftRight},
    {Instruction::AShr, Opcode::SignedShiftRight},
    {Instruction::And, Opcode::And},
    {Instruction::Or, Opcode::Or},
    {Instruction::Xor, Opcode::Xor},
    {Instruction::Select, Opcode::Select},
    {Instruction::Trunc, Opcode::Copy},
    {Instruction::PtrToInt, Opcode::Copy},
    {Instruction::SExt, Opcode::SignExtend},
    {Instruction::FAdd, Opcode::FloatAdd},
    {Instruction::FSub, Opcode::FloatSubtract},
    {Instruction::FMul, Opcode::FloatMultiply},
    {Instruction::FDiv, Opcode::FloatDivide},
    {Instruction::FPExt, Opcode::FloatToFloat},
    {Instruction::FPTrunc, Opcode::FloatToFloat},
    {Instruction::FPToSI, Opcode::FloatToSigned},
    {Instruction::FPToUI, Opcode::FloatToSigned},
    {Instruction::SIToFP, Opcode::SignedToFloat},
    {Instruction::UIToFP, Opcode::UnsignedToFloat}};

constexpr std::pair<unsigned, Opcode> Intrinsics[] = {
    {Intrinsic::umin, Opcode::Minimum},
    {Intrinsic::umax, Opcode::Maximum},
    {Intrinsic::smin, Opcode::SignedMinimum},
    {Intrinsic::smax, Opcode::SignedMaximum},
    {Intrinsic::abs, Opcode::Absolute},
    {Intrinsic::ctpop, Opcode::CountOnes},
    {Intrinsic::ctlz, Opcode::LeadingZeros},
    {Intrinsic::cttz, Opcode::TrailingZeros},
    {Intrinsic::bitreverse, Opcode::ReverseBits},
    {Intrinsic::fshl, Opcode::FunnelShift},
    {Intrinsic::fma, Opcode::FloatFma},
    {Intrinsic::fmuladd, Opcode::FloatFma},
    {Intrinsic::minnum, Opcode::FloatMinimum},
    {Intrinsic::minimum, Opcode::FloatMinimum},
    {Intrinsic::minimumnum, Opcode::FloatMinimum},
    {Intrinsic::maxnum, Opcode::FloatMaximum},
    {Intrinsic::maximum, Opcode::FloatMaximum},
    {Intrinsic::maximumnum, Opcode::FloatMaximum},
    {Intrinsic::sqrt, Opcode::FloatRoot},
    {Intrinsic::floor, Opcode::FloatFloor},
    {Intrinsic::ceil, Opcode::FloatCeiling},
    {Intrinsic::trunc, Opcode::FloatTruncate},
    {Intrinsic::round, Opcode::FloatRound},
    {Intrinsic::roundeven, Opcode::FloatRound},
    {Intrinsic::rint, Opcode::FloatRound},
    {Intrinsic::nearbyint, Opcode::FloatRound},
    {Intrinsic::fptosi_sat, Opcode::FloatToSigned},
    {Intrinsic::fptoui_sat, Opcode::FloatToSigned},
    {Intrinsic::canonicalize, Opcode::Copy},
    {Intrinsic::ptrmask, Opcode::And}};

constexpr std::pair<unsigned, Opcode> Updates[] = {
    {AtomicRMWInst::Add, Opcode::Add},
    {AtomicRMWInst::UIncWrap, Opcode::Add},
    {AtomicRMWInst::Sub, Opcode::Subtract},
    {AtomicRMWInst::And, Opcode::And},
    {AtomicRMWInst::Or, Opcode::Or},
    {AtomicRMWInst::Xor, Opcode::Xor},
    {AtomicRMWInst::Min, Opcode::SignedMinimum},
    {AtomicRMWInst::Max, Opcode::SignedMaximum},
    {AtomicRMWInst::UMin, Opcode::Minimum},
    {AtomicRMWInst::UMax, Opcode::Maximum},
    {AtomicRMWInst::FAdd, Opcode::FloatAdd}};

Opcode lookUp(ArrayRef<std::pair<unsigned, Opcode>> Table, unsigned Key) {
  const auto *Found =
      find_if(Table, [&](auto Row) { return Row.first == Key; });
  return Found == Table.end() ? Opcode::Unknown : Found->second;
}

unsigned relationsOf(const ICmpInst &Comparison) {
  ICmpInst::Predicate Test = Comparison.getUnsignedPredicate();
  unsigned Relations = Comparison.isSigned() ? sketch::AsSigned : 0;
  for (auto [Left, Relation] :
       {std::pair(0u, sketch::Less), {1, sketch::Equal}, {2, sketch::Greater}})
    if (ICmpInst::compare(APInt(2, Left), APInt(2, 1), Test))
      Relations |= Relation;
  return Relations;
}

/// Whether the compiler must keep \p Load after \p Store.
bool mayOverlap(const Instruction &Load, const Instruction &Store) {
  const Value *Read = accessedAddress(Load), *Written = accessedAddress(Store);
  if (Load.hasMetadata(LLVMContext::MD_invariant_load) ||
      (Read->getType()->getPointerAddressSpace() == SharedSpace) !=
          (Written->getType()->getPointerAddressSpace() == SharedSpace))
    return false;
  const Value *From = getUnderlyingObject(Read, 0),
              *To = getUnderlyingObject(Written, 0);
  if (From != To)
    return !isIdentifiedObject(From) && !isIdentifiedObject(To);
  return Read == Written || Read->stripInBoundsConstantOffsets() !=
                                Written->stripInBoundsConstantOffsets();
}

} // namespace

sketch::Register StepWriter::step(Opcode Code, unsigned Bits, Register A,
                                  Register B, Register C, unsigned Detail) {
  Steps.push_back(
      {.Code = Code,
       .Bits = uint8_t(Bits),
       .Detail = uint8_t(Detail),
       .Flags = uint8_t(Steering.contains(Current) ? sketch::Steers : 0),
       .Line = lineOf(*Current),
       .Result = RegisterCount,
       .A = A,
       .B = B,
       .C = C});
  return RegisterCount++;
}

Registers StepWriter::elementwise(const Instruction &I, Opcode Code,
                                  unsigned Detail) {
  unsigned Count =
      isa<CallInst>(I) ? I.getNumOperands() - 1 : I.getNumOperands();
  std::array<Registers, 3> Sources = {{{0}, {0}, {0}}};
  size_t Elements = 1;
  for (unsigned N = 0; N < std::min(Count, 3u); ++N) {
    Sources[N] = registersOf(I.getOperand(N));
    Elements = std::max(Elements, Sources[N].size());
  }
  unsigned Bits = bitsOf((isa<CmpInst>(I) ? I.getOperand(0) : &I)->getType());
  Registers Result;
  for (size_t N = 0; N < Elements; ++N) {
    auto From = [&](const Registers &All) { return All[N % All.size()]; };
    Result.push_back(step(Code, Bits, From(Sources[0]), From(Sources[1]),
                          From(Sources[2]), Detail));
  }
  return Result;
}

Registers StepWriter::opaque(const Instruction &I) {
  Registers Sources;
  for (const Value *Operand : I.operands())
    if (isa<Instruction>(Operand))
      Sources.append(registersOf(Operand));
  Register Joined = 0;
  do {
    Sources.resize(std::max<size_t>(Sources.size(), 2));
    Register Last = Sources.pop_back_val();
    Joined = step(Opcode::Unknown, 64, Joined, Last, Sources.pop_back_val());
  } while (!Sources.empty());
  return Registers(newRegisters(I.getType()).size(), Joined);
}

Registers StepWriter::repack(const Instruction &Cast) {
  Registers Sources = registersOf(Cast.getOperand(0));
  unsigned From = Cast.getOperand(0)->getType()->getScalarSizeInBits(),
           To = Cast.getType()->getScalarSizeInBits();
  if (From == To)
    return Sources;
  if (!Steering.contains(&Cast) || From > 64 || To > 64)
    return opaque(Cast);
  Registers Result;
  for (unsigned At = 0; At < From * Sources.size(); At += To) {
    Register Part =
        step(Opcode::ShiftRight, From, Sources[At / From], constant(At % From));
    Part = step(Opcode::Copy, To, Part);
    for (unsigned Has = From; Has < To; Has += From)
      Part = step(Opcode::Or, To, Part,
                  step(Opcode::ShiftLeft, To, Sources[(At + Has) / From],
                       constant(Has)));
    Result.push_back(Part);
  }
  return Result;
}

sketch::Register StepWriter::address(const GetElementPtrInst &Address) {
  Register Result = scalar(Address.getPointerOperand());
  uint64_t Offset = 0;
  for (auto At = gep_type_begin(Address); At != gep_type_end(Address); ++At) {
    const Value *Index = At.getOperand();
    const auto *Known = dyn_cast<ConstantInt>(Index);
    if (StructType *Record = At.getStructTypeOrNull(); Record && Known) {
      Offset += Layout.getStructLayout(Record)->getElementOffset(
          Known->getZExtValue());
    } else if (Known) {
      Offset += Known->getSExtValue() * At.getSequentialElementStride(Layout);
    } else if (!Record) {
      Result = step(Opcode::Index, 64, Result, scalar(Index),
                    constant(At.getSequentialElementStride(Layout)),
                    bitsOf(Index->getType()));
    }
  }
  return Offset ? step(Opcode::Add, 64, Result, constant(Offset)) : Result;
}

Registers StepWriter::access(const Instruction &I) {
  const Value *Pointer = accessedAddress(I);
  APInt Offset(Layout.getIndexTypeSizeInBits(Pointer->getType()), 0);
  Pointer = Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true);
  Registers Data;
  for (const Value *Operand : I.operands())
    if (Operand != accessedAddress(I) || (isa<StoreInst>(I) && Data.empty()))
      Data.append(registersOf(Operand));
  const auto *Update = dyn_cast<AtomicRMWInst>(&I);
  bool Counts = Update && Update->getOperation() == AtomicRMWInst::UIncWrap;
  if (Counts)
    Data = {constant(1)};
  if (Data.size() > 1)
    for (Register &Each : Data)
      Each = step(Opcode::Copy, 64, Each);

  Type *Ty = isa<LoadInst, StoreInst>(I) ? getLoadStoreType(&I)
                                         : I.getOperand(1)->getType();
  Register Base = scalar(Pointer), Distance = constant(Offset.getSExtValue());
  Registers Result = newRegisters(isa<StoreInst>(I) ? Ty : I.getType());
  unsigned Bits = std::clamp<unsigned>(
      Layout.getTypeStoreSizeInBits(Ty) /
          (Ty->isVectorTy() || Ty->isAggregateType() ? Result.size() : 1),
      8, 64);
  Opcode Code = isa<LoadInst>(I)    ? Opcode::Load
                : isa<StoreInst>(I) ? Opcode::Store
                : Update            ? Opcode::Atomic
                                    : Opcode::CompareAndSwap;
  Opcode Combines =
      Update ? lookUp(Updates, Update->getOperation()) : Opcode::Unknown;
  step(Code, Bits, Base, Data.empty() ? 0 : Data.front(), Distance,
       Update ? unsigned(Combines) : std::min<size_t>(Result.size(), 255));
  sketch::Step &Made = Steps.back();
  Made.Result = Result.front();
  Made.Kind = InstructionKind::Memory;
  Made.Count = 1;
  if (!isa<LoadInst>(I))
    StoresInBlock.push_back(&I);
  else if (any_of(StoresInBlock, [&](const Instruction *Store) {
             return mayOverlap(I, *Store);
           }))
    Made.Flags |= sketch::FollowsStores;
  if (I.isVolatile() || I.isAtomic())
    Made.Flags |= sketch::IsVolatile | sketch::FollowsStores;
  bool IsConstant =
      isa<LoadInst>(I) &&
      Pointer->getType()->getPointerAddressSpace() == ConstantSpace;
  if ((IsConstant || (Combines != Opcode::Unknown && Ty->isIntegerTy())) &&
      isWarpUniform(*Pointer))
    Made.Flags |= sketch::IsAggregated;
  if (Combines == Opcode::Add && Data.front() == constant(1))
    Made.Flags |= sketch::Increments;
  // A constant at a known place is an operand of the instruction that uses it.
  const auto *Parameter = dyn_cast<Argument>(Pointer);
  if ((IsConstant && isa<Constant>(Pointer)) ||
      (Parameter && Parameter->hasPointeeInMemoryValueAttr()))
    Made.Kind = InstructionKind::Free;
  return Result;
}

Registers StepWriter::callOfRuntime(const CallInst &Call) {
  StringRef Name = Call.getCalledOperand()->getName();
  Name.consume_front("__gpuport_");
  auto At = [&](unsigned N) { return scalar(Call.getArgOperand(N)); };
  unsigned Bits = bitsOf(Call.getType());
  if (std::optional<Coordinate> Which = coordinateOf(Call))
    return {step(Opcode::Coordinate, 32, 0, 0, 0, unsigned(*Which))};
  if (effectOf(Call) == Effect::Barrier) {
    Register Votes = step(Opcode::Barrier, 32, Call.arg_empty() ? 0 : At(0));
    Steps.back().Kind = InstructionKind::Barrier;
    Steps.back().Count = 1;
    return {Votes};
  }
  if (Name == "shared_pointer")
    return {step(Opcode::Or, 64, At(0), constant(sketch::SharedSegment))};
  if (Name == "address_space")
    return {step(Opcode::AddressSpace, Bits, At(0))};
  if (Name == "clock")
    return {step(Opcode::Clock, Bits)};
  if (Name == "shuffle")
    return {step(Opcode::Gather, Bits, At(1), At(2))};
  if (Name == "wave_shuffle" || Name == "wave_gather")
    return {step(Opcode::Gather, Bits, At(0), At(1))};
  if (Name == "wave_first")
    return {At(0)};
  if (Name == "ballot" || Name == "converged_ballot")
    return {step(Opcode::Ballot, Bits, At(Call.arg_size() - 1))};
  if (Name == "match_any")
    return {step(Opcode::Match, 64, At(1))};
  if (Name == "reduce")
    return {step(Opcode::Reduce, Bits, At(1), 0, 0,
                 cast<ConstantInt>(Call.getArgOperand(2))->getZExtValue())};
  return Call.use_empty() ? Registers{0} : opaque(Call);
}

Registers StepWriter::call(const CallInst &Call) {
  if (effectOf(Call))
    return callOfRuntime(Call);
  Intrinsic::ID Id = Call.getIntrinsicID();
  if (Opcode Code = lookUp(Intrinsics, Id); Code != Opcode::Unknown)
    return elementwise(Call, Code, bitsOf(Call.getArgOperand(0)->getType()));
  auto At = [&](unsigned N) { return scalar(Call.getArgOperand(N)); };
  unsigned Bits = bitsOf(Call.getType());
  uint64_t Sign = uint64_t{1} << (Bits - 1);
  switch (Call.getType()->isVectorTy() ? Intrinsic::not_intrinsic : Id) {
  case Intrinsic::fabs:
    return {Steering.contains(&Call)
                ? step(Opcode::And, Bits, At(0), constant(Sign - 1))
                : At(0)};
  case Intrinsic::copysign:
    return {step(Opcode::Or, Bits,
                 step(Opcode::And, Bits, At(0), constant(Sign - 1)),
                 step(Opcode::And, Bits, At(1), constant(Sign)))};
  case Intrinsic::usub_sat:
    return {step(Opcode::Subtract, Bits,
                 step(Opcode::Maximum, Bits, At(0), At(1)), At(1))};
  default:
    break;
  }
  bool IsOpaque = Call.getCalledOperand()->getName() == OpaqueCall;
  OmitsCalls |= !Id && !IsOpaque && !Call.isInlineAsm();
  return IsOpaque || !Call.use_empty() ? opaque(Call) : Registers{0};
}

Registers StepWriter::resultOf(const Instruction &I) {
  if (accessedAddress(I))
    return access(I);
  auto Of = [&](unsigned N) { return registersOf(I.getOperand(N)); };
  auto IndexAt = [&](unsigned N) {
    const auto *Index = dyn_cast<ConstantInt>(I.getOperand(N));
    return Index ? Index->getZExtValue() % Of(0).size() : 0;
  };
  switch (I.getOpcode()) {
  case Instruction::ZExt:
  case Instruction::Freeze:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
    return markedCost(I).Kind == InstructionKind::Free
               ? Of(0)
               : elementwise(I, Opcode::Copy);
  case Instruction::BitCast:
    return repack(I);
  case Instruction::FNeg:
    if (unsigned Bits = bitsOf(I.getType());
        Steering.contains(&I) && Of(0).size() == 1)
      return {step(Opcode::Xor, Bits, Of(0)[0],
                   constant(uint64_t{1} << (Bits - 1)))};
    return Of(0);
  case Instruction::ICmp:
    return elementwise(I, Opcode::Compare, relationsOf(cast<ICmpInst>(I)));
  case Instruction::FCmp:
    return elementwise(I, Opcode::FloatCompare,
                       cast<FCmpInst>(I).getPredicate());
  case Instruction::GetElementPtr:
    // Accesses take a constant offset into themselves.
    if (cast<GetElementPtrInst>(I).hasAllConstantIndices() &&
        all_of(I.users(), [&](const User *U) {
          return isa<LoadInst>(U) ||
                 (isa<StoreInst>(U) && U->getOperand(0) != &I);
        }))
      return {0};
    return {address(cast<GetElementPtrInst>(I))};
  case Instruction::Alloca: {
    uint32_t Start = alignTo(LocalBytes, 16);
    LocalBytes = Start + cast<AllocaInst>(I).getAllocationSize(Layout).value_or(
                             TypeSize::getZero());
    return {constant(sketch::LocalSegment + Start)};
  }
  case Instruction::ExtractElement:
    return {Of(0)[IndexAt(1)]};
  case Instruction::InsertElement: {
    Registers Result = Of(0);
    Result[IndexAt(2)] = Of(1)[0];
    return Result;
  }
  case Instruction::ShuffleVector: {
    Registers Both = Of(0), Result;
    Both.append(Of(1));
    for (int Index : cast<ShuffleVectorInst>(I).getShuffleMask())
      Result.push_back(Index < 0 ? 0 : Both[Index]);
    return Result;
  }
  case Instruction::ExtractValue:
  case Instruction::InsertValue: {
    const auto *Extract = dyn_cast<ExtractValueInst>(&I);
    Registers Whole = Of(0);
    unsigned Index =
        ComputeLinearIndex(I.getOperand(0)->getType(),
                           Extract ? Extract->getIndices()
                                   : cast<InsertValueInst>(I).getIndices());
    if (Extract)
      return {Whole[Index % Whole.size()]};
    Whole[Index % Whole.size()] = Of(1)[0];
    return Whole;
  }
  case Instruction::Call:
    return call(cast<CallInst>(I));
  default:
    return elementwise(I, lookUp(Instructions, I.getOpcode()),
                       bitsOf(I.getOperand(0)->getType()));
  }
}

void StepWriter::write(const Instruction &I) {
  if (I.isTerminator() || isa<PHINode, FenceInst>(I))
    return;
  Current = &I;
  size_t Before = Steps.size();
  Registers Result = resultOf(I);
  if (I.getType()->isAggregateType() || I.getType()->isVectorTy())
    Result.resize(newRegisters(I.getType()).size(), Result.front());
  Known[&I] = Result;
  MachineCost Cost = markedCost(I);
  if (Cost.Kind == InstructionKind::Free || Steps.size() == Before)
    return;
  Steps.back().Kind = Cost.Kind;
  Steps.back().Count = Cost.Count;
  Steps.back().Flops = Cost.Flops;
}

void StepWriter::writeBound(const ICmpInst &Comparison) {
  elementwise(Comparison, Opcode::Bound, relationsOf(Comparison));
}

void StepWriter::writeBranch(const Instruction &Branch, Register Condition,
                             unsigned Instructions) {
  Current = &Branch;
  step(Opcode::Unknown, 1, Condition);
  Steps.back().Kind = InstructionKind::Branch;
  Steps.back().Count = Instructions;
}

} // namespace gpuport
