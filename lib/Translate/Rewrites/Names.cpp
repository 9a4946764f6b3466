// Gives each CUDA name its counterpart from the map, in code and in comments,
// and reports those that have none.

#include "Translate/ApiNotes.h"
#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

/// Some names port to code that compiles, yet not to the same behaviour.
struct Caveat {
  StringLiteral Names, Message, Help;
};

constexpr Caveat Caveats[] = {
    {"curand_init curandCreateGenerator curandCreateGeneratorHost",
     "hipRAND gives other random numbers than cuRAND does for the same seed",
     "compare statistics rather than values, or use a generator of your own"},
    {"cufftXtSetGPUs",
     "hipFFT's transforms on several GPUs are experimental, and may spread "
     "the data otherwise than cuFFT's",
     "move the data with hipfftXtMemcpy, and check any kernel that reads a "
     "descriptor's parts"},
    {"cuModuleLoad cuModuleLoadData cuModuleLoadDataEx",
     "HIP loads AMD code objects, not PTX, cubin or fatbin files",
     "port the module's source too, and build it with hipcc --genco"},
    {"nvrtcCompileProgram",
     "the source and options given to the run-time compiler are data, and are "
     "not ported",
     "port that source too, and replace --gpu-architecture with "
     "--offload-arch"},
    {"cudaRuntimeGetVersion cudaDriverGetVersion cuDriverGetVersion",
     "HIP numbers its versions differently",
     "read it as major * 10000000 + minor * 100000 + patch"},
    {"cublasGetMathMode cudaDeviceGetCacheConfig cudaThreadGetCacheConfig "
     "cuCtxGetCacheConfig",
     "on AMD's GPUs this gives the default, whatever the program has set",
     "the setting changes no result there; do not depend on reading it back"},
    {"cudaGraphInstantiateFlagUpload cudaGraphInstantiateFlagDeviceLaunch "
     "CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD "
     "CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH",
     "hipGraphInstantiateWithFlags refuses this flag",
     "leave it out, and upload or launch the graph from the host"},
    {"CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED",
     "ROCm does not compress memory, so the port reads 0 here",
     "let the program go on with plain memory"},
    {"CUBLASLT_ORDER_ROW",
     "hipBLASLt heeds this order when it transforms a matrix, but multiplies "
     "by columns",
     "describe each matrix as its transpose by columns, and swap A and B"},
    {"CUBLASLT_POINTER_MODE_DEVICE",
     "hipBLASLt's product may read alpha and beta on the host in this mode too",
     "pass them in host memory"},
};

void reportCaveat(FilePort &F, int Index) {
  for (const Caveat &Each : Caveats)
    if (is_contained(split(Each.Names, ' '), F.Code[Index].Text))
      F.report(Index, checks::Differs, Severity::Warning, Each.Message,
               Each.Help);
}

void reportRelease(FilePort &F, int Index, const ApiName &Name) {
  if (StringRef Since = apiNote(Name.Cuda).Since; !Since.empty())
    F.report(Index, checks::Differs, Severity::Warning,
             "'" + Name.Hip + "' needs ROCm " + Since + " or later",
             "do without it if the port must build with an earlier ROCm");
}

bool isVectorName(StringRef Name) {
  static const Regex Vector(
      "^(u?(char|short|int|long)+|float|double|half)[1-4]?$");
  return Vector.match(Name);
}

void rename(FilePort &F, int Index, const ApiName &Name) {
  StringRef Target = Name.target();
  if (Target == ApiName::Dropped)
    return F.remove(Index);
  // Where CUDA has a tag, HIP may have only a typedef.
  if (F.Code[Index - 1].is({"struct", "enum", "union"}) &&
      Name.Kind != NameKind::Macro && Target != "hipArray" &&
      !Target.starts_with("ihip") &&
      (Target != Name.Cuda || isVectorName(Target)) &&
      !F.Code[Index + 1].is({";", "{", ":"}))
    F.remove(Index - 1);
  F.replace(Index, Target.str());
}

bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

} // namespace

void portNames(FilePort &F) {
  for (int I : F.Code.indices()) {
    const ApiName *Name = F.apiAt(I);
    if (!Name)
      continue;
    bool IsLeft = F.isFree(I) && !Name->isPorted();
    ++(IsLeft ? F.Statistics.Unported : F.Statistics.Ported)[Name->Cuda.str()];
    if (IsLeft)
      F.unported(I, whyUnported(Name->Cuda), adviceFor(Name->Cuda));
    else if (F.isFree(I)) {
      rename(F, I, *Name);
      reportRelease(F, I, *Name);
    }
    reportCaveat(F, I);
  }
}

/// In HIP that does not compile, the CUDA calls of a port left half done.
void portLeftovers(FilePort &F) {
  if (!F.Notes.HasErrors)
    return;
  for (int I : F.Code.indices())
    if (const ApiName *Name = F.freeApiAt(I);
        Name && Name->Cuda.starts_with("cuda") && !Name->Hip.empty() &&
        Name->Support.empty())
      rename(F, I, *Name);
}

void portComments(FilePort &F) {
  for (const Token &Comment : F.Code.comments())
    for (StringRef Rest = Comment.Text; !Rest.empty();) {
      Rest = Rest.drop_until(isWordCharacter);
      StringRef Word = Rest.take_while(isWordCharacter);
      Rest = Rest.drop_front(Word.size());
      const ApiName *Name = findApiName(Word);
      // Plain words such as "curand" and the user's own names are prose.
      if (!Name || !Name->hasVendorPrefix() || Name->Hip.empty() ||
          Name->Hip == Word || Name->Hip == ApiName::Dropped ||
          Word.find_if([](char C) { return !isLower(C); }) == StringRef::npos ||
          F.Notes.UserNames.contains(Word))
        continue;
      unsigned Offset = Word.begin() - F.Code.text().begin();
      if (!F.Notes.Edits.replaces(Offset))
        F.Notes.Edits.replace(
            {Offset, static_cast<unsigned>(Offset + Word.size())},
            Name->Hip.str(), F.Rewrite);
    }
}

bool isEverydayName(StringRef CudaName) {
  static const Regex Everyday(
      "^(cuda(Malloc|Free|Mem(cpy|set|GetInfo)|Host|Event|Error|Success|"
      "Get(Last|Error|Device)|Peek|SetDevice|Device(Synchronize|Reset|Prop)|"
      "Stream(_t|Create|Destroy|Sync|Wait|Non)).*|"
      "__(global|device|host|shared|constant|forceinline|managed)__|"
      "__syncthreads|(thread|block)Idx|(block|grid)Dim|dim3|atomic[A-Za-z]*|"
      "[a-z][a-z0-9]*|cuda_runtime.h|cuda.h|device_launch_parameters.h)$");
  return Everyday.match(CudaName) && !isVectorName(CudaName);
}

} // namespace gpuport
