#include "Analysis/Status.h"

#include "clang/AST/ParentMap.h"
#include "clang/Analysis/CFG.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace llvm;

namespace gpuport::analysis {
namespace {

class StatusTracker {
public:
  StatusTracker(const FunctionDecl *Function, const UserCode &Code)
      : Function(Function), Code(Code), Parents(Function->getBody()) {}

  StatusUse useOf(const CallExpr *Call) {
    const Stmt *Parent =
        Parents.getParentIgnoreParenImpCasts(const_cast<CallExpr *>(Call));
    if (const auto *Cast = dyn_cast_if_present<CastExpr>(Parent))
      if (Cast->getType()->isVoidType())
        return StatusUse::Waived;
    if (const VarDecl *Variable = storedIn(Call, Parent))
      return isReadAfter(Call, Parent, Variable) ? StatusUse::Read
                                                 : StatusUse::NeverRead;
    if (const auto *Store = dyn_cast_if_present<BinaryOperator>(Parent);
        Store && !Parents.isConsumedExpr(Store) &&
        isOnlyWritten(variableOf(Store->getLHS())))
      return StatusUse::NeverRead;
    if (isIgnoredBy(Parent, Call))
      return StatusUse::Ignored;
    return Parents.isConsumedExpr(Call) ? StatusUse::Read : StatusUse::Dropped;
  }

private:
  /// Whether \p Parent hands the status to a function that does nothing with
  /// it. One that is empty in this build alone has a directive in its body.
  static bool isIgnoredBy(const Stmt *Parent, const CallExpr *Call) {
    const auto *Outer = dyn_cast_if_present<CallExpr>(Parent);
    const FunctionDecl *Callee = Outer ? Outer->getDirectCallee() : nullptr;
    if (!Callee || isa<CXXOperatorCallExpr>(Outer) || !isUserCode(Callee) ||
        Callee->isVirtualAsWritten() || !Callee->hasBody(Callee) ||
        !Callee->getReturnType()->isVoidType())
      return false;
    const ASTContext &Context = Callee->getASTContext();
    if (Lexer::getSourceText(
            CharSourceRange::getTokenRange(Callee->getBody()->getSourceRange()),
            Context.getSourceManager(), Context.getLangOpts())
            .contains('#'))
      return false;
    return any_of(zip(Outer->arguments(), Callee->parameters()),
                  [&](const auto &Pair) {
                    auto [Argument, Parameter] = Pair;
                    return Argument->IgnoreParenImpCasts() == Call &&
                           !Parameter->isReferenced();
                  });
  }

  /// The local variable that is all that receives the status, or null.
  const VarDecl *storedIn(const CallExpr *Call, const Stmt *Parent) const {
    const VarDecl *Variable = nullptr;
    if (const auto *Declaration = dyn_cast_if_present<DeclStmt>(Parent)) {
      for (const Decl *D : Declaration->decls())
        if (const auto *Own = dyn_cast<VarDecl>(D))
          if (Own->hasInit() && Own->getInit()->IgnoreParenImpCasts() == Call)
            Variable = Own;
    } else if (const auto *Store =
                   dyn_cast_if_present<BinaryOperator>(Parent)) {
      if (Store->getOpcode() == BO_Assign && !Parents.isConsumedExpr(Store))
        Variable = variableOf(Store->getLHS());
    }
    return Variable && Variable->hasLocalStorage() &&
                   Variable->getDeclContext() == Function &&
                   !Variable->getType()->isReferenceType()
               ? Variable
               : nullptr;
  }

  static bool overwrites(const Stmt *S, const VarDecl *Variable) {
    const auto *Store = dyn_cast_if_present<BinaryOperator>(S);
    return Store && Store->getOpcode() == BO_Assign &&
           variableOf(Store->getLHS()) == Variable;
  }

