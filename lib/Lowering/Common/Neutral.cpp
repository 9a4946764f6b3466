#include "Lowering/Common/Neutral.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral RuntimePrefix = "__gpuport_";
constexpr StringLiteral EffectAttribute = "gpuport-effect";

} // namespace

Value *NeutralBuilder::coordinate(Coordinate Which) {
  return callRuntime("coordinate", Effect::Pure, getInt32Ty(),
                     {getInt32(unsigned(Which))});
}

void NeutralBuilder::barrier() {
  callRuntime("barrier", Effect::Barrier, getVoidTy(), {});
}

Value *NeutralBuilder::countingBarrier(Value *Vote) {
  return callRuntime("counting_barrier", Effect::Barrier, getInt32Ty(),
                     {CreateZExt(Vote, getInt32Ty())});
}

void NeutralBuilder::gridBarrier() {
  callRuntime("grid_barrier", Effect::Barrier, getVoidTy(), {});
}

void NeutralBuilder::pause() {
  callRuntime("pause", Effect::Thread, getVoidTy(), {});
}

void NeutralBuilder::unsupported(const Twine &What) {
  callRuntime("unsupported", Effect::Thread, getVoidTy(),
              {CreateGlobalString(What.str())});
}

Value *NeutralBuilder::sharedPointer(Value *Address) {
  return callRuntime("shared_pointer", Effect::Pure, getPtrTy(),
                     {CreateZExtOrTrunc(Address, getInt32Ty())});
}

CallInst *NeutralBuilder::callRuntime(StringRef Name, Effect Does, Type *Result,
                                      ArrayRef<Value *> Arguments) {
  SmallVector<Value *> Flat;
  SmallVector<Type *> Types;
  for (Value *Argument : Arguments) {
    Flat.push_back(Argument->getType()->isPointerTy()
                       ? CreateAddrSpaceCast(Argument, getPtrTy())
                       : Argument);
    Types.push_back(Flat.back()->getType());
  }
  FunctionCallee Callee = module().getOrInsertFunction(
      (RuntimePrefix + Name).str(), FunctionType::get(Result, Types, false));
  auto &Declaration = *cast<Function>(Callee.getCallee());
  Declaration.addFnAttr(EffectAttribute, std::to_string(int(Does)));
  Declaration.setDoesNotThrow();
  if (Does == Effect::Pure) {
    Declaration.setDoesNotAccessMemory();
    Declaration.setWillReturn();
  }
  if (Does == Effect::Collective || Does == Effect::Barrier)
    Declaration.setConvergent();
  return CreateCall(Callee, Flat);
}

static const Function *calleeOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  return Call ? Call->getCalledFunction() : nullptr;
}

std::optional<Effect> effectOf(const Instruction &I) {
  const Function *Callee = calleeOf(I);
  if (!Callee || !Callee->hasFnAttribute(EffectAttribute))
    return std::nullopt;
  return Effect(Callee->getFnAttributeAsParsedInteger(EffectAttribute));
}

bool callsRuntime(const Instruction &I, StringRef Name) {
  const Function *Callee = calleeOf(I);
  StringRef Called = Callee ? Callee->getName() : "";
  return Called.consume_front(RuntimePrefix) && Called == Name;
}

std::optional<Coordinate> coordinateOf(const Instruction &I) {
  if (!callsRuntime(I, "coordinate"))
    return std::nullopt;
  return Coordinate(cast<ConstantInt>(I.getOperand(0))->getZExtValue());
}

} // namespace gpuport
