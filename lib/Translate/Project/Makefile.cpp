// Variables keep their names, so that `make NVCC=...` and included files work
// as they did.

#include "Target/Target.h"
#include "Translate/Project/BuildLine.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gpuport {

/// Whether the statement that \p Line opens may hold a compiler's options.
static bool holdsOptions(const BuildLine &Line) {
  if (Line.matches("^[ \t@]*(echo|printf)|\\$\\(shell"))
    return false;
  return Line.matches(
             "^[ \t]*(export |override )?[A-Za-z0-9_.-]+[ \t]*[:+?]*=") ||
         Line.matches("nvcc|[({][A-Za-z_]*(CC|CXX|LD|LINK|COMPILER|FLAGS|[)}] "
                      "-[co] )|(g|clang|c)\\+\\+|gcc");
}

void portMakefile(std::vector<BuildLine> &Lines) {
  std::string ArchitectureFlag;
  bool Continues = false, HasOptions = false, NamesGpu = false;
  for (BuildLine &Line : Lines) {
    if (!Continues) {
      HasOptions = holdsOptions(Line);
      ArchitectureFlag = "--offload-arch=$(HIP_ARCH)";
    }
    Continues = StringRef(Line.Code).ends_with('\\');
    Line.replace("(^|[ \t=/@(\"])nvcc([ \t)\";]|$)", "\\1hipcc\\2");
    if (!HasOptions)
      continue;
    Line.portOptions(ArchitectureFlag);
    NamesGpu |= ArchitectureFlag.empty();
    // HIP's headers need it from any compiler but hipcc.
    if (!Line.matches("__HIP_PLATFORM"))
      Line.replace("-I ?[^ \t]*(CUDA|cuda)[^ \t/]*/include([ \t]|$)",
                   "-D__HIP_PLATFORM_AMD__ \\0");
  }
  if (NamesGpu) {
    std::string End =
        StringRef(Lines.front().Rest).ends_with("\r\n") ? "\r\n" : "\n";
    Lines.insert(Lines.begin(), {std::string("HIP_ARCH ?= ") +
                                     defaultTarget(Language::Hip).Architecture,
                                 End + End});
  }
}

} // namespace gpuport
