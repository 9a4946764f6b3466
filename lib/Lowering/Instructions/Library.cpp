// The library functions that talk to the driver or read the launch's
// description. Everything else in libdevice, ocml and ockl runs as it is.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Numerics.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace gpuport {
namespace {

Value *emitMalloc(NeutralBuilder &B, const DeviceCall &Call) {
  return B.callRuntime("malloc", Effect::Thread, B.getPtrTy(), {Call[0]});
}

Value *emitFree(NeutralBuilder &B, const DeviceCall &Call) {
  return B.callRuntime("free", Effect::Thread, B.getVoidTy(),
                       {reinterpret(B, Call[0], B.getPtrTy())});
}

Value *emitAssertFail(NeutralBuilder &B, const DeviceCall &Call) {
  CallInst *Fail = B.callRuntime("assert_fail", Effect::Thread, B.getVoidTy(),
                                 {Call[0], Call[1], Call[2], Call[3]});
  Fail->setDoesNotReturn();
  return Fail;
}

Value *emitTrap(NeutralBuilder &B, const DeviceCall &) { return trap(B); }

Value *emitGridSync(NeutralBuilder &B, const DeviceCall &) {
  B.gridBarrier();
  return nullptr;
}

Value *emitZero(NeutralBuilder &B, const DeviceCall &) { return B.getInt32(0); }

/// Answers libdevice's questions about how the program is compiled.
Value *emitReflect(NeutralBuilder &B, const DeviceCall &Call) {
  StringRef Question;
  getConstantStringInfo(Call[0]->stripPointerCasts(), Question);
  if (Question == "__CUDA_ARCH")
    return B.getInt32(Call.Gpu.Major * 100 + Call.Gpu.Minor * 10);
  if (Question == "__CUDA_FTZ")
    if (auto *Flag = mdconst::extract_or_null<ConstantInt>(
            B.module().getModuleFlag("nvvm-reflect-ftz")))
      return Flag;
  return B.getInt32(Question == "__CUDA_PREC_SQRT" ||
                    Question == "__CUDA_PREC_DIV");
}

/// A warp prints one statement for all its lanes, and then the next.
void lineUpLanes(NeutralBuilder &B) {
  B.callRuntime("line_up", Effect::Collective, B.getVoidTy(), {});
}

Value *emitVprintf(NeutralBuilder &B, const DeviceCall &Call) {
  lineUpLanes(B);
  // The size keeps a format with too few arguments from printing the stack.
  uint64_t Size = UINT64_MAX;
  if (auto *Arguments = dyn_cast<AllocaInst>(Call[1]->stripPointerCasts()))
    if (auto Known = Arguments->getAllocationSize(B.module().getDataLayout()))
      Size = *Known;
  return B.callRuntime("vprintf", Effect::Thread, B.getInt32Ty(),
                       {Call[0], Call[1], B.getInt64(Size)});
}

Value *emitByteSwap(NeutralBuilder &B, const DeviceCall &Call) {
  return B.CreateUnaryIntrinsic(Intrinsic::bswap, Call[0]);
}

Value *emitNaN(NeutralBuilder &, const DeviceCall &Call) {
  return ConstantFP::getQNaN(Call.type());
}

/// Clang's intrinsics for these have no sign, and compare as signed.
Value *emitScopedUnsignedAtomic(NeutralBuilder &B, const DeviceCall &Call) {
  return B.CreateAtomicRMW(
      Call.name().contains("Min") ? AtomicRMWInst::UMin : AtomicRMWInst::UMax,
      Call[0], Call[1], MaybeAlign(), AtomicOrdering::Monotonic,
      B.getContext().getOrInsertSyncScopeID(
          Call.name().contains("_block") ? "block" : ""));
}

constexpr CallRule CudaRules[] = {
    {"{__nvvm_reflect,llvm.nvvm.reflect}", emitReflect},
    {"vprintf", emitVprintf, true},
    // Built into nvcc, and only declared by Clang's headers.
    {"__nv_bswap??_impl", emitByteSwap, true},
    {"_Z{,L}{3nan,4nanf}PKc", emitNaN, true},
    {"_ZL??__u{,ll}AtomicM{in,ax}_{block,system}P*", emitScopedUnsignedAtomic},
    {"__assertfail", emitAssertFail, true},
    {"{malloc,_Zn[wa]m,_Zn[wa]mSt11align_val_t,__nv_aligned_device_malloc}",
     emitMalloc, true},
    {"{free,_Zd[la]Pv,_Zd[la]Pvm,_Zd[la]Pv*St11align_val_t}", emitFree, true},
    {"__cxa_{pure,deleted}_virtual", emitTrap, true},
    // A grid's sync is an arrival and then a wait, or one call before
    // CUDA 12.2.
    {"_ZN18cooperative_groups*17sync_grids_arriveE*", emitZero},
    {"_ZN18cooperative_groups*{15sync_grids_wait,10sync_grids}E*",
     emitGridSync},
};

/// The x, y or z of the coordinates that start at \p X, as \p Axis says.
Value *alongAxis(NeutralBuilder &B, Coordinate X, Value *Axis) {
  Value *Result = B.coordinate(X);
  for (unsigned N : {1, 2}) {
    Value *Other = B.coordinate(Coordinate(unsigned(X) + N));
    Result = B.CreateSelect(B.CreateICmpEQ(Axis, B.getInt32(N)), Other, Result);
  }
  return B.CreateZExt(Result, B.getInt64Ty());
}

template <Coordinate X>
Value *emitAxis(NeutralBuilder &B, const DeviceCall &Call) {
  return alongAxis(B, X, Call[0]);
}

Value *emitGlobalSize(NeutralBuilder &B, const DeviceCall &Call) {
  Value *Blocks = alongAxis(B, Coordinate::GridSizeX, Call[0]);
  return B.CreateMul(Blocks, alongAxis(B, Coordinate::BlockSizeX, Call[0]));
}

Value *emitGlobalId(NeutralBuilder &B, const DeviceCall &Call) {
  Value *Id = alongAxis(B, Coordinate::BlockX, Call[0]);
  Id = B.CreateMul(Id, alongAxis(B, Coordinate::BlockSizeX, Call[0]));
  return B.CreateAdd(Id, alongAxis(B, Coordinate::ThreadX, Call[0]));
}

template <Coordinate Which>
Value *emitCoordinate(NeutralBuilder &B, const DeviceCall &) {
  return B.coordinate(Which);
}

/// HIP's __syncthreads_count and its relatives, which pass 0 or 1.
Value *emitBlockVote(NeutralBuilder &B, const DeviceCall &Call) {
  Value *Vote = B.CreateIsNotNull(Call[0]);
  if (Call.name().contains("count"))
    return B.countingBarrier(Vote);
  return Call.name().contains("and") ? barrierAll(B, Vote)
                                     : barrierAny(B, Vote);
}

Value *emitPrintfBegin(NeutralBuilder &B, const DeviceCall &Call) {
  lineUpLanes(B);
  return B.callRuntime("printf_begin", Effect::Thread, B.getInt64Ty(),
                       {B.getInt32(Call.name().contains("stderr"))});
}

Value *emitPrintfNumbers(NeutralBuilder &B, const DeviceCall &Call) {
  return B.callRuntime("printf_numbers", Effect::Thread, B.getInt64Ty(),
                       SmallVector<Value *>(Call.Original.args()));
}

Value *emitPrintfString(NeutralBuilder &B, const DeviceCall &Call) {
  return B.callRuntime("printf_string", Effect::Thread, B.getInt64Ty(),
                       {Call[0], Call[1], Call[3]});
}

/// __ocml_add_rtz_f32 and the like, which switch the wavefront's rounding mode.
Value *emitRounded(NeutralBuilder &B, const DeviceCall &Call) {
  auto [Name, Suffix] = Call.name().drop_front(strlen("__ocml_")).split("_rt");
  SmallVector<Value *, 3> Operands(Call.Original.args());
  if (Name == "sub")
    Operands[1] = B.CreateFNeg(Operands[1]);
  auto Operation = StringSwitch<FloatOperation>(Name)
                       .Case("mul", FloatOperation::Multiply)
                       .Case("fma", FloatOperation::Fma)
                       .Case("div", FloatOperation::Divide)
                       .Case("sqrt", FloatOperation::Sqrt)
                       .Default(FloatOperation::Add);
  return roundedArithmetic(B, Operation, Operands,
                           Rounding(StringRef("eznp").find(Suffix.front())));
}

constexpr CallRule HipRules[] = {
    {"__ockl_get_local_id", emitAxis<Coordinate::ThreadX>},
    {"__ockl_get_group_id", emitAxis<Coordinate::BlockX>},
    {"__ockl_get_{,enqueued_}local_size", emitAxis<Coordinate::BlockSizeX>},
    {"__ockl_get_num_groups", emitAxis<Coordinate::GridSizeX>},
    {"__ockl_get_global_size", emitGlobalSize},
    {"__ockl_get_global_id", emitGlobalId},
    {"__ockl_get_global_offset", emitZero},
    {"__ockl_get_local_linear_id", emitCoordinate<Coordinate::Rank>},
    {"__ockl_grid_is_valid", emitCoordinate<Coordinate::Cooperative>},
    {.Pattern = "__ockl_grid_sync", .Emit = emitGridSync, .IsBarrier = true},
    {.Pattern =
         "_Z{19__syncthreads_count,17__syncthreads_and,16__syncthreads_or}i",
     .Emit = emitBlockVote,
     .IsBarrier = true},
    {"__ockl_{printf,fprintf_stdout,fprintf_stderr}_begin", emitPrintfBegin},
    {"__ockl_{,f}printf_append_args", emitPrintfNumbers},
    {"__ockl_{,f}printf_append_string_n", emitPrintfString},
    {"__assert_fail", emitAssertFail},
    {"__ockl_dm_alloc", emitMalloc},
    {"__ockl_dm_dealloc", emitFree},
    {"__ocml_{add,sub,mul,fma,div,sqrt}_rt[eznp]_f{16,32,64}", emitRounded},
};

constexpr CallRule PortableIntrinsicRules[] = {
    {"llvm.{trap,debugtrap,ubsantrap}", emitTrap},
    {"llvm.read{cycle,steady}counter",
     [](NeutralBuilder &B, const DeviceCall &) { return readClock(B); }},
    {"llvm.convert.from.fp16.*",
     [](NeutralBuilder &B, const DeviceCall &Call) {
       return B.CreateFPExt(B.CreateBitCast(Call[0], B.getHalfTy()),
                            Call.type());
     }},
};

} // namespace

ArrayRef<CallRule> cudaLibraryRules() { return CudaRules; }
ArrayRef<CallRule> hipLibraryRules() { return HipRules; }
ArrayRef<CallRule> portableIntrinsicRules() { return PortableIntrinsicRules; }

} // namespace gpuport
