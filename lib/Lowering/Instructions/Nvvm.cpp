// Respells an NVVM intrinsic as the PTX instruction that it stands for.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/PtxAssembly.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

struct Respelling {
  /// Matches the start of the name, after "llvm.nvvm.".
  StringLiteral Intrinsic;
  StringLiteral Ptx;
  /// The arguments in PTX's order, where that differs. A letter is a constant:
  /// "a" for 4, "b" for 8 and "c" for 16.
  StringLiteral Order = "";
};

// The first that matches applies. Any other name is PTX's own.
constexpr Respelling Respellings[] = {
    {"fmin", "min"},
    {"fmax", "max"},
    {"fabs", "abs"},
    {"mulhi", "mul.hi"},
    {"mul24", "mul24.lo"},
    {"sqrt.f", "sqrt.rn.f"},
    {"div.full", "div.full.f32"},
    {"floor", "cvt.rmi"},
    {"ceil", "cvt.rpi"},
    {"trunc", "cvt.rzi"},
    {"round", "cvt.rni"},
    {"saturate", "cvt.sat"},
    {"prmt", "prmt.b32"},
    {"fns", "fns.b32"},
    {"bmsk", "bmsk.b32"},
    {"sext", "szext.s32"},
    {"zext", "szext.u32"},
    {"fshl", "shf.l", "102"},
    {"fshr", "shf.r", "102"},
    {"idp4a.s.s", "dp4a.s32.s32"},
    {"idp4a.s.u", "dp4a.s32.u32"},
    {"idp4a.u.s", "dp4a.u32.s32"},
    {"idp4a.u.u", "dp4a.u32.u32"},
    {"nanosleep", "nanosleep.u32"},
    {"activemask", "activemask.b32"},
    {"shfl.sync", "shfl.sync", "1230"},
    {"vote.all.sync", "vote.sync.all.pred", "10"},
    {"vote.any.sync", "vote.sync.any.pred", "10"},
    {"vote.uni.sync", "vote.sync.uni.pred", "10"},
    {"vote.ballot.sync", "vote.sync.ballot.b32", "10"},
    {"vote.all", "vote.all.pred"},
    {"vote.any", "vote.any.pred"},
    {"vote.uni", "vote.uni.pred"},
    {"vote.ballot", "vote.ballot.b32"},
    {"match.any", "match.any", "10"},
    {"match.all", "match.all", "10"},
    {"redux.sync.umin", "redux.sync.min.u32"},
    {"redux.sync.umax", "redux.sync.max.u32"},
    {"redux.sync", "redux.sync.s32"},
    {"barrier.cta.red.popc", "barrier.cta.red.popc.u32"},
    {"barrier.cta.red", "barrier.cta.red.pred"},
    {"atomic", "atom"},
    {"isspacep.shared.cluster", "isspacep.shared::cluster"},
    {"ldu", "ld"},
    {"cp.async.ca.shared.global.4.s", "cp.async.ca.shared.global", "01a2"},
    {"cp.async.ca.shared.global.8.s", "cp.async.ca.shared.global", "01b2"},
    {"cp.async.ca.shared.global.16.s", "cp.async.ca.shared.global", "01c2"},
    {"cp.async.cg.shared.global.16.s", "cp.async.cg.shared.global", "01c2"},
    {"cp.async.ca.shared.global.4", "cp.async.ca.shared.global", "01a"},
    {"cp.async.ca.shared.global.8", "cp.async.ca.shared.global", "01b"},
    {"cp.async.ca.shared.global.16", "cp.async.ca.shared.global", "01c"},
    {"cp.async.cg.shared.global.16", "cp.async.cg.shared.global", "01c"},
    {"cp.async.commit.group", "cp.async.commit_group"},
    {"cp.async.wait.group", "cp.async.wait_group"},
    {"cp.async.wait.all", "cp.async.wait_all"},
};

/// PTX's name for a type in an intrinsic's name, or \p Part itself.
StringRef respellType(StringRef Part) {
  return StringSwitch<StringRef>(Part)
      .Case("h", "f16")
      .Cases({"f", "ff"}, "f32")
      .Case("d", "f64")
      .Case("s", "s16")
      .Case("us", "u16")
      .Case("i", "s32")
      .Case("ui", "u32")
      .Case("ll", "s64")
      .Case("ull", "u64")
      .Cases({"i32", "i32p"}, "b32")
      .Cases({"i64", "i64p"}, "b64")
      .Case("f32p", "f32")
      .Default(Part);
}

/// The PTX type of an intrinsic that is overloaded on \p Ty.
std::string typeName(Type *Ty) {
  unsigned Bits = Ty->isPointerTy() ? 64 : Ty->getScalarSizeInBits();
  StringRef Kind = Ty->getScalarType()->isBFloatTy() ? "bf"
                   : Ty->isFPOrFPVectorTy()          ? "f"
                                                     : "s";
  return (Kind + Twine(Bits) + (Ty->isVectorTy() ? "x2" : "")).str();
}

/// f2ll.rz and the like, or "".
std::string respellConversion(StringRef Name) {
  static const Regex Conversion(
      "^(ff|f|d|u?i|u?ll)2(h|f|d|u?i|u?ll|b?f16(x2)?|tf32)(\\..*)$");
  SmallVector<StringRef> Parts;
  if (!Conversion.match(Name, &Parts))
    return "";
  StringRef To = respellType(Parts[2]);
  std::string Modifiers = Parts[4].str();
  if (To.front() == 's' || To.front() == 'u')
    Modifiers.insert(strlen(".rn"), "i");
  return ("cvt" + Modifiers + "." + To + "." + respellType(Parts[1])).str();
}

