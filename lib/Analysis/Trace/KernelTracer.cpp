#include "Analysis/Trace/KernelTracer.h"

#include "Analysis/Ranges.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;

namespace gpuport::analysis {
namespace {

constexpr int64_t MaxIterations = int64_t{1} << 32;

/// Narrows \p Counter to the iterations in which \p Continues can hold.
/// Returns false if no end is in sight.
bool boundIterations(Term Counter, Term Continues) {
  auto EndsBy = [&](int64_t First) {
    Ranges Late;
    Late.restrict(Counter, {First, MaxIterations});
    return Late.of(Continues).High == 0;
  };
  int64_t Low = 0, High = 1;
  for (; !EndsBy(High); High *= 2) {
    if (High == MaxIterations)
      return false;
    Low = High;
  }
  while (High - Low > 1) {
    int64_t Middle = Low + (High - Low) / 2;
    (EndsBy(Middle) ? High : Low) = Middle;
  }
  Counter->Bounds.High = High - 1;
  return true;
}

/// `i != n` as `i < n`, where i steps by one: unlike the first, that stays
/// false.
Term asOrdering(TermPool &Terms, Term Continues, Term Counter) {
  if (Continues->Kind != Op::Not || Continues->Operands[0]->Kind != Op::Equal)
    return Continues;
  ArrayRef<Term> Sides = Continues->Operands[0]->Operands;
  std::optional<int64_t> Step =
      slope(Terms.make(Op::Sub, Sides[0], Sides[1]), Counter);
  return Step == 1    ? Terms.make(Op::Less, Sides[0], Sides[1])
         : Step == -1 ? Terms.make(Op::Less, Sides[1], Sides[0])
                      : Continues;
}

/// Whether \p S can leave the loop whose body it is, other than by its test.
bool leavesEarly(const Stmt *S) {
  if (!S)
    return false;
  if (isa<SwitchStmt>(S) || LoopParts::of(S))
    return contains<ReturnStmt, GotoStmt>(S);
  return isa<BreakStmt, ReturnStmt, GotoStmt>(S) ||
         (!isa<Expr>(S) && any_of(S->children(), leavesEarly));
}

bool isInNamespace(const Decl *D, StringRef Name) {
  for (const DeclContext *Scope = D->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (nameOf(dyn_cast<NamespaceDecl>(Scope)) == Name)
      return true;
  return false;
}

/// Whether a library's function stores through its pointer to \p Held, which
/// may be null.
bool storesTo(StringRef Function, QualType Held) {
  if (Held.isNull() || Held.isConstQualified())
    return false;
  // The threads of a block share a Mersenne Twister's state.
  if (Function.starts_with("curand") || Function.starts_with("hiprand")) {
    StringRef Type = nameOf(Held->getAsRecordDecl());
    return Type.contains_insensitive("state") &&
           !Type.contains_insensitive("mtgp");
  }
  return any_of(ArrayRef<StringRef>{"sincos", "__sincos", "modf", "frexp"},
                [&](StringRef Prefix) { return Function.starts_with(Prefix); });
}

bool isWarpOperation(StringRef Name) {
  return any_of(ArrayRef<StringRef>{"__shfl", "__ballot", "__any", "__all",
                                    "__match_", "__reduce_", "__activemask",
                                    "__syncwarp"},
                [&](StringRef Prefix) { return Name.starts_with(Prefix); });
}

} // namespace

KernelTracer::KernelTracer(Program &Prog, KernelRun &Run)
    : Tracer(Prog, Space::Private), Run(Run),
      WarpSize(
          Terms.symbol(WarpWidth, {Prog.Gpu.WarpSize, Prog.Gpu.WarpSize})) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Run.ThreadIdx[Axis] =
        Terms.symbol(ThreadX << Axis, {0, *Run.Block[Axis]->Fixed - 1});
    Run.BlockIdx[Axis] =
        Terms.symbol(BlockX << Axis, {0, *Run.Grid[Axis]->Fixed - 1});
  }
}

