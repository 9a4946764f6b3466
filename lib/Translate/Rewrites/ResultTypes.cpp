// Intrinsics whose result has the other signedness in HIP. A cast restores
// CUDA's, so that "__popc(x) - 16" can still be negative. The same goes for
// a grid's size and ranks, which have 64 bits in CUDA and 32 in HIP.

#include "Translate/AstUnit.h"
#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpuport {

void portGridSizes(AstUnit &U) {
  for (auto [Call, Function] : U.all<clang::CallExpr>()) {
    const auto *Method =
        dyn_cast_if_present<clang::CXXMethodDecl>(Call->getDirectCallee());
    if (!Method || nameOf(Method->getParent()) != "grid_group" ||
        U.isUsers(*Method) ||
        !is_contained({"size", "thread_rank"}, nameOf(Method)) ||
        (Function && Function->getTemplateInstantiationPattern()))
      continue;
    // Stored or compared, either gives the same.
    const clang::Stmt *Use = U.writtenParent(Call);
    const auto *Operator = dyn_cast_if_present<clang::BinaryOperator>(Use);
    if (Operator ? !Operator->isAssignmentOp() && !Operator->isComparisonOp()
                 : isa_and_present<clang::CallExpr>(Use))
      U.wrap(*Call, "(unsigned long long)", "");
  }
}

void portResultTypes(FilePort &F) {
  const Tokens &Code = F.Code;
  for (int I : Code.indices()) {
    // __ffs is int in ROCm 6.4, but not in every release.
    StringRef Type =
        StringSwitch<StringRef>(Code[I].Text)
            .Cases({"__popc", "__popcll", "__ffs", "__ffsll"}, "int")
            .Case("__umul24", "unsigned")
            .Default("");
    if (Type.empty() || !F.apiAt(I) || Code.isDeclared(I))
      continue;
    int First = Code[I - 1] == "::" ? I - 1 : I;
    bool IsCast = Code[First - 1] == ")" && Code[First - 2] == Type;
    // Stored whole in an integer, either result gives the same value.
    std::optional<int> Close = Code.closing(I + 1);
    bool IsStored = Close && Code[First - 1] == "=" &&
                    Code[*Close + 1] == ";" && Type == "int" &&
                    Code[First - 3] != "auto" && Code[First - 4] != "auto";
    if (!IsCast && !IsStored && (Close || Code.directiveOf(I)))
      F.wrap({First, I}, ("(" + Type + ")").str(), "");
  }
}

} // namespace gpuport
