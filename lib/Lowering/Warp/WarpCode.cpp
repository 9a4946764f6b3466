#include "Lowering/Warp/WarpCode.h"

#include "Lowering/Common/Sites.h"
#include "Lowering/Counters/CountedCopies.h"
#include "Lowering/Loops/BlockLoops.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Warp/LaneAccesses.h"
#include "Lowering/Warp/Resumption.h"
#include "Lowering/Warp/Widener.h"
#include "llvm/IR/InstIterator.h"

#include <map>

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral WarpAttribute = "gpuport-warp";

/// Turns the Widener's flags back into branches. It merges no equal values,
/// which would make them live across barriers.
constexpr StringLiteral Tidy =
    "instsimplify,adce,simplifycfg,jump-threading,instsimplify,simplifycfg";

/// The usual pipelines would take several times as long, and gain little.
constexpr StringLiteral Finish =
    "early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm),loop(indvars,loop-unroll-full),early-cse,"
    "instsimplify,adce,simplifycfg";

/// A gang's arrays must fit a worker's stack.
constexpr uint64_t MostLocalBytes = 8 << 10;

class WarpCodeMaker {
public:
  WarpCodeMaker(const LoweringOptions &Options, SiteTable &Places,
                Optimizer &Opt)
      : Options(Options), Places(Places), Opt(Opt) {}

  /// An abi::WarpKernel, or null.
  Constant *make(Function &Thread);

private:
  Function *declare(Function &Source, FunctionType *Type);
  Function *wideMath(Function &F, unsigned Width);
  std::optional<std::vector<Constant *>> widen(Function &Code, Function &Result,
                                               GangLayout Layout);

  const LoweringOptions &Options;
  SiteTable &Places;
  Optimizer &Opt;
  std::map<std::pair<Function *, unsigned>, Function *> WideMath;
};

Function *WarpCodeMaker::declare(Function &Source, FunctionType *Type) {
  Function *F =
      Function::Create(Type, GlobalValue::InternalLinkage,
                       Source.getName() + ".warp", Source.getParent());
  F->addFnAttrs(
      AttrBuilder(F->getContext(), Source.getAttributes().getFnAttrs()));
  F->removeFnAttr(KernelAttribute);
  F->removeFnAttr(CountedCopyAttribute);
  F->removeFnAttr(Attribute::Memory);
  F->addFnAttr(WarpAttribute);
  F->addFnAttr("prefer-vector-width", "512");
  return F;
}

/// Erases the lane code \p Code, and \p Result too if it fails.
std::optional<std::vector<Constant *>>
WarpCodeMaker::widen(Function &Code, Function &Result, GangLayout Layout) {
  spreadLocals(Code, Layout.Width);
  Opt.run(Code, "dce,lcssa");
  std::optional<std::vector<Constant *>> Sites;
  if (Schedule Blocks(Code); Blocks.isReducible())
    Sites = Widener(Code, Blocks, Result, Layout, [&](Function &Callee) {
              return wideMath(Callee, Layout.Width);
            }).run();
  Code.eraseFromParent();
  Sites ? Opt.run(Result, Tidy) : Result.eraseFromParent();
  return Sites;
}

Function *WarpCodeMaker::wideMath(Function &F, unsigned Width) {
  auto [Known, IsNew] = WideMath.try_emplace({&F, Width});
  Function *Code =
      IsNew ? makeLaneCode(F, Options.Check, Places, Opt) : nullptr;
  if (!Code)
    return Known->second;
  auto AppendLeaves = [&](SmallVectorImpl<Type *> &To, Type *T) {
    for (Leaf Part : leavesOf(T, F.getDataLayout()))
      To.push_back(FixedVectorType::get(Part.Type, Width));
  };
  SmallVector<Type *> Parameters = {Type::getIntNTy(F.getContext(), Width)};
  SmallVector<Type *> Results;
  for (Argument &Parameter : F.args())
    AppendLeaves(Parameters, Parameter.getType());
  AppendLeaves(Results, F.getReturnType());
  Function *Wide =
      declare(F, FunctionType::get(StructType::get(F.getContext(), Results),
                                   Parameters, false));
  return Known->second = widen(*Code, *Wide, {Width}) ? Wide : nullptr;
}