void KernelTracer::trace(ArrayRef<PassedScalar> Scalars) {
  SmallVector<Value> Parameters;
  for (const ParmVarDecl *Parameter : Run.Kernel->parameters())
    Parameters.push_back(declare(Parameter));
  Run.Arguments.resize(Parameters.size());
  for (const PassedScalar &Scalar : Scalars) {
    poke(offsetBy(Parameters[Scalar.Parameter], Scalar.Offset), Scalar.Passed);
    if (Scalar.Passed.Base)
      Capacities[Scalar.Passed.Base] = Scalar.Capacity;
    if (Run.Kernel->getParamDecl(Scalar.Parameter)->getType()->isScalarType())
      Run.Arguments[Scalar.Parameter] = Scalar.Passed;
  }
  enter(Run.Kernel, {});
}

Point KernelTracer::here(const Stmt *Where) const {
  return {Where, Now.Path, Innermost};
}

void KernelTracer::addStep(Step Next) {
  (Innermost ? Innermost->Body : Run.Body).push_back(Next);
}

void KernelTracer::addBarrier(const Stmt *Where, Barrier::Reach Kind) {
  addStep(&Run.Barriers.emplace_back(Barrier{here(Where), Kind}));
}

void KernelTracer::addAccess(Access::Mode Kind, Value Address,
                             const Expr *Object, QualType Type, Term Stored) {
  const Buffer *Base = Address.Base;
  if (!Base || tracks(*Base) || Now.unreachable())
    return;
  Access New{here(Object), Kind, Base, Address.Number, sizeOf(Type)};
  New.Capacity = Capacities.lookup_or(Base, Base->Size);
  New.Stored = Stored;
  New.IsVolatile = Type.isVolatileQualified();
  while (const auto *Element =
             dyn_cast<ArraySubscriptExpr>(Object->IgnoreParenImpCasts())) {
    Object = Element->getBase()->IgnoreParenImpCasts();
    const ConstantArrayType *Array =
        Unit.getAsConstantArrayType(Object->getType());
    if (Array && Indices.contains(Element))
      New.Subscripts.push_back({Indices[Element], Array->getSExtSize()});
  }
  if (Kind != Access::Read)
    ++Versions[Base];
  addStep(&Run.Accesses.emplace_back(std::move(New)));
}

void KernelTracer::noteAccess(Value Address, const Expr *Object, Term Stored) {
  addAccess(Stored ? Access::Write : Access::Read, Address, Object,
            Object->getType(), Stored);
}

Value KernelTracer::untrackedValue(Value Address, QualType Type) {
  Term Content =
      Terms.opaque(Loaded, Address.Base->Id,
                   {Address.Number, Terms.literal(Versions[Address.Base])});
  return Type->isPointerType() ? unknown(Type, {Content}) : Value{Content};
}

Buffer *KernelTracer::bufferOfStatic(const VarDecl *Variable) {
  if (Variable->hasAttr<CUDASharedAttr>() && Variable->hasExternalStorage()) {
    if (!DynamicShared) {
      DynamicShared = Prog.newBuffer(Space::Shared, Run.SharedBytes);
      DynamicShared->Variable = Variable;
    }
    Run.DynamicShared = DynamicShared;
    return DynamicShared;
  }
  Buffer *Memory = Tracer::bufferOfStatic(Variable);
  if (Memory->Kind == Space::Shared && !is_contained(Run.StaticShared, Memory))
    Run.StaticShared.push_back(Memory);
  return Memory;
}

void KernelTracer::noteBranch(const Stmt *Where, Term Choice) {
  if (Choice->dependsOn(AnyThread) && !Now.unreachable())
    Run.Branches.push_back({here(Where), Choice});
}

void KernelTracer::noteOperator(const BinaryOperator *Where, Term Left,
                                Term Right) {
  if (Right->isLiteral() && !Left->dependsOn(AnyData) &&
      (Left->dependsOn(AnyThread) ||
       isa<PseudoObjectExpr>(Where->getLHS()->IgnoreParenImpCasts())))
    Run.Arithmetic.push_back({here(Where), Left, Right->Tag});
}

