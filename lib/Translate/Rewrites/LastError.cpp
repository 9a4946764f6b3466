// CUDA keeps an error until it is asked for; before ROCm 7, HIP forgets it at
// the next call that succeeds. Where a query could miss an earlier failure,
// that failure is remembered in support code.
//
// The order of calls is taken from the source, following the user's functions.
// A query straight after a launch is there for the launch, so it does not make
// the port remember calls that show no sign of failing.

#include "Analysis/UserCode.h"
#include "Translate/AstUnit.h"
#include "Translate/Rewrites/Rewrites.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

constexpr size_t MaxEventsInFunction = 20000;

using Events = std::vector<const CallExpr *>;

bool isQuery(const CallExpr *Call) {
  return is_contained({"cudaGetLastError", "cudaPeekAtLastError"},
                      nameOf(Call->getDirectCallee()));
}

bool returnsStatus(const FunctionDecl *Function) {
  const auto *Status = Function->getReturnType()->getAsEnumDecl();
  return nameOf(Status) == "cudaError";
}

/// Whether \p S may end the program, or else the function if \p ByReturn.
bool leaves(const Stmt *S, bool ByReturn, unsigned Depth = 3) {
  if (!S)
    return false;
  if (isa<CXXThrowExpr>(S) || (ByReturn && isa<ReturnStmt, GotoStmt>(S)))
    return true;
  if (const auto *Call = dyn_cast<CallExpr>(S))
    if (const FunctionDecl *Callee = Call->getDirectCallee())
      if (Callee->isNoReturn() ||
          (Depth > 0 && leaves(Callee->getBody(), false, Depth - 1)))
        return true;
  return any_of(S->children(), [&](const Stmt *Child) {
    return leaves(Child, ByReturn, Depth);
  });
}

/// Whether \p E is made of a variable that \p Loop changes.
bool variesIn(const Stmt &Loop, const Expr *E, unsigned Depth = 4) {
  bool Varies = false;
  analysis::forEach<DeclRefExpr>(E, [&](const DeclRefExpr *Name) {
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    if (!Variable)
      return;
    analysis::forEachChange(
        &Loop, [&](const VarDecl *Changed) { Varies |= Changed == Variable; });
    Varies |= Depth > 0 && Variable->hasInit() &&
              variesIn(Loop, Variable->getInit(), Depth - 1);
  });
  return Varies;
}

class LastErrorPort {
public:
  explicit LastErrorPort(AstUnit &U) : U(U) {}

  void run() {
    for (const NamedDecl *D : U.declarations())
      if (const auto *Function = dyn_cast<FunctionDecl>(D))
        findLostErrors(eventsOf(*Function));
    if (Lost.empty())
      return;
    for (const CallExpr *Call : Lost)
      remember(*Call);
    for (auto [Call, Function] : U.all<CallExpr>())
      if (isQuery(Call) && runsOnHost(Function))
        U.replace(U.calleeName(*Call),
                  nameOf(Call->getDirectCallee()) == "cudaGetLastError"
                      ? "gpuport::get_last_error"
                      : "gpuport::peek_last_error");
  }

private:
  const Events &eventsOf(const FunctionDecl &Function) {
    const Stmt *Body = Function.getBody();
    auto [Entry, IsNew] = Known.try_emplace(Body);
    if (IsNew && Body && runsOnHost(&Function)) {
      Events Found;
      collect(Body, Found);
      Entry->second = std::move(Found);
    }
    return Entry->second;
  }

  void collect(const Stmt *S, Events &Into) {
    if (!S || isa<LambdaExpr>(S) || Into.size() > MaxEventsInFunction)
      return;
    const auto *Call = dyn_cast<CallExpr>(S);
    if (isa<CUDAKernelCallExpr>(S))
      return Into.push_back(Call);
    size_t First = Into.size();
    for (const Stmt *Child : S->children())
      collect(Child, Into);
    if (isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(S) &&
        Into.size() > First)
      repeatVaryingLaunch(*S, Into);
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      destroyLocals(*Block, Into);
    const auto *Construction = dyn_cast<CXXConstructExpr>(S);
    const FunctionDecl *Callee = Call           ? Call->getDirectCallee()
                                 : Construction ? Construction->getConstructor()
                                                : nullptr;
    if (Callee && U.isUsers(*Callee))
      append_range(Into, eventsOf(*Callee));
    else if (Callee && returnsStatus(Callee))
      Into.push_back(Call);
  }

