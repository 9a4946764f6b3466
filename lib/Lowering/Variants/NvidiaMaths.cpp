#include "Lowering/Variants/NvidiaMaths.h"

#include "Lowering/Instructions/Instructions.h"
#include "Lowering/Prepare/Retarget.h"
#include "Lowering/Variants/LibraryFunctions.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace gpuport {
namespace {

/// The functions for doubles. An 'f' after the name gives the one for floats.
constexpr StringRef Inexact[] = {"acos",
                                 "acosh",
                                 "asin",
                                 "asinh",
                                 "atan",
                                 "atan2",
                                 "atanh",
                                 "cbrt",
                                 "cos",
                                 "cosh",
                                 "cospi",
                                 "cyl_bessel_i0",
                                 "cyl_bessel_i1",
                                 "erf",
                                 "erfc",
                                 "erfcinv",
                                 "erfcx",
                                 "erfinv",
                                 "exp",
                                 "exp10",
                                 "exp2",
                                 "expm1",
                                 "hypot",
                                 "j0",
                                 "j1",
                                 "jn",
                                 "lgamma",
                                 "log",
                                 "log10",
                                 "log1p",
                                 "log2",
                                 "norm",
                                 "norm3d",
                                 "norm4d",
                                 "normcdf",
                                 "normcdfinv",
                                 "pow",
                                 "rcbrt",
                                 "rhypot",
                                 "rnorm",
                                 "rnorm3d",
                                 "rnorm4d",
                                 "rsqrt",
                                 "sin",
                                 "sincos",
                                 "sincospi",
                                 "sinh",
                                 "sinpi",
                                 "tan",
                                 "tanh",
                                 "tgamma",
                                 "y0",
                                 "y1",
                                 "yn"};

/// After "__", the functions that libdevice has as __nv_fast_NAME.
constexpr StringRef Fast[] = {"cosf",    "exp10f", "expf", "fdividef",
                              "log10f",  "log2f",  "logf", "powf",
                              "sincosf", "sinf",   "tanf"};

/// After "__", the operations that NVIDIA rounds once, and HIP's headers leave
/// to be fused or approximate.
constexpr StringRef Rounded[] = {"dadd_rn", "dmul_rn",   "dsub_rn",  "fadd_rn",
                                 "fmul_rn", "frsqrt_rn", "fsqrt_rn", "fsub_rn"};

/// What follows "__nv_" for the function \p Name of HIP's headers, or "".
std::string forHeaderFunction(StringRef Name) {
  if (Name.consume_front("__")) {
    if (is_contained(Fast, Name))
      return ("fast_" + Name).str();
    return is_contained(Rounded, Name) ? Name.str() : "";
  }
  // HIP's pow(double, int) calls this, and nvcc's converts the exponent.
  if (Name == "powi")
    return "pow";
  bool IsKnown =
      is_contained(Inexact, Name) ||
      (Name.ends_with("f") && is_contained(Inexact, Name.drop_back()));
  return IsKnown ? Name.str() : "";
}

/// The same for __ocml_NAME_f32 and its like, which half precision and other
/// libraries call directly. ocml's sincos has other parameters.
std::string forOcmlFunction(StringRef Name) {
  if (!Name.consume_front("__ocml_"))
    return "";
  auto [Base, Precision] = Name.rsplit('_');
  if (!is_contained({"f16", "f32", "f64"}, Precision) ||
      Base.starts_with("sincos"))
    return "";
  StringRef Prefix = Base.consume_front("native_") ? "__" : "";
  return forHeaderFunction(
      (Prefix + Base + (Precision == "f64" ? "" : "f")).str());
}

/// With --use_fast_math, sinf is a call of __sinf, on both sides.
bool forwardsToFastFunction(Function &F, StringRef Name, SiteTable &Sites) {
  return any_of(instructions(F), [&](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    return Callee && libraryName(*Callee, Sites) == ("__" + Name).str();
  });
}

struct Replacement {
  Function *Amd;
  std::string Nvidia;
};

std::vector<Replacement> findReplacements(Module &M,
                                          ArrayRef<std::string> Folders) {
  SiteTable Sites(M, Folders);
  std::vector<Replacement> Found;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    StringRef Name = libraryName(F, Sites);
    // An overload such as exp(float) calls the function that is meant.
    bool IsOverload =
        is_contained(Inexact, Name) && any_of(F.args(), [](Argument &A) {
          return A.getType()->isFloatTy() || A.getType()->isHalfTy();
        });
    std::string Nvidia =
        Name.empty() ? forOcmlFunction(F.getName()) : forHeaderFunction(Name);
    if (!Nvidia.empty() && !IsOverload &&
        !forwardsToFastFunction(F, Name, Sites))
      Found.push_back({&F, "__nv_" + Nvidia});
  }
  return Found;
}

