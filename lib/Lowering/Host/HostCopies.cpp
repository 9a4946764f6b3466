#include "Lowering/Host/HostCopies.h"

#include "Lowering/Common/Neutral.h"
#include "Lowering/Common/Sites.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {

static void checkSide(CallBase &Copy, bool IsWrite) {
  constexpr unsigned BytesArgument = 2;
  NeutralBuilder B(&Copy);
  Value *Room = B.CreateIntrinsic(
      B.getInt64Ty(), Intrinsic::objectsize,
      {Copy.getArgOperand(IsWrite ? 0 : 1), /*Min=*/B.getFalse(),
       /*NullIsUnknown=*/B.getTrue(), /*Dynamic=*/B.getTrue()});
  Copy.setArgOperand(BytesArgument,
                     B.callRuntime("host_copy", Effect::Memory, B.getInt64Ty(),
                                   {Copy.getArgOperand(BytesArgument), Room,
                                    B.getInt32(IsWrite)}));
}

void checkHostCopies(Module &Host) {
  static const Regex Copies(
      "^(cuda|hip)Memcpy(ToSymbol|FromSymbol|HtoD|DtoH)?(Async)?(_pt[a-z]+)?$");
  SmallVector<CallBase *> Calls;
  for (Function &F : Host)
    if (F.isDeclaration() && Copies.match(F.getName()))
      for (User *U : F.users())
        if (auto *Call = dyn_cast<CallBase>(U);
            Call && Call->getCalledFunction() == &F)
          Calls.push_back(Call);
  for (CallBase *Call : Calls) {
    StringRef Name = Call->getCalledFunction()->getName();
    if (!Name.contains("FromSymbol"))
      checkSide(*Call, /*IsWrite=*/false);
    if (!Name.contains("ToSymbol"))
      checkSide(*Call, /*IsWrite=*/true);
  }
}

/// The place of the argument that points to the host's side of \p Copy.
static unsigned hostSideOf(const CallBase &Copy) {
  StringRef Name = Copy.getCalledFunction()->getName();
  bool HasRows = Name.contains("Memcpy2D");
  unsigned Source = HasRows ? 2 : 1, Direction = HasRows ? 6 : 3;
  if (Source >= Copy.arg_size())
    return 0;
  const auto *Kind = Direction < Copy.arg_size()
                         ? dyn_cast<ConstantInt>(Copy.getArgOperand(Direction))
                         : nullptr;
  constexpr unsigned HostToDevice = 1;
  bool Uploads =
      Name.contains("ToSymbol") || Name.contains("HtoD") ||
      (!Name.contains("From") && Kind && Kind->equalsInt(HostToDevice));
  return Uploads ? Source : 0;
}

void markUpload(CallBase &Call) {
  if (!Call.getCalledFunction()->getName().contains("Memcpy"))
    return;
  NeutralBuilder B(&Call);
  unsigned Side = hostSideOf(Call);
  B.callRuntime("uploading", Effect::Memory, B.getVoidTy(),
                {Side && Call.getArgOperand(Side)->getType()->isPointerTy()
                     ? getUnderlyingObject(Call.getArgOperand(Side))
                     : ConstantPointerNull::get(B.getPtrTy())});
}

std::string hostVariableOf(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || !Callee->getName().contains("Memcpy") || Call.arg_empty() ||
      !Call.getArgOperand(0)->getType()->isPointerTy())
    return "";
  // An array, a pointer's value, or what a container's method returns.
  const Value *Holder =
      getUnderlyingObject(Call.getArgOperand(hostSideOf(Call)));
  if (const auto *Load = dyn_cast<LoadInst>(Holder))
    Holder = Load->getPointerOperand();
  else if (const auto *Method = dyn_cast<CallBase>(Holder);
           Method && !Method->arg_empty())
    Holder = Method->getArgOperand(0);
  std::string Name =
      isa<AllocaInst, GlobalVariable>(Holder) ? sourceName(*Holder) : "";
  if (!Name.empty() && isa<AllocaInst>(Holder))
    Name += (" " + Call.getFunction()->getName()).str();
  return Name;
}

} // namespace gpuport
