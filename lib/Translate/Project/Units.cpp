#include "Translate/Project/Units.h"

#include "Support/Files.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {

static bool mentionsCuda(const std::string &Text) {
  static const Regex Name("^(cuda|CUDA|cu[A-Z]|cub$|cublas|cufft|curand|"
                          "cusolver|cusparse|nccl|nvrtc|nvtx|thrust)");
  return any_of(lexRaw(Text), [](const RawToken &Token) {
    return Token.Text == "__global__" || Token.Text == "__device__" ||
           Token.Text == "__CUDACC__" ||
           (StringRef("cCnt").contains(Token.Text.front()) &&
            Name.match(Token.Text));
  });
}

std::vector<Unit> chooseUnits(const ProjectModel &Model,
                              const CompileOptions &Common) {
  StringMap<bool> Mentions;
  auto IncludesCuda = [&](const Unit &Host) {
    return any_of(withUserHeaders(Host.File.Path, Host.Options.Flags),
                  [&](StringRef Path) {
                    auto [Known, IsNew] = Mentions.try_emplace(Path);
                    if (IsNew)
                      Known->second = mentionsCuda(
                          expectedToOptional(readFile(Path)).value_or(""));
                    return Known->second;
                  });
  };
  // What the user names on its own is parsed, whatever it looks like.
  bool IsAlone = !Model.Files.HasFolder && Model.Files.Code.size() == 1;
  std::vector<Unit> Units;
  for (const SourceFile &File : Model.Files.Code) {
    std::vector<const Compilation *> Ways = Model.compilationsOf(File.Path);
    if (Model.isLeftAlone(File.Path) ||
        (!IsAlone && Ways.empty() &&
         (File.Lang == Language::Hip || Model.isIncluded(File.Path))))
      continue;
    if (Ways.empty())
      Ways = {nullptr};
    for (const Compilation *Way : Ways) {
      Unit Next{Model.asBuilt(File, Way), Common};
      Next.Options.Flags = std::exchange(Next.File.Flags, {});
      append_range(Next.Options.Flags, Common.Flags);
      Next.BecomesHip =
          Way && Way->By == Compiler::Nvcc && Way->Kind == SourceKind::HostCxx;
      if (Next.BecomesHip)
        Next.File.Kind = SourceKind::Cxx;
      bool IsHeader = roleOf(File.Path) == FileRole::Header && !Way;
      bool IsSilent = !IsAlone && (IsHeader || Next.File.isHostOnly()) &&
                      !mentionsCuda(File.Text);
      if (IsSilent && (!Way || !IncludesCuda(Next)))
        continue;
      Next.IsOnTrial = !IsAlone && (IsHeader || IsSilent);
      Units.push_back(std::move(Next));
    }
  }
  return Units;
}

} // namespace gpuport
