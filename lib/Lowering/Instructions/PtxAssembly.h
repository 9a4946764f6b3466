// The two ways in which PTX reaches a module: inline assembly, and the NVVM
// intrinsics, which are mostly PTX instructions under another spelling.

#ifndef GPUPORT_LOWERING_INSTRUCTIONS_PTXASSEMBLY_H
#define GPUPORT_LOWERING_INSTRUCTIONS_PTXASSEMBLY_H

#include "Lowering/Instructions/Ptx.h"
#include "Ptx/Syntax.h"
#include "llvm/ADT/StringMap.h"

namespace gpuport {

/// The result of \p Call, which calls an llvm.nvvm intrinsic.
llvm::Value *emitNvvmIntrinsic(NeutralBuilder &B, llvm::CallInst &Call,
                               const PtxContext &Context);

/// Emits the inline assembly of one function. Its statements come in order,
/// because one may declare a register, or set the carry, for the next.
class PtxAssembler {
public:
  PtxAssembler(llvm::Function &F, const Target &Gpu)
      : F(F), Context{Gpu, nullptr} {}

  const PtxContext &context() const { return Context; }

  /// The result of \p Call, which is inline assembly.
  llvm::Value *emit(NeutralBuilder &B, llvm::CallInst &Call);

  /// Turns the registers, which have lived in memory, into values.
  void finish();

private:
  struct Scope {
    llvm::StringMap<llvm::AllocaInst *> Registers;
    llvm::StringMap<llvm::BasicBlock *> Labels;
    /// The branches whose label has not been looked up yet.
    llvm::SmallVector<std::pair<llvm::BranchInst *, llvm::StringRef>> Jumps;
  };

  llvm::AllocaInst *newRegister(llvm::Type *Ty);
  bool bindOperands(NeutralBuilder &B, llvm::CallInst &Call);
  llvm::Value *collectOutputs(NeutralBuilder &B, llvm::Type *Result);

  bool emitStatement(NeutralBuilder &B, const PtxStatement &Statement);
  bool declare(const PtxStatement &Statement);
  bool emitJump(NeutralBuilder &B, const PtxStatement &Statement,
                llvm::Value *Guard);
  bool emitInstruction(NeutralBuilder &B, const PtxStatement &Statement);
  void linkJumps();
  bool closeScope();

  llvm::AllocaInst *findRegister(llvm::StringRef Name);
  llvm::Value *read(NeutralBuilder &B, PtxTerm Term);
  std::optional<PtxOperand> read(NeutralBuilder &B,
                                 const PtxOperandSyntax &Operand);
  bool write(NeutralBuilder &B, llvm::ArrayRef<PtxTerm> To, PtxResult Result);

  llvm::Function &F;
  PtxContext Context;
  std::vector<llvm::AllocaInst *> AllRegisters;
  llvm::SmallVector<Scope, 2> Scopes{1};
  /// The current call's operands: $0 is the first output, and inputs follow.
  llvm::SmallVector<llvm::AllocaInst *> Outputs;
  llvm::SmallVector<llvm::Value *> Inputs;
};

} // namespace gpuport

#endif
