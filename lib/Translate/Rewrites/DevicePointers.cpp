// CUdeviceptr is an integer and hipDeviceptr_t a void pointer, so arithmetic on
// one goes through char *, and an integer assigned to one is cast.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

bool isDevicePointer(const Expr &Value) {
  const auto *Alias =
      Value.IgnoreParenImpCasts()->getType()->getAs<TypedefType>();
  for (; Alias; Alias = Alias->desugar()->getAs<TypedefType>())
    if (nameOf(Alias->getDecl()) == "CUdeviceptr")
      return true;
  return false;
}

} // namespace

void portDevicePointers(AstUnit &U) {
  for (auto [Operation, Function] : U.all<BinaryOperator>()) {
    const Expr *Right = Operation->getRHS()->IgnoreParenImpCasts();
    if (Operation->getOpcode() == BO_Assign &&
        isDevicePointer(*Operation->getLHS()) && !isDevicePointer(*Right) &&
        !isa<IntegerLiteral, BinaryOperator>(Right))
      U.wrap(*Operation->getRHS(), "(hipDeviceptr_t)(", ")");
    bool Assigns = Operation->getOpcode() == BO_AddAssign ||
                   Operation->getOpcode() == BO_SubAssign;
    if (!Assigns && !Operation->isAdditiveOp())
      continue;
    for (const Expr *Operand : {Operation->getLHS(), Operation->getRHS()})
      if (isDevicePointer(*Operand) &&
          !isa<BinaryOperator>(Operand->IgnoreParenImpCasts()))
        U.wrap(*Operand,
               Assigns && Operand == Operation->getLHS() ? "(char *&)"
                                                         : "(char *)",
               "");
  }
}

} // namespace gpuport
