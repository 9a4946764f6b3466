#include "Lowering/Finish/DebugNames.h"

#include "Lowering/Common/Sites.h"
#include "Runtime/Abi.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {
namespace {

struct Builtin {
  StringRef Name;
  /// Whether it is in the abi::Block, and not in the abi::Thread.
  bool IsOfBlock;
  uint64_t Offset;
};

constexpr Builtin Builtins[] = {
    {"threadIdx", false, offsetof(abi::Thread, Index)},
    {"blockIdx", true, offsetof(abi::Block, Index)},
    {"blockDim", true, offsetof(abi::Block, Size)},
    {"gridDim", true, offsetof(abi::Block, GridSize)}};

DIType *coordinatesType(DIBuilder &Info) {
  DIType *Unsigned =
      Info.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata *> Members;
  for (StringRef Axis : {"x", "y", "z"})
    Members.push_back(Info.createMemberType(nullptr, Axis, nullptr, 0, 32, 32,
                                            32 * Members.size(),
                                            DINode::FlagZero, Unsigned));
  return Info.createStructType(nullptr, "", nullptr, 0, 96, 32,
                               DINode::FlagZero, nullptr,
                               Info.getOrCreateArray(Members));
}

void addBuiltins(Function &F, DIBuilder &Info, DIType *Coordinates) {
  SetVector<std::pair<DISubprogram *, DILocation *>> Frames;
  for (Instruction &I : instructions(F))
    for (DILocation *At = I.getDebugLoc(); At; At = At->getInlinedAt())
      Frames.insert({At->getScope()->getSubprogram(), At->getInlinedAt()});
  IRBuilder<> B(&F.getEntryBlock(),
                F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  B.SetCurrentDebugLocation({});
  AllocaInst *Thread = B.CreateAlloca(B.getPtrTy());
  B.CreateStore(
      B.CreateLoad(B.getPtrTy(), B.CreateThreadLocalAddress(runtimeThreadLocal(
                                     *F.getParent(), "__gpuport_thread"))),
      Thread);
  for (auto [Function, InlinedAt] : Frames)
    for (const Builtin &Each : Builtins) {
      SmallVector<uint64_t> Steps = {dwarf::DW_OP_deref};
      if (Each.IsOfBlock)
        Steps.append({dwarf::DW_OP_plus_uconst, offsetof(abi::Thread, Group),
                      dwarf::DW_OP_deref});
      Steps.append({dwarf::DW_OP_plus_uconst, Each.Offset});
      Info.insertDeclare(Thread,
                         Info.createAutoVariable(
                             Function, Each.Name, Function->getFile(), 0,
                             Coordinates,
                             /*AlwaysPreserve=*/false, DINode::FlagArtificial),
                         Info.createExpression(Steps),
                         DILocation::get(F.getContext(), Function->getLine(), 0,
                                         Function, InlinedAt),
                         B.GetInsertPoint());
    }
}

/// A variable that was promoted to a register would be lost at its last use,
/// and across the calls of the checks.
void keepValuesInMemory(Function &F) {
  MapVector<Value *, SmallVector<DbgVariableRecord *>> Described;
  for (Instruction &I : instructions(F))
    for (DbgVariableRecord &Record : filterDbgVars(I.getDbgRecordRange()))
      if (Record.isDbgValue() && !Record.hasArgList() &&
          isa_and_present<Instruction, Argument>(Record.getValue()) &&
          !isa<AllocaInst>(Record.getValue()))
        Described[Record.getValue()].push_back(&Record);
  BasicBlock &Entry = F.getEntryBlock();
  for (const auto &[Held, Records] : Described) {
    auto *Made = dyn_cast<Instruction>(Held);
    std::optional<BasicBlock::iterator> After =
        Made ? Made->getInsertionPointAfterDef()
             : Entry.getFirstNonPHIOrDbgOrAlloca();
    if (!After)
      continue;
    IRBuilder<> B(&Entry, Entry.begin());
    AllocaInst *Slot = B.CreateAlloca(Held->getType());
    B.SetInsertPoint(*After);
    B.SetCurrentDebugLocation(Made ? Made->getDebugLoc() : DebugLoc());
    B.CreateStore(Held, Slot);
    for (DbgVariableRecord *Record : Records) {
      Record->replaceVariableLocationOp(Held, Slot);
      Record->setExpression(DIExpression::prepend(Record->getExpression(),
                                                  DIExpression::DerefBefore));
    }
  }
}

} // namespace

void describeForDebugger(Module &Device) {
  DIBuilder Info(Device);
  DIType *Coordinates = coordinatesType(Info);
  for (Function &F : Device)
    if (!F.isDeclaration() && F.getSubprogram()) {
      keepValuesInMemory(F);
      addBuiltins(F, Info, Coordinates);
    }
  for (GlobalVariable &G : Device.globals()) {
    SmallVector<DIGlobalVariableExpression *> Described;
    G.getDebugInfo(Described);
    for (DIGlobalVariableExpression *Each : Described)
      Each->replaceOperandWith(1, Info.createExpression());
  }
}

} // namespace gpuport