struct Respelt {
  std::string Opcode;
  StringRef Order;
};

Respelt respell(StringRef Name, CallInst &Call) {
  if (std::string Opcode = respellConversion(Name); !Opcode.empty())
    return {Opcode};
  Respelt Result{Name.str()};
  // These names are close enough, and their .d is no type.
  if (Name.starts_with("wmma") || Name.starts_with("ldmatrix"))
    return Result;
  for (const Respelling &Entry : Respellings)
    if (StringRef Rest = Name; Rest.consume_front(Entry.Intrinsic) &&
                               (Rest.empty() || Rest.front() == '.')) {
      Result = {(Entry.Ptx + Rest).str(), Entry.Order};
      break;
    }

  // An overloaded intrinsic's type is its result's, whatever its name says.
  bool Overloaded = Intrinsic::isOverloaded(Call.getIntrinsicID()) &&
                    !Call.getType()->isVoidTy();
  SmallVector<StringRef> Parts;
  for (StringRef Part : split(Result.Opcode, '.')) {
    bool IsBarrierForm =
        Name.starts_with("barrier") && (Part == "all" || Part == "count");
    if (!IsBarrierForm && Part != "gen" &&
        !(Overloaded && Part.size() == 1 && Parts.front() != "shf"))
      Parts.push_back(respellType(Part));
  }
  if (Parts.front() == "cvt")
    Parts.push_back(StringRef(Parts.back()));
  Result.Opcode =
      join(Parts, ".") + (Overloaded ? "." + typeName(Call.getType()) : "");
  return Result;
}

SmallVector<PtxOperand, 4> sourcesOf(NeutralBuilder &B, CallInst &Call,
                                     StringRef Order) {
  SmallVector<PtxOperand, 4> Sources;
  for (char Place : Order)
    Sources.push_back({{isDigit(Place) ? Call.getArgOperand(Place - '0')
                                       : B.getInt32(4 << (Place - 'a'))}});
  if (Order.empty())
    for (Value *Argument : Call.args())
      Sources.push_back({{Argument}});
  return Sources;
}

/// The intrinsics that are no instruction of their own. Null for the others.
Value *emitPseudoInstruction(NeutralBuilder &B, StringRef Name, CallInst &Call,
                             const Target &Gpu) {
  if (Name.consume_front("read.ptx.sreg."))
    return readSpecialRegister(B, Name, Gpu);
  if (Name == "d2i.lo" || Name == "d2i.hi")
    return B.CreateLShr(asInteger(B, Call.getArgOperand(0)),
                        Name == "d2i.hi" ? 32 : 0);
  if (Name == "lohi.i2d") {
    Value *High =
        B.CreateShl(B.CreateZExt(Call.getArgOperand(1), B.getInt64Ty()), 32);
    return B.CreateOr(High,
                      B.CreateZExt(Call.getArgOperand(0), B.getInt64Ty()));
  }
  return Name.starts_with("move.") ? Call.getArgOperand(0) : nullptr;
}

/// Fits an instruction's results to the intrinsic's type.
Value *asResultOf(NeutralBuilder &B, Value *Result, Type *Ty) {
  if (!Result || Ty->isVoidTy() || !Result->getType()->isStructTy())
    return Result;
  if (!Ty->isStructTy())
    return B.CreateExtractValue(Result, 0);
  Value *All = PoisonValue::get(Ty);
  for (auto [N, Field] : enumerate(Ty->subtypes()))
    All = B.CreateInsertValue(
        All, reinterpret(B, B.CreateExtractValue(Result, N), Field), N);
  return All;
}

} // namespace

Value *emitNvvmIntrinsic(NeutralBuilder &B, CallInst &Call,
                         const PtxContext &Context) {
  Intrinsic::ID Id = Call.getIntrinsicID();
  StringRef FullName =
      Id ? Intrinsic::getBaseName(Id) : Call.getCalledOperand()->getName();
  StringRef Name = FullName.drop_front(strlen("llvm.nvvm."));
  if (!Id)
    return unsupportedCall(B, Call, FullName);
  if (Value *Result = emitPseudoInstruction(B, Name, Call, Context.Gpu))
    return Result;

  auto [Opcode, Order] = respell(Name, Call);
  SmallVector<PtxOperand, 4> Sources = sourcesOf(B, Call, Order);
  if (Name.starts_with("ldu"))
    Sources.pop_back(); // The alignment.
  const PtxRule *Rule = findPtxRule(Opcode, B.getContext());
  if (!Rule)
    return unsupportedCall(B, Call, FullName);
  // Marks where the instruction begins, to stop before any of it has run.
  auto *Start = cast<Instruction>(B.CreateFreeze(B.getFalse()));
  std::optional<PtxResult> Result = emitPtx(B, Context, *Rule, Opcode, Sources);
  NeutralBuilder Before(Start);
  Value *Replacement = Result ? asResultOf(B, Result->Value, Call.getType())
                              : unsupportedCall(Before, Call, FullName);
  Start->eraseFromParent();
  return Replacement;
}

} // namespace gpuport
