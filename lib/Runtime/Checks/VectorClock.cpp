// The clock is a binary trie whose nodes never change, with each chain of only
// children left out.

#include "Runtime/Checks/VectorClock.h"

#include <algorithm>
#include <array>
#include <bit>

namespace gpuport::rt {

struct VectorClock::Node {
  /// The bits that all the keys below it have in common.
  uint64_t Prefix;
  /// The bits in which they may differ, which are the lowest.
  uint64_t Span;
};

namespace {

using Tree = std::shared_ptr<const VectorClock::Node>;

constexpr uint64_t LeafSpan = 7;

struct Leaf : VectorClock::Node {
  std::array<Time, LeafSpan + 1> Times;
};

struct Branch : VectorClock::Node {
  std::array<Tree, 2> Halves;

  bool halfOf(uint64_t Key) const { return (Key & Span) > Span / 2; }
};

Tree mergeTrees(const Tree &A, const Tree &B);

Tree mergeLeaves(const Tree &A, const Tree &B) {
  const auto &First = static_cast<const Leaf &>(*A);
  const auto &Second = static_cast<const Leaf &>(*B);
  Leaf Merged = First;
  std::ranges::transform(First.Times, Second.Times, Merged.Times.begin(),
                         std::ranges::max);
  if (Merged.Times == First.Times)
    return A;
  return Merged.Times == Second.Times ? B : std::make_shared<Leaf>(Merged);
}

/// \p B's keys lie within the span of the branch \p A.
Tree mergeIntoBranch(const Tree &A, const Tree &B) {
  const auto &Outer = static_cast<const Branch &>(*A);
  Branch Merged = Outer;
  if (B->Span == A->Span) {
    const auto &Peer = static_cast<const Branch &>(*B);
    for (unsigned Half : {0, 1})
      Merged.Halves[Half] = mergeTrees(Outer.Halves[Half], Peer.Halves[Half]);
    if (Merged.Halves == Peer.Halves && Merged.Halves != Outer.Halves)
      return B;
  } else {
    Tree &Half = Merged.Halves[Outer.halfOf(B->Prefix)];
    Half = mergeTrees(Half, B);
  }
  return Merged.Halves == Outer.Halves
             ? A
             : std::make_shared<Branch>(std::move(Merged));
}

Tree mergeTrees(const Tree &A, const Tree &B) {
  if (A == B)
    return A;
  // Of two equal trees the same one always survives, so they come to be shared.
  if (A->Span < B->Span || (A->Span == B->Span && B < A))
    return mergeTrees(B, A);
  uint64_t Apart = (A->Prefix ^ B->Prefix) & ~A->Span;
  if (!Apart)
    return A->Span == LeafSpan ? mergeLeaves(A, B) : mergeIntoBranch(A, B);
  uint64_t Span = ~uint64_t{0} >> std::countl_zero(Apart);
  return std::make_shared<Branch>(
      Branch{{A->Prefix & ~Span, Span},
             A->Prefix < B->Prefix ? std::array{A, B} : std::array{B, A}});
}

/// Null if all of \p Times are zero.
Tree treeOf(uint64_t First, std::span<const Time> Times) {
  if (Times.size() <= LeafSpan + 1) {
    Leaf Only = {{First, LeafSpan}, {}};
    std::ranges::copy(Times, Only.Times.begin());
    return std::ranges::max(Only.Times) ? std::make_shared<Leaf>(Only)
                                        : nullptr;
  }
  size_t Half = std::bit_ceil(Times.size()) / 2;
  Tree Low = treeOf(First, Times.first(Half));
  Tree High = treeOf(First + Half, Times.subspan(Half));
  if (!Low || !High)
    return Low ? Low : High;
  return mergeTrees(Low, High);
}

} // namespace

Time VectorClock::at(uint64_t Key) const {
  for (const Node *At = Root.get(); At && (Key & ~At->Span) == At->Prefix;) {
    if (At->Span == LeafSpan)
      return static_cast<const Leaf *>(At)->Times[Key & LeafSpan];
    const auto &Fork = static_cast<const Branch &>(*At);
    At = Fork.Halves[Fork.halfOf(Key)].get();
  }
  return 0;
}

void VectorClock::raise(uint64_t Key, Time When) {
  if (When <= at(Key))
    return;
  Leaf Single = {{Key & ~LeafSpan, LeafSpan}, {}};
  Single.Times[Key & LeafSpan] = When;
  mergeTree(std::make_shared<Leaf>(Single));
}

void VectorClock::raise(uint64_t First, std::span<const Time> Times) {
  if (Tree Added = treeOf(First, Times))
    mergeTree(Added);
}

void VectorClock::mergeTree(const Tree &Other) {
  Root = Root ? mergeTrees(Root, Other) : Other;
}

} // namespace gpuport::rt
