// Some handles are integers in CUDA and pointers in HIP: the driver's device
// addresses, and texture and surface objects. Where a program computes with
// one, or makes one of a number, the port casts.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

/// Which of \p Names is an alias that \p Type is written with, if any.
StringRef aliasAmong(QualType Type, ArrayRef<StringRef> Names) {
  for (const auto *Alias = Type->getAs<TypedefType>(); Alias;
       Alias = Alias->desugar()->getAs<TypedefType>())
    if (is_contained(Names, nameOf(Alias->getDecl())))
      return nameOf(Alias->getDecl());
  return "";
}

bool isDevicePointer(const Expr &Value) {
  return !aliasAmong(Value.IgnoreParenImpCasts()->getType(), {"CUdeviceptr"})
              .empty();
}

/// Empty if \p Type is no texture or surface object.
StringRef hipObjectType(QualType Type) {
  if (!aliasAmong(Type, {"cudaTextureObject_t", "CUtexObject"}).empty())
    return "hipTextureObject_t";
  if (!aliasAmong(Type, {"cudaSurfaceObject_t", "CUsurfObject"}).empty())
    return "hipSurfaceObject_t";
  return "";
}

const BinaryOperator *asArithmetic(const Expr &Value) {
  const auto *Operation = dyn_cast<BinaryOperator>(Value.IgnoreParenImpCasts());
  return Operation &&
                 (Operation->isAdditiveOp() || Operation->isBitwiseOp() ||
                  Operation->isMultiplicativeOp() || Operation->isShiftOp())
             ? Operation
             : nullptr;
}

/// Whether \p Value is a texture or surface object in the port too.
bool isObject(const Expr &Value) {
  return !hipObjectType(Value.IgnoreParenImpCasts()->getType()).empty() &&
         !asArithmetic(Value);
}

void portTextureObjects(AstUnit &U) {
  auto ToNumber = [&](const Expr &Value) {
    if (isObject(Value))
      U.wrap(Value, "(unsigned long long)(", ")");
  };
  // A template's instances lose the alias, so only a computed value is known
  // to be a number.
  auto Store = [&](QualType Place, const Expr *Value) {
    if (StringRef Type = hipObjectType(Place);
        Value && !Type.empty() && asArithmetic(*Value))
      U.wrap(*Value, ("(" + Type + ")(").str(), ")");
  };
  for (auto [Operation, Function] : U.all<BinaryOperator>())
    if (asArithmetic(*Operation)) {
      ToNumber(*Operation->getLHS());
      ToNumber(*Operation->getRHS());
    } else if (Operation->getOpcode() == BO_Assign) {
      Store(Operation->getLHS()->getType(), Operation->getRHS());
    }
  for (auto [Cast, Function] : U.all<ExplicitCastExpr>())
    if (QualType To = Cast->getType(); To->isIntegerType() &&
                                       !To->isBooleanType() &&
                                       hipObjectType(To).empty())
      ToNumber(*Cast->getSubExpr());
  for (auto [Return, Function] : U.all<ReturnStmt>())
    if (Function)
      Store(Function->getReturnType(), Return->getRetValue());
  for (const NamedDecl *D : U.declarations())
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && !isa<ParmVarDecl>(Variable) &&
        !Variable->getType()->getContainedAutoType())
      Store(Variable->getType(), Variable->getInit());
}

/// Arithmetic on a void pointer goes through char *.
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

} // namespace

void portHandles(AstUnit &U) {
  portDevicePointers(U);
  portTextureObjects(U);
}

} // namespace gpuport
