// What NVTX needs beyond the API map: its macros, and its namespace for C++.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {
namespace {

struct Macro {
  StringLiteral Name, Definition;
};

constexpr Macro Macros[] = {
    {"NVTX_VERSION", " 3"},
    {"NVTX3_FUNC_RANGE",
     "() gpuport::nvtx3::function_range<gpuport::nvtx3::domain::global> "
     "nvtx3_range(__func__, true)"},
    {"NVTX3_FUNC_RANGE_IF",
     "(C) gpuport::nvtx3::function_range<gpuport::nvtx3::domain::global> "
     "nvtx3_range(__func__, C)"},
    {"NVTX3_FUNC_RANGE_IN",
     "(D) gpuport::nvtx3::function_range<D> nvtx3_range(__func__, true)"},
    {"NVTX3_FUNC_RANGE_IF_IN",
     "(D, C) gpuport::nvtx3::function_range<D> nvtx3_range(__func__, C)"}};

} // namespace

void portNvtx(FilePort &F) {
  const Tokens &Code = F.Code;
  if (!Code.text().contains("nvtx") && !Code.text().contains("NVTX"))
    return;
  for (const Macro &Each : Macros)
    if (!Code.find(Each.Name).empty() && !F.Notes.UserNames.contains(Each.Name))
      F.Notes.OpeningLines.insert(
          ("#define " + Each.Name + Each.Definition).str());
  for (int I : Code.find("nvtx3")) {
    const DirectiveLine *Line = Code.directiveOf(I);
    if (Line && Line->Name == "include")
      F.report(I, checks::Differs, Severity::Note,
               "unlike NVTX 3, ROCTx is a library", "link with -lroctx64");
    else if (!F.isUsers(I) && Code[I + 1].is({"::", ";"}) &&
             (Code[I + 1] == "::" || Code[I - 1] == "namespace" ||
              Code[I - 3] == "namespace"))
      F.replace(I, "gpuport::nvtx3");
  }
}

} // namespace gpuport