void KernelTracer::noteAssembly(const GCCAsmStmt *Assembly) {
  if (StringRef(Assembly->getAsmString()).contains("bar"))
    addBarrier(Assembly, Barrier::Anything);
}

std::optional<Value> KernelTracer::valueInIteration(const VarDecl *Variable,
                                                    const Induction &Rule,
                                                    Term Counter) {
  QualType Type = Variable->getType();
  Value First = peek(addressOf(Variable), Type);
  Term Step = Rule.Step ? rvalue(Rule.Step).Number : Terms.literal(1);
  if (Rule.Operator == BO_Sub)
    Step = Terms.make(Op::Sub, Terms.literal(0), Step);
  if (Rule.Operator == BO_Add || Rule.Operator == BO_Sub) {
    Term Distance = Terms.make(Op::Mul, Counter, Step);
    if (Type->isPointerType())
      return advance(First, Distance, Type->getPointeeType());
    return Value{Terms.make(Op::Add, First.Number, Distance)};
  }

  if (Rule.Operator == BO_Mul || Rule.Operator == BO_Div) {
    if (!Step->Fixed || !isPowerOf2_64(*Step->Fixed))
      return std::nullopt;
    Step = Terms.literal(Log2_64(*Step->Fixed));
  } else if (Rule.Operator != BO_Shl && Rule.Operator != BO_Shr) {
    return std::nullopt;
  }
  bool Grows = Rule.Operator == BO_Mul || Rule.Operator == BO_Shl;
  return Value{Terms.make(Grows ? Op::Shl : Op::Shr, First.Number,
                          Terms.make(Op::Mul, Counter, Step))};
}

/// Makes a variable unknown, but keeps it as different from thread to thread
/// as it was.
void KernelTracer::blur(const VarDecl *Variable, Term Counter) {
  QualType Type = Variable->getType();
  if (!Variables.contains(Variable) || !Type->isScalarType())
    return forgetVariable(Variable);
  Value Address = addressOf(Variable);
  poke(Address, unknown(Type, {peek(Address, Type).Number, Counter}));
}

void KernelTracer::runLoop(const LoopParts &Parts) {
  Term Counter = Terms.symbol(Iteration, {0, MaxIterations});
  Term Entry = Now.Path, IsFirst = Terms.make(Op::Equal, Counter, int64_t{0});
  Loop &Current = Run.Loops.emplace_back(Loop{here(Parts.Whole), Counter});
  addStep(&Current);
  SaveAndRestore Scope(Innermost, &Current);

  auto Changes = changesOf(Parts);
  for (auto &[Variable, Rule] : Changes) {
    std::optional<Value> Exact =
        Rule ? valueInIteration(Variable, *Rule, Counter) : std::nullopt;
    if (Exact)
      poke(addressOf(Variable), *Exact);
    else
      blur(Variable, Counter);
  }
  // The closed form of iteration k is what a do loop tests after k - 1.
  Current.Continues = Parts.TestsFirst || !contains<CallExpr>(Parts.Test)
                          ? condition(Parts.Test)
                          : Terms.truth(Terms.unknown());
  Current.Continues = asOrdering(Terms, Current.Continues, Counter);
  assume(Parts.TestsFirst ? Current.Continues
                          : Terms.either(IsFirst, Current.Continues));
  bool Ends = boundIterations(Counter, Current.Continues);
  // Otherwise the test does not show that no earlier iteration was the last.
  if (!Ends || leavesEarly(Parts.Body))
    assume(Terms.either(IsFirst, Terms.truth(Terms.unknown())));

  State Before = Now;
  State Broken = runIteration(Parts);
  if (!Parts.TestsFirst && contains<CallExpr>(Parts.Test))
    condition(Parts.Test);
  meet(std::move(Broken));
  if (Now.unreachable())
    Now = Before;

  State Last = Now;
  Now.forgetChangesSince(Before);
  Now.Path = Entry;
  for (const VarDecl *Variable : make_first_range(Changes)) {
    if (const Buffer *Memory = Variables.lookup(Variable))
      if (auto Cell = Last.Cells.find({Memory->Id, 0});
          Cell != Last.Cells.end())
        Now.Cells.insert(*Cell);
    blur(Variable, Terms.literal(0));
  }
  if (contains<ReturnStmt>(Parts.Body))
    returnUnknownIf(Terms.truth(Terms.unknown()));
}

