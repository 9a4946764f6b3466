// The registers, constants, variables and lines that steps refer to.

#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Timing/Steering.h"
#include "Lowering/Timing/StepWriter.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr unsigned SharedSpace = 3;
/// A row of banks, and the room that each parameter has in ArgumentSegment.
constexpr uint64_t SharedAlignment = 128, ParameterRoom = uint64_t{1} << 32;

unsigned elementsIn(const Type *Ty) {
  if (const auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return Vector->getNumElements();
  if (Ty->isArrayTy())
    return Ty->getArrayNumElements() * elementsIn(Ty->getArrayElementType());
  if (!Ty->isStructTy())
    return 1;
  unsigned Count = 0;
  for (const Type *Field : Ty->subtypes())
    Count += elementsIn(Field);
  return Count;
}

} // namespace

unsigned bitsOf(const Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits();
  return Bits == 0 || Bits > 64 ? 64 : Bits;
}

StepWriter::StepWriter(const Function &Kernel, SiteTable &Sites)
    : Sites(Sites), Layout(Kernel.getDataLayout()),
      Steering(findSteering(Kernel)) {
  layOutShared(Kernel);
  for (const Argument &Parameter : Kernel.args()) {
    uint32_t Place = Parameter.getArgNo();
    Register Where = 0;
    if (Parameter.hasPointeeInMemoryValueAttr()) {
      Known[&Parameter] = {
          constant(sketch::ArgumentSegment + Place * ParameterRoom)};
    } else {
      Known[&Parameter] = newRegisters(Parameter.getType());
      Where = Known[&Parameter].front();
    }
    Arguments.push_back({Where, Place, Steering.contains(&Parameter)});
  }
}

void StepWriter::layOutShared(const Function &Kernel) {
  SmallVector<const Constant *> Pending;
  for (const Instruction &I : instructions(Kernel))
    for (const Value *Operand : I.operands())
      if (const auto *C = dyn_cast<Constant>(Operand))
        Pending.push_back(C);
  while (!Pending.empty()) {
    const Constant *C = Pending.pop_back_val();
    if (isa<ConstantExpr>(C))
      Pending.push_back(cast<Constant>(C->getOperand(0)));
    const auto *G = dyn_cast<GlobalVariable>(C);
    if (G && G->getAddressSpace() == SharedSpace && !G->isDeclaration() &&
        Addresses
            .try_emplace(G, sketch::None, sketch::SharedSegment + SharedBytes)
            .second)
      SharedBytes +=
          alignTo(Layout.getTypeAllocSize(G->getValueType()), SharedAlignment);
  }
}

StepWriter::Number StepWriter::addressOf(const GlobalVariable &G) {
  if (auto Found = Addresses.find(&G); Found != Addresses.end())
    return Found->second;
  if (G.getAddressSpace() == SharedSpace)
    return {sketch::None, sketch::SharedSegment + SharedBytes};
  if (!G.isConstant() || !G.hasInitializer() || G.isExternallyInitialized()) {
    Variables.push_back(G.getName().str());
    return Addresses[&G] = {Variables.size() - 1, 0};
  }
  size_t Start = alignTo(Literals.size(), 16);
  Literals.resize(Start);
  const Constant *Bytes = ReadByteArrayFromGlobal(&G, 0);
  if (const auto *Data = dyn_cast_or_null<ConstantDataSequential>(Bytes))
    append_range(Literals, Data->getRawDataValues());
  Literals.resize(Start + Layout.getTypeAllocSize(G.getValueType()));
  return Addresses[&G] = {sketch::None, sketch::LiteralSegment + Start};
}

StepWriter::Number StepWriter::evaluate(const Constant &C) {
  if (const auto *Integer = dyn_cast<ConstantInt>(&C))
    return {sketch::None, Integer->getValue().getRawData()[0]};
  if (const auto *Real = dyn_cast<ConstantFP>(&C))
    return {sketch::None, Real->getValue().bitcastToAPInt().getRawData()[0]};
  if (const auto *G = dyn_cast<GlobalVariable>(&C))
    return addressOf(*G);
  if (!isa<ConstantExpr>(C))
    return {sketch::None, 0};
  Number Value = evaluate(*cast<Constant>(C.getOperand(0)));
  if (const auto *Address = dyn_cast<GEPOperator>(&C)) {
    APInt Offset(Layout.getIndexTypeSizeInBits(C.getType()), 0);
    Address->accumulateConstantOffset(Layout, Offset);
    Value.second += Offset.getSExtValue();
  } else if (C.getType()->isIntegerTy(32)) {
    Value.second = uint32_t(Value.second);
  }
  return Value;
}

sketch::Register StepWriter::constant(Number Value) {
  if (Value == Number(sketch::None, 0))
    return 0;
  auto [Found, IsNew] = ConstantRegisters.try_emplace(Value, RegisterCount);
  if (IsNew)
    Constants.push_back({RegisterCount++, Value.first, Value.second});
  return Found->second;
}

Registers StepWriter::newRegisters(Type *Ty) {
  Registers Made(std::max(elementsIn(Ty), 1u));
  for (Register &Each : Made)
    Each = RegisterCount++;
  return Made;
}

Registers StepWriter::registersOf(const Value *V) {
  if (auto Found = Known.find(V); Found != Known.end())
    return Found->second;
  if (isa<Instruction>(V))
    return Known[V] = newRegisters(V->getType());
  const auto *C = dyn_cast<Constant>(V);
  if (C && !C->getType()->isAggregateType() && !C->getType()->isVectorTy())
    return {constant(evaluate(*C))};
  Registers All;
  for (unsigned I = 0; C && C->getAggregateElement(I); ++I)
    All.append(registersOf(C->getAggregateElement(I)));
  All.resize(std::max(elementsIn(V->getType()), 1u));
  return All;
}

uint32_t StepWriter::lineOf(const Instruction &I) {
  const DILocation *Place = Sites.userLocation(I);
  StringRef File =
      Place ? sys::path::remove_leading_dotslash(Place->getFilename()) : "";
  unsigned Line = Place ? Place->getLine() : 0;
  auto [Found, IsNew] =
      LineNumbers.try_emplace({File.str(), Line}, Lines.size());
  if (!IsNew)
    return Found->second;
  auto Earlier = find_if(
      Lines, [&](sketch::Line Other) { return &Text[Other.File] == File; });
  if (Earlier != Lines.end()) {
    Lines.push_back({Earlier->File, Line});
  } else {
    Lines.push_back({uint32_t(Text.size()), Line});
    append_range(Text, File);
    Text.push_back(0);
  }
  return Found->second;
}

} // namespace gpuport
