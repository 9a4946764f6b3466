// The shadows of instructions that only compute.

#include "Lowering/Common/MemoryAccess.h"
#include "Lowering/Proof/Shadower.h"
#include "Runtime/Proof/Shadow.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace gpuport {

using proof::Meaning;
using proof::mix;
using proof::Sort;

bool Shadower::hasSorts(Type *T) const {
  return all_of(leavesOf(T, Layout),
                [](Leaf Part) { return sortOf(Part.Type).has_value(); });
}

Shadower::Shadows Shadower::knownShadows(Value *V) {
  return map_to_vector<2>(takeApart(B, V), [&](Value *Part) {
    return Words{B.getInt64(0), bitsOf(B, Part)};
  });
}

Shadower::Shadows Shadower::shadowsOf(Value *V) {
  if (auto Found = Made.find(V); Found != Made.end())
    return Found->second;
  if (!isa<UndefValue>(V) || !isa<PHINode, SelectInst>(Present))
    return knownShadows(V);
  return map_to_vector<2>(leavesOf(V->getType(), Layout), [&](Leaf Part) {
    auto Unset = proof::Shadow::unset(sortOf(Part.Type).value_or(Sort::Int64));
    return Words{B.getInt64(Unset.Tag), B.getInt64(Unset.Value)};
  });
}

SmallVector<Shadower::Operand> Shadower::operandsOf(Value *V) {
  SmallVector<Operand> All;
  for (auto [Held, Part] :
       zip_equal(shadowsOf(V), leavesOf(V->getType(), Layout)))
    All.push_back({Held, sortOf(Part.Type).value_or(Sort::Int64)});
  return All;
}

Shadower::Words Shadower::call(StringRef Name, ArrayRef<Value *> Arguments) {
  Value *Both =
      B.callRuntime(Name, Effect::Memory,
                    StructType::get(B.getInt64Ty(), B.getInt64Ty()), Arguments);
  return {B.CreateExtractValue(Both, 0), B.CreateExtractValue(Both, 1)};
}

Constant *Shadower::step(uint64_t Name, StepMeaning What, Sort Left, Sort Right,
                         Sort Result) {
  auto Byte = [&](auto Number) { return B.getInt8(uint8_t(Number)); };
  return makeGlobal(*F.getParent(),
                    ConstantStruct::getAnon(
                        {Sites.pointer(*Present),
                         B.getInt64(mix(Name, uint64_t(Left), uint64_t(Right),
                                        uint64_t(Result))),
                         Byte(What.Means), Byte(Left), Byte(Right),
                         Byte(Result), Byte(What.Flags)}));
}

Shadower::Words Shadower::apply(uint64_t Name, StepMeaning What, Operand Left,
                                Operand Right, Sort Result) {
  return call("trace_apply",
              {step(Name, What, Left.Type, Right.Type, Result), Left.Held.Tag,
               Left.Held.Value, Right.Held.Tag, Right.Held.Value});
}

/// A function of any number of operands takes them one after another, starting
/// from one that depends on data if any does.
Shadower::Words Shadower::applyOpaque(uint64_t Name, ArrayRef<Operand> All,
                                      Sort Result) {
  Value *Tags = B.getInt64(0);
  for (const Operand &Each : All)
    Tags = B.CreateOr(Each.Held.Tag, Tags);
  auto Start = proof::Shadow::make(proof::Shadow::Term, Result, 0, 0, 0);
  Words SoFar = {B.CreateSelect(B.CreateIsNull(Tags), B.getInt64(0),
                                B.getInt64(Start.Tag)),
                 B.getInt64(0)};
  for (auto [Index, Next] : enumerate(All))
    SoFar = apply(mix(Name, Index), {}, {SoFar, Result}, Next, Result);
  return SoFar;
}

Shadower::Words Shadower::part(Words Whole, unsigned Offset, unsigned Size) {
  return call("trace_part",
              {Whole.Tag, Whole.Value, B.getInt32(Offset), B.getInt32(Size)});
}

Shadower::Words Shadower::join(Words Low, Words High, unsigned Size) {
  return call("trace_join",
              {Low.Tag, Low.Value, High.Tag, High.Value, B.getInt32(Size)});
}

