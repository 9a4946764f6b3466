// NVIDIA's threads may wait for each other anywhere. The lanes of a wavefront
// take one branch at a time, so one that polls memory holds up the others. This
// warns of each wait of libcu++ that cannot be shown to be free of that.

#include "Analysis/UserCode.h"
#include "Translate/Rewrites/Libcudacxx.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

/// The library functions whose value is the same in all the threads of a block,
/// if their arguments are.
constexpr llvm::StringLiteral BlockWide[] = {"this_thread_block",
                                             "this_grid",
                                             "size",
                                             "num_threads",
                                             "group_index",
                                             "group_dim",
                                             "dim_threads",
                                             "dim_blocks",
                                             "block_index",
                                             "block_rank",
                                             "num_blocks",
                                             "min",
                                             "max"};

/// What one thread does for a barrier, latch or pipeline, and others wait for.
constexpr llvm::StringLiteral Meetings[] = {
    "arrive",        "arrive_and_wait", "arrive_and_drop",  "count_down",
    "wait",          "wait_parity",     "producer_acquire", "producer_commit",
    "consumer_wait", "consumer_release"};

const Expr *conditionOf(const Stmt *S) {
  if (const auto *If = dyn_cast<IfStmt>(S))
    return If->getCond();
  if (const auto *Switch = dyn_cast<SwitchStmt>(S))
    return Switch->getCond();
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    return Choice->getCond();
  if (const auto *Logic = dyn_cast<BinaryOperator>(S))
    return Logic->isLogicalOp() ? Logic->getLHS() : nullptr;
  if (const auto *For = dyn_cast<ForStmt>(S))
    return For->getCond();
  if (const auto *While = dyn_cast<WhileStmt>(S))
    return While->getCond();
  const auto *Do = dyn_cast<DoStmt>(S);
  return Do ? Do->getCond() : nullptr;
}

/// Which code may be reached by only some of a block's threads.
class Divergence {
public:
  explicit Divergence(AstUnit &U) : U(U) {
    auto Facts = [&] {
      return Varying.size() + Branched.size() + Jumped.size();
    };
    for (size_t Known = -1; Known != Facts();) {
      Known = Facts();
      for (auto [S, Function] : U.all<Stmt>())
        if (runsOnDevice(Function))
          spread(S, Function);
    }
  }

  bool isBranched(const Stmt *S, const FunctionDecl *Function) const {
    for (; S; S = U.parent(S))
      if (const Expr *Condition = conditionOf(S);
          Jumped.contains(S) || (Condition && varies(Condition)))
        return true;
    return Branched.contains(Function->getCanonicalDecl());
  }

private:
  bool varies(const Stmt *S) const {
    if (const auto *Property = dyn_cast<PseudoObjectExpr>(S))
      return any_of(Property->semantics(), [&](const Expr *Part) {
        const auto *Base = dyn_cast<OpaqueValueExpr>(Part);
        return Base && Base->getSourceExpr() && varies(Base->getSourceExpr());
      });
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      return nameOf(Name->getDecl()) == "threadIdx" ||
             Varying.contains(Name->getDecl());
    if (const auto *Call = dyn_cast<CallExpr>(S)) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      if (!Callee ||
          (!Callee->isConstexpr() &&
           (U.isUsers(*Callee) || !is_contained(BlockWide, nameOf(Callee)))))
        return true;
    }
    return isa<CXXThisExpr>(S) || any_of(S->children(), [&](const Stmt *Part) {
             return Part && varies(Part);
           });
  }

  /// Threads that jump skip what the others go on to. Those that leave a kernel
  /// hold up nobody.
  void noteJump(const Stmt *Jump, const FunctionDecl *Function) {
    if (isa<BreakStmt, ContinueStmt>(Jump)) {
      const Stmt *Left = Jump;
      while (Left && !isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(Left) &&
             !(isa<SwitchStmt>(Left) && isa<BreakStmt>(Jump)))
        Left = U.parent(Left);
      Jumped.insert(Left);
    } else if (isa<GotoStmt>(Jump) || !analysis::isKernel(Function)) {
      Branched.insert(Function->getCanonicalDecl());
    }
  }

  void spread(const Stmt *S, const FunctionDecl *Function) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
      for (const Decl *D : Declarations->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->hasInit() && varies(Variable->getInit()))
          Varying.insert(Variable);
      return;
    }
    if (isa<BreakStmt, ContinueStmt, ReturnStmt, GotoStmt>(S) &&
        isBranched(S, Function))
      noteJump(S, Function);
    if (!isa<Expr, AsmStmt>(S))
      return;
    if (!isa_and_nonnull<Expr>(U.parent(S)) &&
        (isa<AsmStmt>(S) || varies(S) || isBranched(S, Function)))
      analysis::forEachChange(S, [&](const VarDecl *V) { Varying.insert(V); });
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    if (!Callee || !Callee->hasBody(Callee) || !U.isUsers(*Callee))
      return;
    if (isBranched(S, Function))
      Branched.insert(Callee->getCanonicalDecl());
    // An operator's object comes before the arguments.
    for (auto [Parameter, Argument] :
         zip(reverse(Callee->parameters()),
             reverse(ArrayRef(Call->getArgs(), Call->getNumArgs()))))
      if (varies(Argument))
        Varying.insert(Parameter);
  }

  AstUnit &U;
  DenseSet<const Decl *> Varying, Branched;
  /// The loops and switches that some threads leave early.
  DenseSet<const Stmt *> Jumped;
};

