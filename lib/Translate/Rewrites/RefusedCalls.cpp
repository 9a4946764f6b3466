// Calls that compile as HIP, but that ROCm refuses for some values of an
// argument. Those values only tune NVIDIA's GPUs, so the port gets by without.
// A call stays as it is only if its argument names a value that ROCm takes.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/Rewrites/StandIns.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

/// The map's entry, if \p Argument is just one of CUDA's constants.
const ApiName *constantAt(const FilePort &F,
                          std::optional<TokenSpan> Argument) {
  const ApiName *Name = Argument && Argument->size() == 1
                            ? F.freeApiAt(Argument->First)
                            : nullptr;
  return Name && Name->Kind == NameKind::Constant ? Name : nullptr;
}

/// Nothing unless the function at \p Name is called with \p Count arguments,
/// all written out.
std::optional<TokenSpan> argumentOf(const FilePort &F, int Name, unsigned Index,
                                    unsigned Count) {
  std::optional<std::vector<TokenSpan>> Arguments = F.Code.arguments(Name);
  if (!Arguments || Arguments->size() != Count ||
      F.Code[Arguments->back().Last] == "__VA_ARGS__")
    return std::nullopt;
  return (*Arguments)[Index];
}

void reportUnseen(FilePort &F, int Name, StringRef What, StringRef Taken) {
  F.report(Name, checks::Differs, Severity::Warning,
           "the " + What +
               " that this is given cannot be seen here, and AMD's library "
               "refuses most",
           "pass " + Taken);
}

/// Makes \p Argument, which is a hint, the constant \p Default.
void forceDefault(FilePort &F, TokenSpan Argument, StringRef Default) {
  if (constantAt(F, Argument))
    F.replace(Argument, Default.str());
  else
    F.wrap(Argument, "((void)(", ("), " + Default + ")").str());
}

/// hipBLAS takes neither the variants of a compute type that trade precision
/// for speed, nor a data type in its place.
void portComputeType(FilePort &F, int Name, std::optional<TokenSpan> Argument) {
  static const Regex Precision(
      "^(CUBLAS_COMPUTE|CUDA_[RC])_(16F|32F|64F|32I)(_|$)");
  SmallVector<StringRef> Parts;
  if (!Argument)
    reportUnseen(F, Name, "compute type",
                 "HIPBLAS_COMPUTE_16F, _32F, _64F or _32I");
  else if (const ApiName *Given = constantAt(F, Argument);
           Given && Precision.match(Given->Cuda, &Parts))
    F.replace(*Argument, ("HIPBLAS_COMPUTE_" + Parts[2]).str());
  else
    F.wrap(*Argument, "gpuport::blas_compute_type(", ")");
}

void portBlasCall(FilePort &F, int Name, const ApiName &Api) {
  if (Api.Hip == "hipblasSetMathMode") {
    if (std::optional<TokenSpan> Mode = argumentOf(F, Name, 1, 2))
      return forceDefault(F, *Mode, "HIPBLAS_DEFAULT_MATH");
    return F.replace(Name, "gpuport::set_math_mode");
  }
  std::optional<ComputeTypePlace> Place = computeTypePlace(Api);
  if (!Place)
    return;
  portComputeType(F, Name, argumentOf(F, Name, Place->Index, Place->Count));
  if (std::optional<TokenSpan> Next =
          argumentOf(F, Name, Place->Index + 1, Place->Count);
      Next && Place->HasAlgorithm)
    forceDefault(F, *Next, "HIPBLAS_GEMM_DEFAULT");
}

void portLimit(FilePort &F, int Name, unsigned Index, StringRef StandIn) {
  const ApiName *Limit = constantAt(F, argumentOf(F, Name, Index, 2));
  if (!Limit || !is_contained({"hipLimitStackSize", "hipLimitMallocHeapSize"},
                              Limit->target()))
    F.replace(Name, StandIn.str());
}

/// ROCm has two of these only among a device's properties, and the others not
/// at all.
bool isRefusedAttribute(const ApiName &Name) {
  return Name.Hip == "hipDeviceAttributeTccDriver" ||
         Name.Hip == "hipDeviceAttributeSingleToDoublePrecisionPerfRatio" ||
         (Name.Cuda.starts_with("CU_DEVICE_ATTRIBUTE_") &&
          !Name.Support.empty());
}

void portAttribute(FilePort &F, int Index) {
  for (int Name = Index - 1; Name >= 0 && !F.Code[Name].is({";", "{", "}"});
       --Name)
    if (const ApiName *Function = F.freeApiAt(Name);
        Function && Function->Hip == "hipDeviceGetAttribute")
      if (std::optional<TokenSpan> Argument = argumentOf(F, Name, 1, 3);
          Argument && Argument->First <= Index && Index <= Argument->Last)
        return F.replace(Name, "gpuport::get_attribute");
  if (F.apiAt(Index)->Hip.empty())
    return F.unported(Index, "HIP has no such attribute",
                      "name it in the call of cuDeviceGetAttribute itself, "
                      "which the port then answers");
  F.report(Index, checks::Differs, Severity::Warning,
           "hipDeviceGetAttribute refuses this attribute",
           "read it from hipGetDeviceProperties");
}

} // namespace

void portRefusedCalls(FilePort &F) {
  for (int I : F.Code.indices()) {
    const ApiName *Name = F.freeApiAt(I);
    if (!Name)
      continue;
    if (Name->Hip == "hipDeviceSetLimit")
      portLimit(F, I, 0, "gpuport::set_limit");
    else if (Name->Hip == "hipDeviceGetLimit")
      portLimit(F, I, 1, "gpuport::get_limit");
    else if (isRefusedAttribute(*Name))
      portAttribute(F, I);
    else if (Name->Kind == NameKind::Function)
      portBlasCall(F, I, *Name);
  }
}

} // namespace gpuport
