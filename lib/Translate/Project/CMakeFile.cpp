// The port uses CMake's own support for the HIP language, from version 3.21.

#include "Target/Target.h"
#include "Translate/Project/BuildLine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

void portLanguage(BuildLine &Line) {
  std::string Gpu = defaultTarget(Language::Hip).Architecture;
  Line.replace("CUDA_ARCHITECTURES([ "
               "\t]+\"?([0-9;][0-9a-z;-]*|native|all|all-major)\"?)+",
               "HIP_ARCHITECTURES " + Gpu);
  Line.replace("CMAKE_CUDA_(ARCHITECTURES|COMPILER|EXTENSIONS|FLAGS|STANDARD)",
               "CMAKE_HIP_\\1");
  Line.replace("(^|[ \t(])CUDA_(ARCHITECTURES|EXTENSIONS|STANDARD)",
               "\\1HIP_\\2");
  Line.replace("cuda_std_", "hip_std_");
  Line.replace("(LANGUAGE:|LANGUAGE |[Ll]anguage *\\( *)CUDA", "\\1HIP");
}

/// The older FindCUDA module has commands of its own.
void portPackage(BuildLine &Line, StringRef LineEnd) {
  Line.replace(
      "^([ \t]*)(find_package|FIND_PACKAGE) *\\( *CUDA( [^)]*)?\\)",
      ("\\1enable_language(HIP)" + LineEnd + "\\1find_package(hip REQUIRED)")
          .str());
  Line.replace("\\( *CUDAToolkit( +[0-9.]+)?", "(hip");
  Line.replace("(cuda_add|CUDA_ADD)_(executable|library|EXECUTABLE|LIBRARY)",
               "add_\\2");
  Line.replace("CUDA(Toolkit)?_(INCLUDE_DIRS|FOUND)", "hip_\\2");
  Line.replace("\\$\\{CUDA_LIBRARIES}", "hip::host");
}

/// Returns the packages that the line's new targets come from.
std::vector<StringRef> portTargets(BuildLine &Line) {
  std::vector<StringRef> Packages;
  const std::string Original = Line.Code;
  SmallVector<StringRef> Groups;
  for (StringRef Left = Original;
       Regex("CUDA::([A-Za-z0-9_]+)").match(Left, &Groups);
       Left = StringRef(Groups[0].end())) {
    if (const CudaLibrary *Library = findLibrary(Groups[1])) {
      Line.replace((Groups[0] + "([^A-Za-z0-9_]|$)").str(),
                   (Library->Target + "\\1").str());
      if (!Library->Package.empty())
        Packages.push_back(Library->Package);
    }
  }
  return Packages;
}

void reportLeftovers(BuildLine &Line, StringRef Extension) {
  Line.report("CUDA_SEPARABLE_COMPILATION", Severity::Warning,
              "does nothing for HIP",
              "if device code calls into another file, compile and link with "
              "-fgpu-rdc");
  Line.report("CUDA_NVCC_FLAGS|CUDA_TOOLKIT_[A-Z_]+|CUDA_[A-Za-z]+_LIBRAR(Y|"
              "IES)|CUDAToolkit_[A-Za-z_]+",
              Severity::Error, "does nothing for HIP",
              "use CMAKE_HIP_FLAGS, and the targets of ROCm's packages");
  if (Extension != ".hip")
    Line.report(
        "[^ \t(\"]*\\.cu([ \t]|$)|[^ \t(\"]*\\.cu[)\"]", Severity::Error,
        "is not HIP to CMake by its extension",
        "give it the property LANGUAGE HIP, or port with --extension=hip");
}

} // namespace

void portCMakeFile(std::vector<BuildLine> &Lines, StringRef Extension) {
  StringSet<> Found;
  BuildLine *Opening = nullptr;
  std::string ArchitectureFlag;
  for (BuildLine &Line : Lines) {
    if (!Opening || Line.matches("^[ \t]*[A-Za-z_0-9]+[ \t]*\\(")) {
      Opening = &Line;
      ArchitectureFlag = "--offload-arch=" +
                         std::string(defaultTarget(Language::Hip).Architecture);
    }
    StringRef LineEnd = StringRef(Line.Rest).ends_with("\r\n") ? "\r\n" : "\n";
    portLanguage(Line);
    portPackage(Line, LineEnd);
    if (Line.matches("find_package *\\( *hip[ )]"))
      Found.insert("hip");
    if (Opening->matches("^[ \t]*(project|PROJECT)"))
      Line.replace("(^|[ \t])CUDA([ \t)]|$)", "\\1HIP\\2");
    if (Opening->matches("FLAGS|_options|_link_libraries"))
      Line.portOptions(ArchitectureFlag);
    for (StringRef Package : portTargets(Line))
      if (Found.insert(Package).second) {
        std::string Indent = StringRef(Opening->Code).take_while(isSpace).str();
        Opening->Code.insert(
            0, (Indent + "find_package(" + Package + " REQUIRED)" + LineEnd)
                   .str());
      }
    reportLeftovers(Line, Extension);
  }
}

} // namespace gpuport
