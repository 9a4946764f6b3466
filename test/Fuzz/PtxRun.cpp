// Fuzzes the virtual GPU's reader of inline PTX, which must make valid IR of
// any text. The input's first four bytes choose the operands' constraints, the
// first being the output's, and the rest is the statement.

#include "Lowering/Instructions/Instructions.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace gpuport;
using namespace llvm;

static Type *typeOf(IRBuilder<> &B, char Constraint) {
  switch (Constraint) {
  case 'h':
    return B.getInt16Ty();
  case 'r':
    return B.getInt32Ty();
  case 'l':
    return B.getInt64Ty();
  case 'f':
    return B.getFloatTy();
  case 'd':
    return B.getDoubleTy();
  case 'p':
    return B.getPtrTy();
  default:
    return nullptr;
  }
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  constexpr size_t OperandCount = 4;
  StringRef Input(Data, Size);
  LLVMContext Context;
  IRBuilder<> B(Context);
  SmallVector<Type *> Types;
  std::string Constraints = "=";
  for (char Constraint : Input.take_front(OperandCount))
    if (Type *Ty = typeOf(B, Constraint)) {
      Types.push_back(Ty);
      Constraints += {Constraint == 'p' ? 'l' : Constraint, ','};
    }
  if (Types.empty())
    return -1;
  Constraints.pop_back();

  Module M("fuzzed", Context);
  auto *Signature =
      FunctionType::get(Types.front(), ArrayRef(Types).drop_front(), false);
  Function *F = Function::Create(Signature, Function::ExternalLinkage, "f", M);
  B.SetInsertPoint(BasicBlock::Create(Context, "", F));
  std::string Text = Input.substr(OperandCount).str();
  B.CreateRet(B.CreateCall(
      InlineAsm::get(Signature, Text, Constraints, /*hasSideEffects=*/true),
      SmallVector<Value *>(make_pointer_range(F->args()))));
  lowerTargetInstructions(M, defaultTarget(Language::Cuda),
                          defaultTarget(Language::Cuda));
  assert(!verifyModule(M, &errs()));
  return 0;
}