Constant *WarpCodeMaker::make(Function &Thread) {
  Function *Code = makeLaneCode(Thread, Options.Check, Places, Opt);
  if (!Code)
    return nullptr;
  bool Meets = isCountedCopy(Thread), HasRows = false, Waits = false;
  for (Instruction &I : instructions(Code)) {
    Meets |= collectiveOf(I).has_value();
    Waits |= effectOf(I) == Effect::Barrier;
    HasRows |= coordinateOf(I) == Coordinate::ThreadY ||
               coordinateOf(I) == Coordinate::ThreadZ;
  }
  // The rows of a block that has several are seldom longer than this.
  constexpr unsigned RowWidth = 16, LineWidth = 32;
  GangLayout Layout = {Meets     ? Options.Gpu->WarpSize
                       : HasRows ? RowWidth
                                 : LineWidth,
                       Meets && HasRows};

  IRBuilder<> B(Thread.getContext());
  SmallVector<Type *> Parameters(FromParameter, B.getPtrTy());
  Parameters.push_back(B.getInt32Ty());
  Function *Run =
      declare(Thread, FunctionType::get(B.getInt32Ty(), Parameters, false));
  Run->addParamAttrs(
      ArgumentsParameter,
      AttrBuilder(B.getContext(), Thread.getAttributes().getParamAttrs(0)));
  for (auto [Parameter, Size] : {std::pair(BlockParameter, sizeof(abi::Block)),
                                 std::pair(SelfParameter, sizeof(abi::Gang))}) {
    Run->addParamAttr(Parameter, Attribute::NoAlias);
    Run->addParamAttr(Parameter, Attribute::ReadOnly);
    Run->addDereferenceableParamAttr(Parameter, Size);
  }
  std::optional<std::vector<Constant *>> Sites = widen(*Code, *Run, Layout);
  if (!Sites)
    return nullptr;
  uint32_t Flags = (Meets ? abi::NeedsWholeWarps : 0) |
                   (Layout.SpansRows ? 0 : abi::NeedsOneRow) |
                   (Waits ? abi::HasBarriers : 0);
  Module &M = *Thread.getParent();
  return makeGlobal(
      M, ConstantStruct::getAnon(
             {Run, makeArray(M, *Sites), B.getInt32(Sites->size()),
              B.getInt32(Layout.Width), B.getInt32(resumeAtBarriers(*Run)),
              B.getInt32(Flags)}));
}

/// Whether it is a library's kernel whose threads work together, as Thrust's
/// sorts, scans and reductions do. Each call brings several long ones, of which
/// few run, so their warp code would be half of such a program's compile time.
bool isBlockAlgorithm(Function &Thread, SiteTable &Sites) {
  return any_of(instructions(Thread), [&](const Instruction &I) {
    return effectOf(I) == Effect::Barrier && Sites.isTrusted(I) &&
           !Sites.userLocation(I);
  });
}

} // namespace

void makeWarpCode(MutableArrayRef<Kernel> Kernels,
                  const LoweringOptions &Options, SiteTable &Sites,
                  Optimizer &Opt) {
  WarpCodeMaker Maker(Options, Sites, Opt);
  for (Kernel &K : Kernels) {
    if (K.FrameBytes > MostLocalBytes ||
        isBlockAlgorithm(*K.RunThread, Sites) ||
        (!Options.Check && suitsBlockLoops(*K.RunThread)))
      continue;
    K.Warp = Maker.make(*K.RunThread);
    if (Function *Copy = countedCopyOf(*K.RunThread))
      K.CountingWarp = Maker.make(*Copy);
  }
}

void finishWarpCode(Module &M, Optimizer &Opt) {
  for (Function &F : M)
    if (isWarpCode(F)) {
      Opt.run(F, Finish);
      F.addFnAttr(FinishedAttribute);
      F.addFnAttr(Attribute::NoInline);
    }
}

bool isWarpCode(const Function &F) { return F.hasFnAttribute(WarpAttribute); }

} // namespace gpuport