/// The built-in whose name is part of \p Name, in any of the vendors'
/// spellings.
const Shape *KernelTracer::builtinShape(StringRef Name) {
  std::string Plain = Name.lower();
  std::erase(Plain, '_');
  const std::pair<StringRef, const Shape *> Builtins[] = {
      {"threadidx", &Run.ThreadIdx}, {"getlocalid", &Run.ThreadIdx},
      {"blockidx", &Run.BlockIdx},   {"getgroupid", &Run.BlockIdx},
      {"blockdim", &Run.Block},      {"getlocalsize", &Run.Block},
      {"griddim", &Run.Grid},        {"getnumgroups", &Run.Grid}};
  for (auto [Spelling, Ids] : Builtins)
    if (StringRef(Plain).contains(Spelling))
      return Ids;
  return nullptr;
}

Term KernelTracer::builtin(const Shape &Ids, unsigned Axis) {
  Run.IdsRead |= Ids[Axis]->Sources & (AnyThread | AnyBlock);
  return Ids[Axis];
}

Term KernelTracer::linear(const Shape &Ids, const Shape &Extents) {
  Term Result = builtin(Ids, 0), Stride = Extents[0];
  for (unsigned Axis = 1; Axis < 3; ++Axis) {
    Result =
        Terms.make(Op::Add, Result, Terms.make(Op::Mul, Ids[Axis], Stride));
    Stride = Terms.make(Op::Mul, Stride, Extents[Axis]);
  }
  return Result;
}

std::optional<Value> KernelTracer::builtinVariable(const VarDecl *Variable) {
  if (nameOf(Variable) != "warpSize" || isUserCode(Variable))
    return std::nullopt;
  Value Address = declare(Variable);
  poke(Address, {WarpSize});
  return Address;
}

/// threadIdx.x and its like are calls: of a getter, or of a function that takes
/// the axis.
std::optional<Value> KernelTracer::callBuiltin(const Call &C) {
  if (readsWarpSize(C.Callee))
    return Value{WarpSize};
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  StringRef Owner = Method ? nameOf(Method->getParent()) : C.Name;
  if (!Owner.starts_with("__"))
    return std::nullopt;
  if (Owner.contains_insensitive("wavefrontsize"))
    return Value{WarpSize};
  if (Owner == "__lane_id")
    return Value{
        Terms.make(Op::Rem, linear(Run.ThreadIdx, Run.Block), WarpSize)};
  const Shape *Ids = builtinShape(Owner);
  if (Ids && isa<CXXConversionDecl>(C.Callee)) {
    Value Copy = unknown(C.Where->getType());
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      poke(offsetBy(Copy, Axis * sizeof(unsigned)), {builtin(*Ids, Axis)});
    return Copy;
  }
  if (!Ids || C.Name.empty())
    return std::nullopt;
  uint64_t Axis = C.Arguments.empty()
                      ? C.Name.back() - 'x'
                      : C.Arguments[0].Number->Fixed.value_or(-1);
  if (Axis > 2)
    return std::nullopt;
  return Value{builtin(*Ids, Axis)};
}