/// For an instruction that only moves whole leaves.
std::optional<Shadower::Shadows> Shadower::rearrange(Instruction &I) {
  auto *Builtin = dyn_cast<IntrinsicInst>(&I);
  if (isa<FreezeInst>(I) ||
      (Builtin && is_contained({Intrinsic::canonicalize, Intrinsic::expect},
                               Builtin->getIntrinsicID())))
    return shadowsOf(I.getOperand(0));
  size_t Count = leavesOf(I.getType(), Layout).size();
  auto Slice = [&](size_t First) {
    return Shadows(ArrayRef(shadowsOf(I.getOperand(0))).slice(First, Count));
  };
  auto Replace = [&](size_t First) {
    Shadows All = shadowsOf(I.getOperand(0));
    copy(shadowsOf(I.getOperand(1)), All.begin() + First);
    return All;
  };
  Type *Whole = I.getOperand(0)->getType();
  if (auto *Part = dyn_cast<ExtractValueInst>(&I))
    return Slice(firstLeafOf(Whole, Part->getIndices(), Layout));
  if (auto *Part = dyn_cast<InsertValueInst>(&I))
    return Replace(firstLeafOf(Whole, Part->getIndices(), Layout));
  if (auto *Shuffle = dyn_cast<ShuffleVectorInst>(&I)) {
    Shadows Both = shadowsOf(I.getOperand(0));
    Both.append(shadowsOf(I.getOperand(1)));
    return map_to_vector<2>(Shuffle->getShuffleMask(), [&](int Index) {
      return Index < 0 ? Words{B.getInt64(0), B.getInt64(0)} : Both[Index];
    });
  }
  auto *Index = dyn_cast<ConstantInt>(I.operands().end()[-1]);
  if (!isa<ExtractElementInst, InsertElementInst>(I) || !Index ||
      Index->getZExtValue() >= leavesOf(Whole, Layout).size())
    return std::nullopt;
  return isa<ExtractElementInst>(I) ? Slice(Index->getZExtValue())
                                    : Replace(Index->getZExtValue());
}

/// For an instruction that only moves bytes.
std::optional<Shadower::Shadows> Shadower::recut(Instruction &I) {
  using namespace PatternMatch;
  unsigned Width = I.getType()->getScalarSizeInBits();
  if (Width % 8)
    return std::nullopt;
  unsigned Size = Width / 8;
  if (unsigned From = I.getOperand(0)->getType()->getScalarSizeInBits();
      isa<BitCastInst>(I) && From % 8 == 0) {
    Shadows All = shadowsOf(I.getOperand(0)), Cut;
    for (From /= 8; From < Size; From *= 2) {
      for (size_t Index = 0; Index < All.size() / 2; ++Index)
        All[Index] = join(All[2 * Index], All[2 * Index + 1], From);
      All.truncate(All.size() / 2);
    }
    for (Words Whole : All)
      for (unsigned Offset = 0; Offset < From; Offset += Size)
        Cut.push_back(From == Size ? Whole : part(Whole, Offset, Size));
    return Cut;
  }
  if (!I.getType()->isIntegerTy())
    return std::nullopt;

  Value *Low = nullptr, *High = nullptr;
  if (uint64_t Shift = 0;
      match(&I, m_Trunc(m_Shr(m_Value(High), m_ConstantInt(Shift)))) &&
      Shift % Width == 0 && Shift < High->getType()->getScalarSizeInBits())
    return {{part(shadowsOf(High).front(), Shift / 8, Size)}};
  if (isa<TruncInst>(I))
    return {{part(shadowsOf(I.getOperand(0)).front(), 0, Size)}};
  if (is_contained({Instruction::Or, Instruction::Add}, I.getOpcode()) &&
      Size > 1 &&
      match(&I, m_c_BinOp(m_Shl(m_ZExtOrSExt(m_Value(High)),
                                m_SpecificInt(Width / 2)),
                          m_ZExt(m_Value(Low)))) &&
      Low->getType()->isIntegerTy(Width / 2) &&
      High->getType() == Low->getType())
    return {{join(shadowsOf(Low).front(), shadowsOf(High).front(), Size / 2)}};
  return std::nullopt;
}

