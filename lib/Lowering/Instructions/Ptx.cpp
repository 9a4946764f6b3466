#include "Lowering/Instructions/Ptx.h"

#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace gpuport {
namespace {

const PtxRule *longestMatch(ArrayRef<ArrayRef<PtxRule>> Tables,
                            StringRef Opcode) {
  const PtxRule *Best = nullptr;
  for (ArrayRef<PtxRule> Table : Tables)
    for (const PtxRule &Rule : Table) {
      StringRef Rest = Opcode;
      if (Rest.consume_front(Rule.Name) && (Rest.empty() || Rest[0] == '.') &&
          (!Best || Rule.Name.size() > Best->Name.size()))
        Best = &Rule;
    }
  return Best;
}

} // namespace

std::optional<PtxType> parsePtxType(StringRef Name, LLVMContext &Context) {
  if (Name == "pred")
    return PtxType{Type::getInt1Ty(Context)};
  bool Pair = Name.consume_back("x2");
  Type *Ty = StringSwitch<Type *>(Name)
                 .Case("f16", Type::getHalfTy(Context))
                 .Case("bf16", Type::getBFloatTy(Context))
                 .Case("f32", Type::getFloatTy(Context))
                 .Case("f64", Type::getDoubleTy(Context))
                 .Default(nullptr);
  unsigned Width = 0;
  if (!Ty && Name.find_first_of("bus") == 0 &&
      !Name.drop_front().getAsInteger(10, Width) &&
      is_contained({8u, 16u, 32u, 64u, 128u}, Width))
    Ty = Type::getIntNTy(Context, Width);
  if (!Ty || (Pair && Ty->getScalarSizeInBits() != 16))
    return std::nullopt;
  return PtxType{Pair ? FixedVectorType::get(Ty, 2) : Ty, Name[0] == 's'};
}

PtxInstruction::PtxInstruction(NeutralBuilder &B, const PtxContext &Context,
                               StringRef Name, StringRef Modifiers,
                               ArrayRef<PtxOperand> Sources)
    : Context(Context), Name(Name), B(B), Sources(Sources) {
  Modifiers.split(this->Modifiers, '.', -1, /*KeepEmpty=*/false);
}

bool PtxInstruction::take(StringRef Modifier) {
  return takeAny({Modifier}).has_value();
}

std::optional<unsigned> PtxInstruction::takeAny(ArrayRef<StringRef> Choices) {
  for (StringRef &Modifier : Modifiers)
    if (const StringRef *Choice = find(Choices, Modifier);
        Choice != Choices.end()) {
      Modifiers.erase(&Modifier);
      return Choice - Choices.begin();
    }
  return std::nullopt;
}

unsigned PtxInstruction::takeOne(ArrayRef<StringRef> Choices) {
  std::optional<unsigned> Choice = takeAny(Choices);
  Rejected |= !Choice;
  return Choice.value_or(0);
}

void PtxInstruction::ignore(ArrayRef<StringRef> Prefixes) {
  for (StringRef Prefix : Prefixes)
    erase_if(Modifiers, [&](StringRef M) { return M.starts_with(Prefix); });
}

std::optional<Rounding> PtxInstruction::takeRounding() {
  if (std::optional<unsigned> Mode = takeAny({"rn", "rz", "rm", "rp"}))
    return Rounding(*Mode);
  return std::nullopt;
}

PtxType PtxInstruction::takeType() {
  for (StringRef &Modifier : Modifiers)
    if (std::optional<PtxType> Ty = parsePtxType(Modifier, B.getContext())) {
      Modifiers.erase(&Modifier);
      return *Ty;
    }
  return {reject()->getType()};
}

PtxType PtxInstruction::takeInteger() {
  PtxType Ty = takeType();
  return Ty.isFloat() ? PtxType{reject()->getType()} : Ty;
}

PtxType PtxInstruction::takeFloat() {
  PtxType Ty = takeType();
  Rejected |= !Ty.isFloat();
  return Ty.isFloat() ? Ty : PtxType{B.getFloatTy()};
}

const PtxOperand &PtxInstruction::operand(unsigned N) {
  static const PtxOperand Missing;
  SourcesUsed = std::max(SourcesUsed, N + 1);
  return N < Sources.size() ? Sources[N] : Missing;
}