  /// A launch whose shape changes may fail in one iteration and succeed in the
  /// next.
  static void repeatVaryingLaunch(const Stmt &Loop, Events &Into) {
    if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Into.back());
        Launch &&
        any_of(seq(std::min(3U, Launch->getConfig()->getNumArgs())),
               [&](unsigned Argument) {
                 return variesIn(Loop, Launch->getConfig()->getArg(Argument));
               }))
      Into.push_back(Launch);
  }

  void destroyLocals(const CompoundStmt &Block, Events &Into) {
    for (const Stmt *S : reverse(Block.body()))
      if (const auto *Declaration = dyn_cast<DeclStmt>(S))
        for (const Decl *D : Declaration->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D);
              Variable && Variable->hasLocalStorage())
            if (const CXXRecordDecl *Class =
                    Variable->getType()->getAsCXXRecordDecl();
                Class && Class->hasDefinition() && Class->getDestructor() &&
                U.isUsers(*Class))
              append_range(Into, eventsOf(*Class->getDestructor()));
  }

  void findLostErrors(const Events &Calls) {
    size_t First = 0;
    for (auto [Index, Query] : enumerate(Calls)) {
      if (!isQuery(Query))
        continue;
      ArrayRef<const CallExpr *> Before =
          ArrayRef(Calls).slice(First, Index - First);
      bool Clears = nameOf(Query->getDirectCallee()) == "cudaGetLastError";
      // A query whose answer nobody reads only clears the error.
      if (!Before.empty() &&
          !isa_and_nonnull<CompoundStmt>(U.writtenParent(Query))) {
        bool ChecksLaunch = any_of(Before, IsaPred<CUDAKernelCallExpr>);
        for (const CallExpr *Call : Before.drop_back())
          if (mayBeLost(*Call, ChecksLaunch))
            Lost.insert(Call);
      }
      if (Clears || stopsOnFailure(*Query))
        First = Index + 1;
    }
  }

  bool mayBeLost(const CallExpr &Call, bool ChecksLaunch) const {
    if (isa<CUDAKernelCallExpr>(Call))
      return true;
    return !isQuery(&Call) && !stopsOnFailure(Call) &&
           (!ChecksLaunch || invitesFailure(Call));
  }

  /// Whether the program compares the status on the spot, or passes something
  /// that CUDA is bound to refuse.
  bool invitesFailure(const CallExpr &Call) const {
    const auto *Test = dyn_cast_or_null<BinaryOperator>(U.writtenParent(&Call));
    if (Test && Test->isEqualityOp())
      return true;
    bool PicksDevice = nameOf(Call.getDirectCallee()) == "cudaSetDevice";
    return any_of(Call.arguments(), [&](const Expr *Argument) {
      constexpr unsigned PlausibleBits = 36;
      Expr::EvalResult Value;
      if (Argument->isValueDependent() || isa<CXXDefaultArgExpr>(Argument))
        return false;
      if (Argument == Call.getArg(0) && Argument->getType()->isPointerType() &&
          Call.getNumArgs() > 1)
        return Argument->isNullPointerConstant(U.Context,
                                               Expr::NPC_NeverValueDependent) !=
               Expr::NPCK_NotNull;
      if (!Argument->EvaluateAsInt(Value, U.Context))
        return false;
      const APSInt &Number = Value.Val.getInt();
      return PicksDevice ? !Number.isZero()
                         : Number.isNegative() ||
                               Number.getActiveBits() > PlausibleBits;
    });
  }

  /// Whether a failure of \p Call keeps the code after it from running.
  bool stopsOnFailure(const CallExpr &Call) const {
    const Stmt *Inner = &Call;
    for (const Stmt *Outer; (Outer = U.parent(Inner)); Inner = Outer) {
      if (isa<ReturnStmt>(Outer))
        return true;
      if (const auto *Test = dyn_cast<IfStmt>(Outer))
        return Inner != Test->getThen() && Inner != Test->getElse() &&
               leaves(Test, true);
      if (const auto *Checker = dyn_cast<CallExpr>(Outer))
        return leaves(Checker, false) ||
               (Checker->getDirectCallee() &&
                !Checker->getDirectCallee()->hasBody() &&
                U.isUsers(*Checker->getDirectCallee()));
      if (const auto *Block = dyn_cast<CompoundStmt>(Outer)) {
        const auto *Next = std::next(find(Block->body(), Inner));
        bool IsStored = Inner != &Call && isa<DeclStmt, BinaryOperator>(Inner);
        return IsStored && Next != Block->body_end() &&
               leaves(*Next, isa<IfStmt>(*Next));
      }
    }
    return false;
  }

  void remember(const CallExpr &Call) {
    const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call);
    if (!Launch)
      return U.wrap(Call, "gpuport::remember_error(", ")");
    if (isa_and_nonnull<CompoundStmt>(U.writtenParent(Launch)) &&
        Launch->getEndLoc().isFileID())
      return U.wrap(Call, "", "; gpuport::remember_error()");
    U.wrap(Call, "(", ", (void)gpuport::remember_error())");
    if (Site Chevrons = U.token(Launch->getConfig()->getBeginLoc()))
      Chevrons.File->LaunchExpressions.insert(Chevrons.Range.Begin);
  }

  AstUnit &U;
  std::map<const Stmt *, Events> Known;
  std::set<const CallExpr *> Lost;
};

} // namespace

void portLastError(AstUnit &U) {
  if (any_of(U.all<CallExpr>(), [](auto Call) { return isQuery(Call.Node); }))
    LastErrorPort(U).run();
}

} // namespace gpuport