/// Whether a call of \p Amd can be handed to a function of type \p Nvidia. The
/// two headers' functions have equal types, but for powi; ocml's may take
/// halves.
bool canForward(const Replacement &R, FunctionType *Nvidia) {
  FunctionType *Amd = R.Amd->getFunctionType();
  if (Amd == Nvidia)
    return true;
  if (Amd->getNumParams() != Nvidia->getNumParams())
    return false;
  if (R.Nvidia == "__nv_pow")
    return Amd->getReturnType()->isDoubleTy() &&
           Amd->getParamType(0)->isDoubleTy() &&
           Amd->getParamType(1)->isIntegerTy(32) && R.Amd->getSubprogram() &&
           R.Amd->getSubprogram()->getName() == "powi";
  return isMathLibrary(*R.Amd) &&
         all_of(Amd->subtypes(), std::mem_fn(&Type::isHalfTy));
}

/// The fast functions differ by more than rounding outside their ranges, as
/// __powf does for a negative base. There the port keeps its own result.
Value *nvidiasIfNear(IRBuilder<> &B, Value *Nvidia, Value *Amd) {
  // Several times the errors that NVIDIA documents, relative and near zero.
  constexpr double Relative = 0x1p-10, Absolute = 0x1p-18;
  auto Size = [&](Value *X) {
    return B.CreateUnaryIntrinsic(Intrinsic::fabs, X);
  };
  Value *Bound = B.CreateFAdd(
      B.CreateFMul(Size(Amd), ConstantFP::get(Amd->getType(), Relative)),
      ConstantFP::get(Amd->getType(), Absolute));
  return B.CreateSelect(B.CreateFCmpOLT(Size(B.CreateFSub(Nvidia, Amd)), Bound),
                        Nvidia, Amd);
}

void forward(Function &Amd, FunctionCallee Nvidia, bool KeepsOwnIfFar) {
  Function *Own = nullptr;
  if (ValueToValueMapTy Copies;
      KeepsOwnIfFar && Amd.getReturnType()->isFloatTy() &&
      Nvidia.getCallee()->getName().starts_with("__nv_fast_")) {
    Own = CloneFunction(&Amd, Copies);
    Own->setLinkage(GlobalValue::InternalLinkage);
    Own->setComdat(nullptr);
  }
  GlobalValue::LinkageTypes Linkage = Amd.getLinkage();
  Amd.deleteBody();
  Amd.setLinkage(Linkage);
  IRBuilder<> B(BasicBlock::Create(Amd.getContext(), "", &Amd));
  auto Convert = [&](Value *X, Type *To) {
    return X->getType() == To
               ? X
               : B.CreateCast(CastInst::getCastOpcode(X, true, To, true), X,
                              To);
  };
  SmallVector<Value *> Arguments;
  for (auto [Given, Wanted] :
       zip(Amd.args(), Nvidia.getFunctionType()->params()))
    Arguments.push_back(Convert(&Given, Wanted));
  Value *Result = Convert(B.CreateCall(Nvidia, Arguments), Amd.getReturnType());
  if (Own)
    Result = nvidiasIfNear(
        B, Result,
        B.CreateCall(Own,
                     to_vector_of<Value *>(make_pointer_range(Amd.args()))));
  B.CreateRet(Result->getType()->isVoidTy() ? nullptr : Result);
}

