// Arguments that CUDA takes and ROCm refuses, where no other argument would do
// the same. They are reported as far as constants show them; the virtual AMD
// GPUs refuse the rest when the port runs.

#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

/// The most that ROCm gives a thread of gfx942.
constexpr int64_t LargestStack = 131004;

/// The value of the argument at \p Index, if it is a constant.
std::optional<int64_t> valueOf(AstUnit &U, const CallExpr &Call,
                               unsigned Index) {
  Expr::EvalResult Value;
  if (Index >= Call.getNumArgs() || Call.getArg(Index)->isValueDependent() ||
      !Call.getArg(Index)->EvaluateAsInt(Value, U.Context))
    return std::nullopt;
  return Value.Val.getInt().tryExtValue();
}

/// Whether the argument at \p Index is a constant equal to CUDA's \p Name.
bool isGiven(AstUnit &U, const CallExpr &Call, unsigned Index, StringRef Name) {
  const auto *Constant = U.Context.getTranslationUnitDecl()
                             ->lookup(&U.Context.Idents.get(Name))
                             .find_first<EnumConstantDecl>();
  return Constant &&
         valueOf(U, Call, Index) == Constant->getInitVal().getExtValue();
}

void checkCall(AstUnit &U, const CallExpr &Call, const FunctionDecl &Callee) {
  StringRef Name = nameOf(&Callee);
  auto Report = [&](const Twine &Message, StringRef Help) {
    U.report(Call.getBeginLoc(), checks::Differs, Severity::Warning, Message,
             Help);
  };
  auto Passes = [&](StringRef Parameter, StringRef Constant) {
    return any_of(Callee.parameters(), [&](const ParmVarDecl *Each) {
      return nameOf(Each) == Parameter &&
             isGiven(U, Call, Each->getFunctionScopeIndex(), Constant);
    });
  };
  if (is_contained({"cudaDeviceSetLimit", "cuCtxSetLimit"}, Name) &&
      valueOf(U, Call, 0) == 0 && valueOf(U, Call, 1) > LargestStack)
    Report("ROCm refuses a stack of more than " + Twine(LargestStack) +
               " bytes on gfx942",
           "ask for less, and keep large arrays in global memory");
  else if (Name == "cudaMallocManaged" && valueOf(U, Call, 1) == 0)
    Report("ROCm refuses to allocate 0 bytes of managed memory",
           "skip the call when there is nothing to allocate");
  else if (Name.starts_with("cublasGemm") && Passes("Atype", "CUDA_R_8I") &&
           Passes("Ctype", "CUDA_R_32F"))
    Report("hipBLAS refuses to multiply 8-bit integers into floats",
           "multiply into 32-bit integers, and convert the result");
  else if (Name == "cublasLtMatmulDescCreate" &&
           Passes("scaleType", "CUDA_R_16F"))
    Report("hipBLASLt may refuse alpha and beta of type half",
           "compute with CUBLAS_COMPUTE_32F, and pass them as floats");
}

bool pointsTo(QualType Type, StringRef Class) {
  return nameOf(Type->getPointeeCXXRecordDecl()) == Class;
}

} // namespace

void reportRefusedValues(AstUnit &U) {
  for (auto [Call, Function] : U.all<CallExpr>())
    if (const FunctionDecl *Callee = U.libraryCallee(*Call))
      checkCall(U, *Call, *Callee);
  for (auto [Cast, Function] : U.all<ExplicitCastExpr>())
    if (pointsTo(Cast->getType(), "cublasLtContext") &&
        pointsTo(Cast->getSubExpr()->IgnoreParenCasts()->getType(),
                 "cublasContext"))
      U.unported(Cast->getBeginLoc(),
                 "a handle of hipBLAS is not also one of hipBLASLt",
                 "make a second handle with cublasLtCreate");
}

} // namespace gpuport
