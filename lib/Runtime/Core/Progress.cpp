// A binary tree with a node for each stream, laid out as a heap is: after its
// highest, the bits of the stream's number plus one are the path to its node.

#include "Runtime/Core/Progress.h"

#include <algorithm>
#include <array>
#include <bit>

namespace gpuport::rt {

/// Only its witness ever changes once it is in a tree.
struct Progress::Node {
  uint64_t Reached = 0;
  std::array<Tree, 2> Children;
  /// An operation that all of this subtree precedes, if one is known.
  OperationId Witness;

  bool hasContentsOf(const Node &Other) const {
    return Reached == Other.Reached && Children == Other.Children;
  }

  void attest(OperationId Id) {
    Witness = Id;
    for (const Tree &Child : Children)
      if (Child && !Child->Witness.Sequence)
        Child->attest(Id);
  }
};

bool Progress::includes(OperationId Id) const {
  const Node *At = Root.get();
  uint32_t Path = Id.Stream + 1;
  for (uint32_t Bit = std::bit_floor(Path) / 2; At && Bit; Bit /= 2)
    At = At->Children[(Path & Bit) != 0].get();
  return Id.Sequence <= (At ? At->Reached : 0);
}

bool Progress::vouchesFor(const Node &Part) const {
  return Part.Witness.Sequence && includes(Part.Witness);
}

void Progress::add(OperationId Id) {
  Tree *At = &Root;
  uint32_t Path = Id.Stream + 1;
  for (uint32_t Bit = std::bit_floor(Path) / 2;; Bit /= 2) {
    *At = std::make_shared<Node>(*At ? Node{(*At)->Reached, (*At)->Children}
                                     : Node());
    if (!Bit)
      break;
    At = &(*At)->Children[(Path & Bit) != 0];
  }
  (*At)->Reached = Id.Sequence;
  Root->attest(Id);
}

bool Progress::covers(const Tree &Ours, const Tree &Theirs) const {
  if (!Theirs || Ours == Theirs || vouchesFor(*Theirs))
    return true;
  return Ours && Ours->Reached >= Theirs->Reached &&
         covers(Ours->Children[0], Theirs->Children[0]) &&
         covers(Ours->Children[1], Theirs->Children[1]);
}

Progress::Tree Progress::join(const Tree &Ours, const Tree &Theirs,
                              const Node *Known, const Progress &Other) const {
  if (!Theirs || Ours == Theirs || Theirs.get() == Known || vouchesFor(*Theirs))
    return Ours;
  if (!Ours || Other.vouchesFor(*Ours))
    return Theirs;
  Node Joined{std::max(Ours->Reached, Theirs->Reached)};
  for (unsigned Side : {0, 1})
    Joined.Children[Side] =
        join(Ours->Children[Side], Theirs->Children[Side],
             Known ? Known->Children[Side].get() : nullptr, Other);
  // Equal trees come to be shared, which makes the next merge immediate.
  if (Joined.hasContentsOf(*Theirs))
    return Theirs;
  return Joined.hasContentsOf(*Ours)
             ? Ours
             : std::make_shared<Node>(std::move(Joined));
}

} // namespace gpuport::rt