/// Makes the functions of libdevice in \p Part fit to join \p Device.
void prepare(Module &Part, const Module &Device, const Target &Nvidia) {
  bool Flushes = any_of(Device, [](const Function &F) {
    return F.getDenormalMode(APFloat::IEEEsingle()).outputsAreZero();
  });
  Part.addModuleFlag(Module::Override, "nvvm-reflect-ftz", Flushes);
  interceptLibraryCalls(Part, Nvidia);
  for (Function &F : Part)
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallInst>(&I); Call && Call->isInlineAsm())
        Call->addFnAttr(Attribute::get(Part.getContext(), PtxAttribute));
  // Its tables are no variables of the program.
  for (GlobalVariable &Table : Part.globals())
    Table.setConstant(true);
  for (NamedMDNode &Node : make_early_inc_range(Part.named_metadata()))
    Part.eraseNamedMetadata(&Node);
  Part.setTargetTriple(Device.getTargetTriple());
  Part.setDataLayout(Device.getDataLayout());
}

} // namespace

bool usesVendorMaths(Module &Device, ArrayRef<std::string> LibraryFolders) {
  return any_of(Device,
                [](Function &F) {
                  return any_of(instructions(F), [](Instruction &I) {
                    return I.getOpcode() == Instruction::FMul &&
                           I.hasAllowContract();
                  });
                }) ||
         !findReplacements(Device, LibraryFolders).empty();
}

void keepInexactMathsWhole(Module &Device) {
  for (Function &F : Device)
    if (StringRef Name = F.getName();
        Name.consume_front("__nv_")
            ? Name.starts_with("fast_") || !forHeaderFunction(Name).empty()
            : !forOcmlFunction(Name).empty())
      F.addFnAttr(Attribute::NoInline);
}

Error useNvidiaMaths(Module &Device, ArrayRef<std::string> LibraryFolders,
                     StringRef LibdeviceFolder, const Target &Nvidia,
                     bool KeepsOwnIfFar) {
  std::vector<Replacement> Replacements =
      findReplacements(Device, LibraryFolders);
  if (Replacements.empty())
    return Error::success();
  std::string Path = joinPath(LibdeviceFolder, "libdevice.10.bc");
  SMDiagnostic Problem;
  std::unique_ptr<Module> Library =
      getLazyIRFileModule(Path, Problem, Device.getContext());
  if (!Library)
    return cannotTell("cannot read '" + Path + "': " + Problem.getMessage());

  auto Part = std::make_unique<Module>("libdevice", Device.getContext());
  Part->setTargetTriple(Library->getTargetTriple());
  Part->setDataLayout(Library->getDataLayout());
  for (const Replacement &R : Replacements)
    if (Function *Counterpart = Library->getFunction(R.Nvidia);
        Counterpart && canForward(R, Counterpart->getFunctionType())) {
      FunctionType *Signature = Counterpart->getFunctionType();
      Part->getOrInsertFunction(R.Nvidia, Signature);
      forward(*R.Amd, Device.getOrInsertFunction(R.Nvidia, Signature),
              KeepsOwnIfFar);
    }
  if (Linker::linkModules(*Part, std::move(Library), Linker::LinkOnlyNeeded))
    return cannotTell("cannot take NVIDIA's maths functions from " + Path);
  prepare(*Part, Device, Nvidia);
  if (Linker::linkModules(Device, std::move(Part), Linker::LinkOnlyNeeded))
    return cannotTell("cannot join NVIDIA's maths functions to HIP code");
  for (Function &F : Device)
    if (!F.isDeclaration() && isMathLibrary(F))
      F.setLinkage(GlobalValue::InternalLinkage);
  return Error::success();
}

} // namespace gpuport
