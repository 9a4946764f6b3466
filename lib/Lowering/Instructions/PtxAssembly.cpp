#include "Lowering/Instructions/PtxAssembly.h"

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/PtxVideo.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace gpuport {
namespace {

/// The N of $N or ${N:modifier}.
std::optional<unsigned> operandNumber(StringRef Name) {
  unsigned N = 0;
  if (Name.consume_front("${"))
    Name = Name.take_while(isDigit);
  else if (!Name.consume_front("$"))
    return std::nullopt;
  return Name.getAsInteger(10, N) ? std::nullopt : std::optional(N);
}

/// 0f3F800000 and 0d3FF0000000000000 give a float's bits.
Constant *parseNumber(NeutralBuilder &B, StringRef Text) {
  uint64_t Bits = 0;
  if (Text.consume_front_insensitive("0f"))
    return Text.getAsInteger(16, Bits) || Text.size() != 8
               ? nullptr
               : ConstantFP::get(B.getContext(), APFloat(APFloat::IEEEsingle(),
                                                         APInt(32, Bits)));
  if (Text.consume_front_insensitive("0d"))
    return Text.getAsInteger(16, Bits)
               ? nullptr
               : ConstantFP::get(B.getDoubleTy(), bit_cast<double>(Bits));
  if (!Text.rtrim("uU").getAsInteger(0, Bits))
    return B.getInt64(Bits);
  double Decimal = 0;
  return Text.getAsDouble(Decimal) ? nullptr
                                   : ConstantFP::get(B.getDoubleTy(), Decimal);
}

/// Starts a new block where \p B is.
BasicBlock *splitHere(NeutralBuilder &B) {
  Instruction *Here = &*B.GetInsertPoint();
  BasicBlock *Tail = Here->getParent()->splitBasicBlock(Here);
  B.SetInsertPoint(Here);
  return Tail;
}

} // namespace

AllocaInst *PtxAssembler::newRegister(Type *Ty) {
  NeutralBuilder B(&F.getEntryBlock().front());
  AllocaInst *Register = B.CreateAlloca(Ty);
  B.CreateStore(Constant::getNullValue(Ty), Register);
  AllRegisters.push_back(Register);
  return Register;
}

bool PtxAssembler::bindOperands(NeutralBuilder &B, CallInst &Call) {
  Outputs.clear();
  Inputs.clear();
  Type *Result = Call.getType();
  if (!Result->isVoidTy())
    for (Type *Ty :
         Result->isStructTy() ? Result->subtypes() : ArrayRef(Result))
      Outputs.push_back(newRegister(Ty));

  auto &Assembly = *cast<InlineAsm>(Call.getCalledOperand());
  for (const InlineAsm::ConstraintInfo &Constraint :
       Assembly.ParseConstraints()) {
    if (Constraint.isIndirect && !Assembly.getAsmString().empty())
      return false;
    if (!Constraint.hasArg())
      continue;
    // The numbers in "n" operands are signed, as they would be printed.
    Value *Input = Call.getArgOperand(Inputs.size());
    if (isa<ConstantInt>(Input) && Input->getType()->isIntegerTy(32))
      Input = B.CreateSExt(Input, B.getInt64Ty());
    Inputs.push_back(Input);
    unsigned Tied = 0;
    if (to_integer(Constraint.Codes.front(), Tied, 10) && Tied < Outputs.size())
      B.CreateStore(reinterpret(B, Input, Outputs[Tied]->getAllocatedType()),
                    Outputs[Tied]);
  }
  return true;
}

Value *PtxAssembler::collectOutputs(NeutralBuilder &B, Type *Result) {
  if (Result->isVoidTy())
    return nullptr;
  if (!Result->isStructTy())
    return B.CreateLoad(Result, Outputs.front());
  Value *All = PoisonValue::get(Result);
  for (auto [N, Output] : enumerate(Outputs))
    All = B.CreateInsertValue(
        All, B.CreateLoad(Output->getAllocatedType(), Output), N);
  return All;
}

AllocaInst *PtxAssembler::findRegister(StringRef Name) {
  if (std::optional<unsigned> N = operandNumber(Name))
    return *N < Outputs.size() ? Outputs[*N] : nullptr;
  for (Scope &Enclosing : reverse(Scopes))
    if (AllocaInst *Register = Enclosing.Registers.lookup(Name))
      return Register;
  return nullptr;
}

Value *PtxAssembler::read(NeutralBuilder &B, PtxTerm Term) {
  StringRef Name = Term.Text;
  Value *X = nullptr;
  if (AllocaInst *Register = findRegister(Name))
    X = B.CreateLoad(Register->getAllocatedType(), Register);
  else if (std::optional<unsigned> N = operandNumber(Name))
    X = *N - Outputs.size() < Inputs.size() ? Inputs[*N - Outputs.size()]
                                            : nullptr;
  else if (Name.consume_front("%") || Name == "WARP_SZ")
    X = readSpecialRegister(B, Name, Context.Gpu);
  else if (isDigit(Name.front()))
    X = parseNumber(B, Name);
  if (!X || !Term.Negated)
    return X;
  if (X->getType()->isFloatingPointTy())
    return B.CreateFNeg(X);
  if (X->getType()->isIntegerTy(1))
    return B.CreateNot(X);
  return X->getType()->isIntegerTy() ? B.CreateNeg(X) : nullptr;
}

std::optional<PtxOperand> PtxAssembler::read(NeutralBuilder &B,
                                             const PtxOperandSyntax &Operand) {
  PtxOperand Result;
  for (PtxTerm Term : Operand.Terms) {
    Value *X = read(B, Term);
    if (!X)
      return std::nullopt;
    Result.Parts.push_back(X);
    Result.IsDecimal = isDigit(Term.Text.front()) && X->getType()->isDoubleTy();
  }
  for (PtxTerm Term : Operand.Offsets) {
    auto *Offset = dyn_cast_or_null<ConstantInt>(read(B, Term));
    if (!Offset)
      return std::nullopt;
    Result.Offset += Offset->getSExtValue();
  }
  return Result;
}

bool PtxAssembler::write(NeutralBuilder &B, ArrayRef<PtxTerm> To,
                         PtxResult Result) {
  Type *Ty = Result.Value->getType();
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  if (Ty->isStructTy() ? To.size() > Ty->getStructNumElements()
                       : To.size() > 1 && (Bits == 0 || Bits % To.size()))
    return false;
  for (auto [N, Term] : enumerate(To)) {
    if (Term.Text == "_")
      continue;
    AllocaInst *Register = findRegister(Term.Text);
    if (!Register)
      return false;
    Value *Part = Result.Value;
    if (Ty->isStructTy()) {
      Part = B.CreateExtractValue(Part, N);
    } else if (To.size() > 1) { // mov.b64 {low, high}, x
      unsigned Each = Bits / To.size();
      Part = B.CreateLShr(reinterpret(B, Part, B.getIntNTy(Bits)), N * Each);
      Part = B.CreateTrunc(Part, B.getIntNTy(Each));
    }
    B.CreateStore(
        reinterpret(B, Part, Register->getAllocatedType(), Result.Signed),
        Register);
  }
  return true;
}

bool PtxAssembler::declare(const PtxStatement &Statement) {
  std::optional<PtxType> Ty = parsePtxType(Statement.Name, F.getContext());
  if (!Ty)
    return false;
  Type *Bits =
      Type::getIntNTy(F.getContext(), Ty->Ir->getPrimitiveSizeInBits());
  constexpr unsigned MaxCount = 4096;
  for (const PtxOperandSyntax &Operand : Statement.Operands) {
    StringRef Name = Operand.Terms.front().Text;
    unsigned Count = 0;
    if (Operand.Offsets.empty())
      Scopes.back().Registers[Name] = newRegister(Bits);
    else if (!to_integer(Operand.Offsets.front().Text, Count) ||
             Count > MaxCount)
      return false;
    for (unsigned N = 0; N < Count; ++N)
      Scopes.back().Registers[(Name + Twine(N)).str()] = newRegister(Bits);
  }
  return true;
}

bool PtxAssembler::emitJump(NeutralBuilder &B, const PtxStatement &Statement,
                            Value *Guard) {
  if (Statement.Operands.size() != 1)
    return false;
  BasicBlock *From = B.GetInsertBlock(), *Next = splitHere(B);
  auto *Jump = BranchInst::Create(Next, Next, Guard ? Guard : B.getTrue());
  ReplaceInstWithInst(From->getTerminator(), Jump);
  Scopes.back().Jumps.emplace_back(Jump, Statement.Operands[0].Terms[0].Text);
  return true;
}

bool PtxAssembler::emitInstruction(NeutralBuilder &B,
                                   const PtxStatement &Statement) {
  if (std::optional<VideoInstruction> Video = readVideo(Statement)) {
    SmallVector<Value *> Words(3, B.getInt32(0));
    for (auto [Word, Term] : zip(Words, Video->Sources)) {
      Value *Source = read(B, Term);
      if (!Source)
        return false;
      Word = reinterpret(B, Source, B.getInt32Ty());
    }
    return write(B, PtxTerm{Video->Destination},
                 {emitVideo(B, *Video, Words), false});
  }
  const PtxRule *Rule = findPtxRule(Statement.Name, B.getContext());
  ArrayRef<PtxOperandSyntax> Operands = Statement.Operands;
  if (!Rule || Operands.size() < size_t{Rule->HasDestination})
    return false;
  SmallVector<PtxOperand, 4> Sources;
  for (const PtxOperandSyntax &Operand :
       Operands.drop_front(Rule->HasDestination)) {
    std::optional<PtxOperand> Source = read(B, Operand);
    if (!Source)
      return false;
    Sources.push_back(*Source);
  }
  std::optional<PtxResult> Result =
      emitPtx(B, Context, *Rule, Statement.Name, Sources);
  return Result && (!Result->Value || write(B, Operands[0].Terms, *Result));
}

void PtxAssembler::linkJumps() {
  Scope &Inner = Scopes.back();
  erase_if(Inner.Jumps, [&](auto Jump) {
    BasicBlock *To = Inner.Labels.lookup(Jump.second);
    if (To)
      Jump.first->setSuccessor(0, To);
    return To != nullptr;
  });
}

bool PtxAssembler::closeScope() {
  if (Scopes.size() == 1)
    return false;
  linkJumps();
  Scope Inner = Scopes.pop_back_val();
  append_range(Scopes.back().Jumps, Inner.Jumps);
  return true;
}

bool PtxAssembler::emitStatement(NeutralBuilder &B,
                                 const PtxStatement &Statement) {
  switch (Statement.Kind) {
  case PtxStatement::OpenScope:
    Scopes.emplace_back();
    return true;
  case PtxStatement::CloseScope:
    return closeScope();
  case PtxStatement::Declaration:
    return declare(Statement);
  case PtxStatement::Label:
    Scopes.back().Labels[Statement.Name] = splitHere(B);
    return true;
  case PtxStatement::Instruction:
    break;
  }
  Value *Guard = Statement.Guard ? read(B, *Statement.Guard) : nullptr;
  if (Statement.Guard && !(Guard && Guard->getType()->isIntegerTy(1)))
    return false;
  if (Statement.Name == "bra" || Statement.Name == "bra.uni")
    return emitJump(B, Statement, Guard);
  if (!Guard)
    return emitInstruction(B, Statement);
  Instruction *Here = &*B.GetInsertPoint();
  NeutralBuilder Guarded(
      SplitBlockAndInsertIfThen(Guard, Here, /*Unreachable=*/false));
  B.SetInsertPoint(Here);
  return emitInstruction(Guarded, Statement);
}

Value *PtxAssembler::emit(NeutralBuilder &B, CallInst &Call) {
  if (!Context.Carry)
    Context.Carry = newRegister(B.getInt1Ty());
  StringRef Text = cast<InlineAsm>(Call.getCalledOperand())->getAsmString();
  std::string Problem =
      ("inline PTX '" + Text.trim().split('\n').first + "'").str();
  std::optional<std::vector<PtxStatement>> Statements = parsePtx(Text);
  if (!Statements || !bindOperands(B, Call))
    return unsupportedCall(B, Call, Problem);

  // Marks where the statements begin, to stop before any of them has run.
  auto *Start = cast<Instruction>(B.CreateFreeze(B.getFalse()));
  bool Understood = true;
  for (const PtxStatement &Statement : *Statements)
    if (!emitStatement(B, Statement) && std::exchange(Understood, false) &&
        Statement.Kind == PtxStatement::Instruction)
      Problem = ("the PTX instruction " + Statement.Name).str();
  // The optimiser does not know of jumps from one statement into another.
  linkJumps();
  for (Scope &Open : Scopes) {
    Understood &= Open.Jumps.empty();
    Open.Jumps.clear();
    Open.Labels.clear();
  }
  if (!Understood)
    NeutralBuilder(Start).unsupported(Problem);
  Start->eraseFromParent();
  return collectOutputs(B, Call.getType());
}

void PtxAssembler::finish() {
  if (AllRegisters.empty())
    return;
  DominatorTree Dominators(F);
  PromoteMemToReg(AllRegisters, Dominators);
}

} // namespace gpuport
