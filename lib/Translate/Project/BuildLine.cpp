#include "Translate/Project/BuildLine.h"

#include "Frontend/CompilerCommand.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr CudaLibrary Libraries[] = {
    {"cuda", "amdhip64", "hip", "hip::host"},
    {"cuda_driver", "amdhip64", "hip", "hip::host"},
    {"cudart", "amdhip64", "hip", "hip::host"},
    {"cudadevrt", "amdhip64", "hip", "hip::host"},
    {"cublas", "hipblas", "hipblas", "roc::hipblas"},
    {"cublasLt", "hipblaslt", "hipblaslt", "roc::hipblaslt"},
    {"cufft", "hipfft", "hipfft", "hip::hipfft"},
    {"curand", "hiprand", "hiprand", "hip::hiprand"},
    {"cusolver", "hipsolver", "hipsolver", "roc::hipsolver"},
    {"cusparse", "hipsparse", "hipsparse", "roc::hipsparse"},
    {"nvrtc", "hiprtc", "hiprtc", "hiprtc::hiprtc"},
    {"nccl", "rccl", "rccl", "roc::rccl"},
    {"nvToolsExt", "roctx64", "", "roctx64"},
    {"nvtx3", "roctx64", "", "roctx64"}};

/// The word that opens \p Text. It ends at a space, or at a bracket or quote
/// that it did not open.
StringRef firstWord(StringRef Text) {
  int Depth = 0;
  bool Quoted = false;
  for (auto [Index, C] : enumerate(Text)) {
    if ((C == '"' || C == '\'') &&
        (Quoted || Index == 0 || Text[Index - 1] == '=')) {
      Quoted = !Quoted;
    } else if (!Quoted) {
      Depth += StringRef("({").contains(C) - StringRef(")}").contains(C);
      if (Depth < 0 || (Depth == 0 && StringRef(" \t\"';>").contains(C)))
        return Text.take_front(Index);
    }
  }
  return Text;
}

/// What hipcc takes for \p Option. Nothing if it stays as it is.
std::optional<std::string> hipccSpelling(const CompilerOption &Option) {
  StringRef Name = Option.Name, Value = Option.Value;
  if (Option.IsNvccTuning)
    return Name == "-lineinfo" ? "-gline-tables-only" : "";
  if (Name == "-Xcompiler")
    return join(splitForwarded(Value), " ");
  if (Name == "-Xlinker" && Value.contains(','))
    return ("-Wl," + Value).str();
  if (const CudaLibrary *Library = Name == "-l" ? findLibrary(Value) : nullptr)
    return ("-l" + Library->Hip).str();
  const char *Spelling =
      StringSwitch<const char *>(
          (Name + (Value.empty() ? "" : "=") + Value).str())
          .Case("-G", "-g")
          .Case("-dc", "-fgpu-rdc -c")
          .Case("-dw", "-c")
          .Case("-rdc=true", "-fgpu-rdc")
          .Case("-x=cu", "-x hip")
          .Case("-use_fast_math", "-fgpu-approx-transcendentals")
          .Case("-ftz=true", "-fgpu-flush-denormals-to-zero")
          .Case("-fmad=false", "-ffp-contract=off")
          .Case("-default-stream=per-thread", "-fgpu-default-stream=per-thread")
          .Cases({"-rdc=false", "-ftz=false", "-fmad=true"}, "")
          .StartsWith("-default-stream=", "")
          .StartsWith("-t=", "")
          .Default(nullptr);
  return Spelling ? std::optional<std::string>(Spelling) : std::nullopt;
}

} // namespace

bool BuildLine::replace(StringRef Pattern, StringRef With) {
  if (!matches(Pattern))
    return false;
  Regex Finder(Pattern);
  std::string Result;
  StringRef Left = Code;
  for (SmallVector<StringRef> Groups;
       !Left.empty() && Finder.match(Left, &Groups);) {
    size_t End = Groups.front().end() - Left.begin();
    Result += Finder.sub(With, Left.take_front(End));
    Left = Left.drop_front(End);
  }
  Code = Result + Left.str();
  return true;
}

bool BuildLine::matches(StringRef Pattern) const {
  return !Code.empty() && Regex(Pattern).match(Code);
}

void BuildLine::portOptions(std::string &ArchitectureFlag) {
  for (size_t At = 0; (At = Code.find('-', At)) != std::string::npos;) {
    StringRef Text = StringRef(Code).drop_front(At);
    StringRef Word = firstWord(Text),
              Next = firstWord(Text.drop_front(Word.size()).ltrim(" \t"));
    bool StartsWord = At == 0 || StringRef(" \t\"=:(;").contains(Code[At - 1]);
    std::optional<CompilerOption> Option =
        StartsWord ? matchOption({Word.str(), Next.str()}) : std::nullopt;
    std::optional<std::string> Spelling;
    if (Option && is_contained({"-arch", "-code", "-gencode"}, Option->Name))
      Spelling = std::exchange(ArchitectureFlag, "");
    else if (Option)
      Spelling = hipccSpelling(*Option);
    if (!Spelling) {
      ++At;
      continue;
    }
    size_t Length = (Option->Words == 2 ? Next : Word).end() - Text.begin();
    if (Spelling->empty() && At > 0 && Code[At - 1] == ' ') {
      --At;
      ++Length;
    }
    Code.replace(At, Length, *Spelling);
    At += Spelling->size();
  }
}

void BuildLine::report(StringRef Pattern, Severity Level, StringRef Problem,
                       StringRef Help) {
  SmallVector<StringRef> Groups;
  if (Regex(Pattern).match(Code, &Groups))
    Findings.push_back({"build-file", Level, Where,
                        ("'" + Groups.front().trim() + "' " + Problem).str(),
                        Help.str()});
}

const CudaLibrary *findLibrary(StringRef Name) {
  Name.consume_back("_static");
  const auto *Found = find_if(Libraries, [&](const CudaLibrary &Library) {
    return Library.Cuda == Name;
  });
  return Found == std::end(Libraries) ? nullptr : Found;
}

} // namespace gpuport
