#include "Translate/VendoredHeaders.h"

#include "Project/IncludeGraph.h"
#include "Support/Files.h"
#include "Translate/Rewrites/Rewrites.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport {

bool fitVendoredHeaders(NotesByFile &Unit, ArrayRef<std::string> Flags) {
  SearchPath Folders, Vendored;
  addIncludeFolders(Flags, Folders);
  Vendored.Angled = Folders.System;
  std::vector<std::string> Search;
  Search.reserve(Folders.System.size());
  for (const std::string &Folder : Folders.System)
    Search.push_back("-I" + Folder);
  bool NamesCuda = false;
  for (FileNotes &File : make_second_range(Unit)) {
    if (Search.empty())
      break;
    Tokens Code(File.Text);
    for (const DirectiveLine &Line : Code.directives()) {
      std::optional<IncludedName> Header = Code.includedName(Line);
      std::string Path =
          Header && !portedHeader(Header->Name) &&
                  !File.UserIncludes.contains(Code[Line.Span.First].Offset)
              ? Vendored.findUserHeader({Header->Name, /*IsAngled=*/true},
                                        File.Path)
              : "";
      if (Path.empty())
        continue;
      std::string Text;
      for (const std::string &Part : withUserHeaders(Path, Search))
        Text += expectedToOptional(readFile(Part)).value_or("");
      StringRef All = Text;
      NamesCuda |= All.contains_insensitive("cuda");
      if (All.contains("__HIP"))
        continue;
      if (All.contains("__CUDA_ARCH__"))
        File.Findings.push_back({checks::Differs, Severity::Warning,
                                 File.locate(Header->Offset),
                                 ("'" + Header->Name +
                                  "' is left alone, and tests __CUDA_ARCH__, "
                                  "so kernels get its code for the host")
                                     .str(),
                                 "use a version of it that knows HIP, or port "
                                 "it by naming its folder with -I"});
      if (All.contains("__CUDACC__"))
        File.Edits.wrap(
            {Code[Line.Span.First].Offset, Code[Line.Span.Last].end()},
            join_items(Code.newline(),
                       "#ifdef __HIPCC__ // This header knows a GPU compiler "
                       "by nvcc's macro.",
                       "#define __CUDACC__", "#endif", ""),
            join_items(Code.newline(), "", "#ifdef __HIPCC__",
                       "#undef __CUDACC__", "#endif"),
            "vendored-headers");
    }
  }
  return NamesCuda;
}

} // namespace gpuport