Value *PtxInstruction::convertSource(Value *X, Type *Ty) {
  if (Ty->isIntegerTy(1) && X->getType()->isIntegerTy())
    return X->getType() == Ty ? X : B.CreateIsNotNull(X);
  return reinterpret(B, X, Ty);
}

Value *PtxInstruction::source(unsigned N, Type *Ty) {
  if (operand(N).IsDecimal && Ty->isFloatingPointTy())
    return convertFloat(B, operand(N).Parts[0], Ty);
  Rejected |= operand(N).IsDecimal;
  return elements(N, Ty, 1).front();
}

SmallVector<Value *> PtxInstruction::elements(unsigned N, Type *Ty,
                                              unsigned Count) {
  if (operand(N).Parts.size() != Count)
    return SmallVector<Value *>(Count, convertSource(reject(), Ty));
  return to_vector_of<Value *>(map_range(
      operand(N).Parts, [&](Value *X) { return convertSource(X, Ty); }));
}

uint64_t PtxInstruction::immediate(unsigned N) {
  auto *Number = dyn_cast<ConstantInt>(source(N, B.getInt64Ty()));
  Rejected |= !Number;
  return Number ? Number->getZExtValue() : 0;
}

Value *PtxInstruction::address(unsigned N, bool IsShared) {
  const PtxOperand &Address = operand(N);
  Value *Base = Address.Parts.size() == 1 ? Address.Parts[0] : reject();
  // Going back to the pointer lets a fault name the variable.
  match(Base, m_TruncOrSelf(m_PtrToInt(m_Value(Base))));
  if (!Base->getType()->isPointerTy())
    Base = IsShared ? B.sharedPointer(reinterpret(B, Base, B.getInt32Ty()))
                    : reinterpret(B, Base, B.getPtrTy());
  return Address.Offset ? B.CreatePtrAdd(Base, B.getInt64(Address.Offset))
                        : Base;
}

Value *PtxInstruction::tuple(ArrayRef<Value *> Results) {
  auto Types = to_vector(map_range(Results, std::mem_fn(&Value::getType)));
  Value *Tuple = PoisonValue::get(StructType::get(B.getContext(), Types));
  for (auto [N, Result] : enumerate(Results))
    Tuple = B.CreateInsertValue(Tuple, Result, N);
  return Tuple;
}

Value *PtxInstruction::reject() {
  Rejected = true;
  return B.getInt32(0);
}

void PtxInstruction::require(Value *Condition, const Twine &What) {
  Instruction *Here = &*B.GetInsertPoint();
  NeutralBuilder(
      SplitBlockAndInsertIfElse(Condition, Here, /*Unreachable=*/true))
      .unsupported(What);
  B.SetInsertPoint(Here);
}

bool PtxInstruction::isUnderstood() const {
  return !Rejected && Modifiers.empty() && SourcesUsed == Sources.size();
}

Value *emitNothing(NeutralBuilder &, PtxInstruction &I) {
  I.ignore({""});
  for (unsigned N = 0; N < I.sourceCount(); ++N)
    I.operand(N);
  return nullptr;
}

const PtxRule *findPtxRule(StringRef Opcode, LLVMContext &Context) {
  bool HasFloat = any_of(split(Opcode, '.'), [&](StringRef Modifier) {
    std::optional<PtxType> Ty = parsePtxType(Modifier, Context);
    return Ty && Ty->isFloat();
  });
  return longestMatch({HasFloat ? ptxFloatRules() : ptxIntegerRules(),
                       ptxPackedRules(), ptxMoveRules(), ptxMemoryRules(),
                       ptxAsyncRules(), ptxTextureRules(), ptxWarpRules(),
                       ptxMatrixRules()},
                      Opcode);
}

std::optional<PtxResult> emitPtx(NeutralBuilder &B, const PtxContext &Context,
                                 const PtxRule &Rule, StringRef Opcode,
                                 ArrayRef<PtxOperand> Sources) {
  PtxInstruction I(B, Context, Rule.Name, Opcode.drop_front(Rule.Name.size()),
                   Sources);
  Value *Result = Rule.Emit(B, I);
  if (!I.isUnderstood())
    return std::nullopt;
  return PtxResult{Rule.HasDestination ? Result : nullptr, I.SignedResult};
}

} // namespace gpuport
