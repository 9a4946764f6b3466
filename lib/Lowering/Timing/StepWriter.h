// Writes a kernel's instructions as the steps of a sketch, and lays out the
// constants and the memory that they use. A vector or a struct has a register
// for each element.

#ifndef GPUPORT_LOWERING_TIMING_STEPWRITER_H
#define GPUPORT_LOWERING_TIMING_STEPWRITER_H

#include "Lowering/Common/Sites.h"
#include "Runtime/Timing/Sketch.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Instructions.h"

#include <map>

namespace gpuport {

using Registers = llvm::SmallVector<sketch::Register, 4>;

/// How many of a register's bits an element of \p Ty takes.
unsigned bitsOf(const llvm::Type *Ty);

class StepWriter {
public:
  StepWriter(const llvm::Function &Kernel, SiteTable &Sites);

  void beginBlock() { StoresInBlock.clear(); }
  /// Each instruction must come after those that it uses, phis aside.
  void write(const llvm::Instruction &I);
  void writeBound(const llvm::ICmpInst &Comparison);
  void writeBranch(const llvm::Instruction &Branch, sketch::Register Condition,
                   unsigned Instructions);
  Registers registersOf(const llvm::Value *V);

  std::vector<sketch::Step> Steps;
  std::vector<sketch::Constant> Constants;
  std::vector<sketch::Argument> Arguments;
  std::vector<sketch::Line> Lines;
  std::vector<char> Text, Literals;
  std::vector<std::string> Variables;
  uint32_t RegisterCount = 1, SharedBytes = 0, LocalBytes = 0;
  bool OmitsCalls = false;

private:
  using Opcode = sketch::Opcode;
  using Register = sketch::Register;
  /// A device variable or sketch::None, and a number to add to its address.
  using Number = std::pair<uint32_t, uint64_t>;

  void layOutShared(const llvm::Function &Kernel);
  Number addressOf(const llvm::GlobalVariable &G);
  Number evaluate(const llvm::Constant &C);
  Register constant(Number Value);
  Register constant(uint64_t Value) { return constant({sketch::None, Value}); }
  Register scalar(const llvm::Value *V) { return registersOf(V).front(); }
  Registers newRegisters(llvm::Type *Ty);
  uint32_t lineOf(const llvm::Instruction &I);

  /// Adds a free step for the current instruction.
  Register step(Opcode Code, unsigned Bits, Register A = 0, Register B = 0,
                Register C = 0, unsigned Detail = 0);
  Registers resultOf(const llvm::Instruction &I);
  Registers elementwise(const llvm::Instruction &I, Opcode Code,
                        unsigned Detail = 0);
  Registers opaque(const llvm::Instruction &I);
  Registers repack(const llvm::Instruction &Cast);
  Register address(const llvm::GetElementPtrInst &Address);
  Registers access(const llvm::Instruction &I);
  Registers call(const llvm::CallInst &Call);
  Registers callOfRuntime(const llvm::CallInst &Call);

  SiteTable &Sites;
  const llvm::DataLayout &Layout;
  llvm::DenseSet<const llvm::Value *> Steering;
  llvm::DenseMap<const llvm::Value *, Registers> Known;
  llvm::DenseMap<const llvm::GlobalVariable *, Number> Addresses;
  std::map<Number, Register> ConstantRegisters;
  std::map<std::pair<std::string, unsigned>, uint32_t> LineNumbers;
  llvm::SmallVector<const llvm::Instruction *> StoresInBlock;
  const llvm::Instruction *Current = nullptr;
};

} // namespace gpuport

#endif
