// HIP's cooperative groups serve for whole blocks and grids. A program that
// uses more gets the namespace from the support code, where a warp is 32 lanes
// and the collectives exist.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"
#include "Translate/SupportCode.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr StringLiteral BeyondHip[] = {
    "tiled_partition",      "thread_block_tile", "coalesced_threads",
    "coalesced_group",      "this_thread",       "num_threads",
    "block_rank",           "num_blocks",        "dim_threads",
    "dim_blocks",           "block_index",       "group_dim",
    "memcpy_async",         "synchronize",       "invoke_one",
    "invoke_one_broadcast", "barrier_arrive",    "block_tile_memory"};

constexpr StringLiteral WithoutPort[] = {"this_cluster", "cluster_group"};

/// Names as common as these mean the library's only where its header is.
StringRef pieceFor(StringRef Header) {
  if (!Header.consume_front("cooperative_groups/"))
    return "";
  return Header == "memcpy_async.h" ? "groups::group_copies"
                                    : "groups::group_collectives";
}

/// Whether the file may make a tile of more than 32 threads.
bool mayHaveWideTile(const Tokens &Code) {
  return any_of(Code.indices(), [&](int I) {
    unsigned Size = 0;
    return Code[I].is({"tiled_partition", "thread_block_tile"}) &&
           Code[I + 1] == "<" &&
           (Code[I + 2].Text.getAsInteger(0, Size) || Size > 32 ||
            !Code[I + 3].is({">", ">>", ","}));
  });
}

} // namespace

void portCooperativeGroups(FilePort &F) {
  if (!F.Program.Words.contains("cooperative_groups"))
    return;
  const Tokens &Code = F.Code;
  for (StringRef Name : WithoutPort)
    for (int I : Code.find(Name))
      F.unported(I, "'" + Name + "' has no counterpart in HIP",
                 adviceFor(Name));
  if (none_of(BeyondHip,
              [&](StringRef Name) { return F.Program.Words.contains(Name); }))
    return;

  for (const DirectiveLine &Line : Code.directives())
    if (std::optional<IncludedName> Header = Code.includedName(Line))
      if (StringRef Piece = pieceFor(Header->Name); !Piece.empty())
        F.Support.insert(Piece.str());
  if (mayHaveWideTile(Code))
    F.Support.insert("groups::wide_tile");
  for (int I : Code.indices())
    if (std::string Name = ("groups::" + Code[I].Text).str();
        Code[I].isWord() && findSupportPiece(Name))
      F.Support.insert(Name);
  for (int I : Code.find("cooperative_groups")) {
    const DirectiveLine *Line = Code.directiveOf(I);
    if ((Line && Line->Name == "include") || F.isUsers(I))
      continue;
    F.replace(I, "gpuport::groups");
    if (F.Options.Warp == WarpMode::Native)
      F.report(I, checks::WarpSize, Severity::Warning,
               "these groups still divide warps of 32 lanes",
               "use HIP's cooperative_groups for tiles of 64");
  }
}

} // namespace gpuport