  /// Whether \p Variable is a global of a whole program, which only assigns it.
  bool isOnlyWritten(const VarDecl *Variable) const {
    if (!Variable || !Variable->isFileVarDecl() ||
        Variable->hasExternalStorage() || !Variable->isFirstDecl() ||
        none_of(Code.Functions, std::mem_fn(&FunctionDecl::isMain)))
      return false;
    int Reads = 0;
    bool CallsOtherFiles = false;
    for (const FunctionDecl *Each : Code.Functions)
      forEachStmt(Each->getBody(), [&](const Stmt *S) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        if (const auto *Callee =
                Name ? dyn_cast<FunctionDecl>(Name->getDecl()) : nullptr)
          CallsOtherFiles |= isUserCode(Callee) && !Callee->isDefined() &&
                             !Callee->getBuiltinID();
        Reads +=
            (Name && Name->getDecl() == Variable) - overwrites(S, Variable);
      });
    return Reads == 0 && !CallsOtherFiles;
  }

  bool isReadAfter(const CallExpr *Call, const Stmt *Store,
                   const VarDecl *Variable) {
    if (!Graph)
      Graph = CFG::buildCFG(Function, Function->getBody(),
                            &Function->getASTContext(),
                            CFG::BuildOptions().setAllAlwaysAdd());
    SmallVector<std::pair<const CFGBlock *, size_t>> Work;
    if (Graph)
      for (const CFGBlock *Block : *Graph)
        for (auto [Index, Element] : enumerate(*Block))
          if (auto S = Element.getAs<CFGStmt>(); S && S->getStmt() == Call)
            Work.emplace_back(Block, Index);
    if (Work.empty())
      return true;

    DenseSet<const CFGBlock *> Seen;
    while (!Work.empty()) {
      auto [Block, Index] = Work.pop_back_val();
      for (; Index < Block->size(); ++Index) {
        std::optional<CFGStmt> Element = (*Block)[Index].getAs<CFGStmt>();
        const Stmt *S = Element ? Element->getStmt() : nullptr;
        const auto *Name = dyn_cast_if_present<DeclRefExpr>(S);
        if (Name && Name->getDecl() == Variable &&
            !overwrites(Parents.getParentIgnoreParens(Name), Variable))
          return true;
        if (S != Store && overwrites(S, Variable))
          break;
      }
      if (Index == Block->size())
        for (const CFGBlock *Next : Block->succs())
          if (Next && Seen.insert(Next).second)
            Work.emplace_back(Next, 0);
    }
    return false;
  }

  const FunctionDecl *Function;
  const UserCode &Code;
  ParentMap Parents;
  std::unique_ptr<CFG> Graph;
};

/// Whether \p Function returns a runtime call's status, unread.
bool onlyPassesOn(const FunctionDecl *Function) {
  const auto *Body = dyn_cast_if_present<CompoundStmt>(Function->getBody());
  const auto *Return =
      Body ? dyn_cast_if_present<ReturnStmt>(Body->body_back()) : nullptr;
  const auto *Call =
      Return && Return->getRetValue()
          ? dyn_cast<CallExpr>(Return->getRetValue()->IgnoreParenImpCasts())
          : nullptr;
  return Call && !runtimeName(Call->getDirectCallee()).empty();
}

} // namespace

bool isStatusType(QualType Type) {
  return is_contained({"cudaError", "hipError_t", "cudaError_enum"},
                      nameOf(Type->getAsTagDecl()));
}

StatusUses findStatusUses(const UserCode &Code) {
  StatusUses Uses;
  // A lambda comes after the function around it, and so has the last word.
  for (const FunctionDecl *Function : Code.Functions) {
    // A destructor has nobody to report to.
    if (!runsOnHost(Function) || isa<CXXDestructorDecl>(Function))
      continue;
    std::optional<StatusTracker> Tracker;
    forEach<CallExpr>(Function->getBody(), [&](const CallExpr *Call) {
      const FunctionDecl *Callee = Call->getDirectCallee();
      if (!Callee || (isUserCode(Callee) && !onlyPassesOn(Callee)) ||
          !isStatusType(Call->getType()) ||
          nameOf(Callee).ends_with("CallConfiguration") ||
          nameOf(Callee).ends_with("ConfigureCall"))
        return;
      if (!Tracker)
        Tracker.emplace(Function, Code);
      Uses[Call] = Tracker->useOf(Call);
    });
  }
  return Uses;
}

} // namespace gpuport::analysis
