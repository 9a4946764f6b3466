// CUB becomes hipCUB, whose warp-wide classes and functions span the wavefront
// unless they are told to span 32 lanes.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

using namespace llvm;

namespace gpuport {
namespace {

struct WarpClass {
  StringLiteral Name;
  /// How many template arguments come before the width.
  size_t Before;
};

constexpr WarpClass WarpClasses[] = {{"WarpReduce", 1},    {"WarpScan", 1},
                                     {"WarpExchange", 2},  {"WarpLoad", 3},
                                     {"WarpMergeSort", 2}, {"WarpStore", 3}};

/// The word at \p Index with its qualifiers.
TokenSpan qualified(const Tokens &Code, int Index) {
  int First = Index;
  while (Code[First - 1] == "::" && Code[First - 2].isWord() &&
         !Code[First - 2].is({"typedef", "typename", "using", "return"}) &&
         !Code.isDeclared(First - 2))
    First -= 2;
  return {First, Index};
}

bool isCubs(const FilePort &F, int Index) {
  return !F.isUsers(Index) ||
         (F.Code[Index - 1] == "::" && F.Code[Index - 2] == "cub");
}

void callStandIn(FilePort &F, int Index) {
  TokenSpan Name = qualified(F.Code, Index);
  F.take(Name);
  F.replace(Name, ("gpuport::" + F.Code[Index].Text).str());
}

void fixWidth(FilePort &F, int Name, size_t Before) {
  const Tokens &Code = F.Code;
  std::optional<int> Close = Code.closingAngle(Name + 1);
  TokenSpan Arguments{Name + 2, Close.value_or(0) - 1};
  size_t Given = Code.split(Arguments).size();
  bool IsCounted = Close && none_of(Arguments.indices(), [&](int I) {
                     return Code[I].is({"...", "__VA_ARGS__"});
                   });
  // The name alone is also that of a constructor, or of a type made from it.
  if ((IsCounted && Given > Before) ||
      (!Close && (Code[Name - 1] != "::" || Code[Name - 3] == "using")))
    return;
  if (F.Options.Warp == WarpMode::Native)
    return F.report(Name, checks::WarpSize, Severity::Warning,
                    "this now spans the wavefront, of 32 or 64 lanes",
                    "size and index its temporary storage by warpSize");
  if (!IsCounted || Given < Before)
    return callStandIn(F, Name);
  // In WarpReduce<Pair<int>>, the width goes inside the last token.
  int Depth = 0;
  for (int I = Name + 1; I < *Close; I = Code.closing(I).value_or(I) + 1)
    Depth +=
        (Code[I] == "<") - int(Code[I].is({">", ">>"}) * Code[I].Text.size());
  F.Notes.Edits.wrap({Code[Name].Offset, Code[*Close].Offset + Depth - 1}, "",
                     ", 32", F.Rewrite);
}

void reportPastedClasses(FilePort &F, int Operand) {
  auto Pasted = F.Notes.Pastes.find(F.Code[Operand].Offset);
  if (Pasted == F.Notes.Pastes.end())
    return;
  for (const WarpClass &Class : WarpClasses)
    if (Pasted->second.contains(Class.Name) &&
        !F.Notes.UserNames.contains(Class.Name))
      F.unported(
          Operand,
          "'" + Class.Name +
              "', pasted here, would span the wavefront, of 32 or 64 lanes",
          "spell the name out, and it is given a width of 32");
}

void portStriping(FilePort &F, int Index) {
  if (F.Options.Warp == WarpMode::Native)
    F.report(Index, checks::WarpSize, Severity::Warning,
             "this now stripes over the wavefront, of 32 or 64 lanes",
             "index the items by warpSize");
  else if (F.Code[Index].Text.contains("Direct"))
    callStandIn(F, Index);
  else
    F.unported(
        Index, "hipCUB stripes over the wavefront, of 32 or 64 lanes",
        "exchange the items with cub::WarpExchange, which takes a width");
}

/// Whether the block-wide class at \p Index may be told to transpose by warps.
bool mayTransposeByWarps(const FilePort &F, int Index) {
  if (!F.Code[Index].is({"BlockLoad", "BlockStore"}) ||
      F.Code[Index + 1] != "<")
    return false;
  std::string Way = F.Code[Index] == "BlockLoad" ? "BLOCK_LOAD_WARP_TRANSPOSE"
                                                 : "BLOCK_STORE_WARP_TRANSPOSE";
  return F.Program.Words.contains(Way) ||
         F.Program.Words.contains(Way + "_TIMESLICED");
}

} // namespace

void portCub(FilePort &F) {
  if (!F.Program.Words.contains("cub") || F.Notes.UserNames.contains("cub"))
    return;
  bool KeepsWarps = F.Options.Warp != WarpMode::Native;
  for (int I : F.Code.indices()) {
    const Token &Word = F.Code[I];
    if (KeepsWarps)
      reportPastedClasses(F, I);
    if (Word == "cub" && namesNamespace(F, I))
      F.replace(I, "hipcub");
    if (!Word.isWord() || !isCubs(F, I))
      continue;
    if (const auto *Class =
            std::ranges::find(WarpClasses, Word.Text, &WarpClass::Name);
        Class != std::end(WarpClasses))
      fixWidth(F, I, Class->Before);
    else if (Word.is({"LoadDirectWarpStriped", "StoreDirectWarpStriped",
                      "BlockedToWarpStriped", "WarpStripedToBlocked"}))
      portStriping(F, I);
    else if (mayTransposeByWarps(F, I))
      callStandIn(F, I);
    else if (Word.is({"CubDebug", "CubDebugExit"}))
      F.replace(I, "HipcubDebug");
    else if (Word == "CUB_PTX_WARP_THREADS" && KeepsWarps)
      F.replace(I, "32");
    else if (Word == "CUB_PTX_LOG_WARP_THREADS" && KeepsWarps)
      F.replace(I, "5");
    else if (Word.is({"LaneId", "WarpId", "LaneMaskLt", "LaneMaskLe",
                      "LaneMaskGt", "LaneMaskGe", "WarpMask"}) &&
             F.Code[I - 1] == "::" && KeepsWarps)
      F.unported(I, "hipCUB counts lanes in the wavefront, of 32 or 64",
                 "compute this from threadIdx, modulo 32");
  }
}

} // namespace gpuport