Shadower::Shadows Shadower::choose(SelectInst &Choice) {
  Values Holds = takeApart(B, Choice.getCondition());
  Shadows Conditions = shadowsOf(Choice.getCondition()), Chosen;
  for (auto [Index, First, Second] :
       enumerate(operandsOf(Choice.getTrueValue()),
                 operandsOf(Choice.getFalseValue()))) {
    size_t Own = Index % Holds.size();
    Chosen.push_back(
        call("trace_choose",
             {step(0, {}, First.Type, First.Type, First.Type),
              B.CreateZExt(Holds[Own], B.getInt32Ty()), Conditions[Own].Tag,
              Conditions[Own].Value, First.Held.Tag, First.Held.Value,
              Second.Held.Tag, Second.Held.Value}));
  }
  return Chosen;
}

static bool isMultiplyAdd(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call && is_contained({Intrinsic::fma, Intrinsic::fmuladd},
                              Call->getIntrinsicID());
}

/// Whether a compiler fuses the two is no part of a proof.
Shadower::Words Shadower::multiplyAdd(Instruction &I, size_t Index,
                                      ArrayRef<SmallVector<Operand>> Given) {
  Sort Type = Given[0][Index].Type;
  Words Product =
      apply(mix(Instruction::FMul, 0), {Meaning::Multiply, proof::Commutes},
            Given[0][Index], Given[1][Index], Type);
  Value *Known = B.CreateFMul(takeApart(B, I.getOperand(0))[Index],
                              takeApart(B, I.getOperand(1))[Index]);
  Product.Value = B.CreateSelect(B.CreateIsNull(Product.Tag), bitsOf(B, Known),
                                 Product.Value);
  return apply(mix(Instruction::FAdd, 0), {Meaning::Add, proof::Commutes},
               {Product, Type}, Given[2][Index], Type);
}

Shadower::Shadows Shadower::calculate(Instruction &I) {
  auto *Call = dyn_cast<CallInst>(&I);
  SmallVector<SmallVector<Operand>> Given;
  SmallVector<Operand> All;
  for (Value *V : Call ? Call->args() : I.operands())
    if (!V->getType()->isPointerTy())
      All.append(Given.emplace_back(operandsOf(V)));
  StepMeaning What = meaningOf(I);
  uint64_t Name = operationOf(I);
  Shadows Results;
  SmallVector<Leaf, 2> Leaves = leavesOf(I.getType(), Layout);
  bool IsElementwise = isa<BinaryOperator, UnaryOperator, CmpInst>(I) ||
                       (isa<CastInst>(I) && !isa<BitCastInst>(I));
  for (auto [Index, Part] : enumerate(Leaves)) {
    Sort Result = sortOf(Part.Type).value_or(Sort::Int64);
    Operand Nothing = {{B.getInt64(0), B.getInt64(0)}, Result};
    if (isMultiplyAdd(I))
      Results.push_back(multiplyAdd(I, Index, Given));
    else if (IsElementwise || What.Means != Meaning::Opaque)
      Results.push_back(apply(Name, What, Given[0][Index],
                              Given.size() > 1 ? Given[1][Index] : Nothing,
                              Result));
    else
      Results.push_back(applyOpaque(mix(Name, Index), All, Result));
  }
  return Results;
}

void Shadower::shadowValue(Instruction &I) {
  if (!hasSorts(I.getType()) || any_of(I.operand_values(), [&](Value *V) {
        return !hasSorts(V->getType());
      })) {
    for (Value *V : I.operand_values())
      require(proof::Obstacle::Instruction, V);
    return;
  }
  std::optional<Shadows> Moved = rearrange(I);
  if (!Moved)
    Moved = recut(I);
  if (Moved) {
    Made[&I] = std::move(*Moved);
    return;
  }
  auto *Choice = dyn_cast<SelectInst>(&I);
  Shadows Results = Choice ? choose(*Choice) : calculate(I);
  for (auto [Result, Known] : zip_equal(Results, knownShadows(&I)))
    Result.Value =
        B.CreateSelect(B.CreateIsNull(Result.Tag), Known.Value, Result.Value);
  Made[&I] = std::move(Results);
}

} // namespace gpuport