std::optional<Value> KernelTracer::callGroup(const Call &C) {
  const Expr *Group = C.Written.empty() ? nullptr : C.Written[0];
  if (const auto *MemberCall = dyn_cast<CXXMemberCallExpr>(C.Where))
    Group = MemberCall->getImplicitObjectArgument();
  else if (const auto *Member = dyn_cast<MemberExpr>(
               C.Where->getCallee()->IgnoreParenImpCasts()))
    Group = Member->getBase();
  StringRef Kind =
      Group ? nameOf(Group->IgnoreParenImpCasts()->getType()->getAsRecordDecl())
            : "";
  bool IsBlock = Kind == "thread_block";
  if (C.Name == "sync" || C.Name == "wait") {
    addBarrier(C.Where, IsBlock                       ? Barrier::Block
                        : Kind == "thread_block_tile" ? Barrier::Warp
                                                      : Barrier::Anything);
    return number(0);
  }
  if (IsBlock && C.Name == "thread_rank")
    return Value{linear(Run.ThreadIdx, Run.Block)};
  if (IsBlock && (C.Name == "size" || C.Name == "num_threads"))
    return Value{Terms.make(Op::Mul,
                            Terms.make(Op::Mul, Run.Block[0], Run.Block[1]),
                            Run.Block[2])};
  return unknown(C.Where->getType());
}

Value KernelTracer::callAtomic(const Call &C) {
  Value Target = C.Arguments[0];
  auto IsOldValue = [&](Term Part) {
    return Part->isLoad() && Part->Tag == Target.Base->Id &&
           Part->Operands[0] == Target.Number;
  };
  if (Target.Base &&
      (C.Name.starts_with("atomicCAS") ||
       ((C.Name.starts_with("atomicMin") || C.Name.starts_with("atomicMax")) &&
        any_of(subterms(Now.Path, Loaded), IsOldValue))))
    for (Access &Earlier : Run.Accesses)
      Earlier.IsPreview |= Earlier.Kind == Access::Read &&
                           Earlier.Base == Target.Base &&
                           Earlier.Offset == Target.Number;
  addAccess(Access::Atomic, C.Arguments[0], C.Written[0], C.Where->getType(),
            nullptr);
  if (C.Name.starts_with("atomicCAS") || C.Name.starts_with("atomicExch"))
    addBarrier(C.Where,
               Barrier::Anything); // Locks and flags are made of these.
  return unknown(C.Where->getType());
}

std::optional<Value> KernelTracer::callLibrary(const Call &C) {
  if (!C.Callee || (isUserCode(C.Callee) && !C.Callee->getBuiltinID())) {
    addBarrier(C.Where, Barrier::Anything);
    return std::nullopt;
  }
  if (std::optional<Value> Builtin = callBuiltin(C))
    return Builtin;
  if (isInNamespace(C.Callee, "cooperative_groups"))
    return callGroup(C);
  bool TakesPointer =
      !C.Written.empty() && C.Written[0]->getType()->isPointerType();
  if (TakesPointer && C.Name.starts_with("atomic"))
    return callAtomic(C);
  if (TakesPointer && C.Name == "__ldg") {
    addAccess(Access::Read, C.Arguments[0], C.Written[0], C.Where->getType(),
              nullptr);
    if (C.Where->getType()->isScalarType())
      return peek(C.Arguments[0], C.Where->getType());
  }

  // The results of these are the same in threads whose arguments differ.
  if (C.Name.starts_with("__syncthreads")) {
    addBarrier(C.Where, Barrier::Block);
    return unknown(C.Where->getType());
  }
  if (isWarpOperation(C.Name)) {
    WarpCall &New = Run.WarpCalls.emplace_back(WarpCall{here(C.Where)});
    for (Value Argument : C.Arguments)
      New.Arguments.push_back(Argument.Number);
    if (C.Name == "__syncwarp")
      addBarrier(C.Where, Barrier::Warp);
    return unknown(C.Where->getType());
  }

  for (auto [Written, Argument] : zip(C.Written, C.Arguments))
    if (QualType Held = Written->getType()->getPointeeType();
        storesTo(C.Name, Held))
      addAccess(Access::Write, Argument, Written, Held,
                Terms.unknown({Run.ThreadIdx[0]}));

  Run.Prints |= C.Name == "printf";
  if (C.Name.starts_with("__threadfence") || C.Name.contains("barrier") ||
      any_of(ArrayRef<StringRef>{"cub", "hipcub", "rocprim", "cuda"},
             [&](StringRef Name) { return isInNamespace(C.Callee, Name); }))
    addBarrier(C.Where, Barrier::Anything);
  return std::nullopt;
}

} // namespace gpuport::analysis