/// The name of the class of libcu++ whose member \p Call calls, or empty.
StringRef libraryClassOf(AstUnit &U, const CXXMemberCallExpr &Call) {
  const CXXRecordDecl *Class = Call.getImplicitObjectArgument()
                                   ->IgnoreParenImpCasts()
                                   ->getBestDynamicClassType();
  return Class && isLibcudacxx(U, *Class) ? nameOf(Class) : "";
}

bool isOneThreads(const CXXMemberCallExpr &Call) {
  constexpr int ThreadScope = 10;
  const auto *Class =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Call.getRecordDecl());
  return Class &&
         Class->getTemplateArgs()[0].getKind() == TemplateArgument::Integral &&
         Class->getTemplateArgs()[0].getAsIntegral() == ThreadScope;
}

/// Whether a loop around \p Call goes on until another thread acts. One that
/// retries a compare-and-swap does so only if it resets the expected value.
bool polls(AstUnit &U, const CXXMemberCallExpr &Call) {
  const Stmt *Child = &Call, *Loop = U.parent(Child);
  while (isa_and_nonnull<Expr>(Loop))
    Loop = U.parent(Child = Loop);
  if (!isa_and_nonnull<WhileStmt, DoStmt, ForStmt>(Loop) ||
      conditionOf(Loop) != Child)
    return false;
  StringRef Name = nameOf(Call.getMethodDecl());
  if (!Name.starts_with("compare_exchange"))
    return !Name.starts_with("fetch_");
  bool Resets = false;
  analysis::forEach<BinaryOperator>(Loop, [&](const BinaryOperator *Set) {
    Resets |= Set->getOpcode() == BO_Assign &&
              analysis::variableOf(Set->getLHS()) ==
                  analysis::variableOf(Call.getArg(0)) &&
              !Set->getRHS()->isValueDependent() &&
              Set->getRHS()->isEvaluatable(U.Context);
  });
  return Resets;
}

} // namespace

void reportWaits(AstUnit &U) {
  if (!mayUseLibcudacxx(U))
    return;
  std::optional<Divergence> Flow;
  for (auto [Call, Function] : U.all<CXXMemberCallExpr>()) {
    if (!runsOnDevice(Function) || !Call->getMethodDecl() ||
        !isLibcudacxx(U, *Call->getMethodDecl()))
      continue;
    StringRef Class = libraryClassOf(U, *Call);
    StringRef Name = nameOf(Call->getMethodDecl());
    bool IsAtomic = Class.contains("atomic") || Class.contains("semaphore");
    if ((IsAtomic && (Name == "wait" || Name == "acquire")) ||
        ((IsAtomic || Name.starts_with("try_")) && polls(U, *Call))) {
      U.report(Call->getExprLoc(), checks::Differs, Severity::Warning,
               "a wavefront of up to 64 threads runs in step, so this wait "
               "hangs if another of them must end it",
               "wait only for threads of other wavefronts, or do the work "
               "inside the loop that takes the lock");
    } else if (!IsAtomic && is_contained(Meetings, Name) &&
               !isOneThreads(*Call)) {
      if (!Flow)
        Flow.emplace(U);
      if (Flow->isBranched(Call, Function))
        U.report(Call->getExprLoc(), checks::Differs, Severity::Warning,
                 "threads may meet here from different branches, which hangs "
                 "if they are in one wavefront",
                 "divide the threads between the branches in multiples of 64; "
                 "`gpuport verify` shows whether it hangs");
    }
  }
}

} // namespace gpuport
