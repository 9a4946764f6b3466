// A set of finished operations: for each stream, how far it has come.
//
// A set that holds an operation also holds all that precedes it. Copies share
// their memory, and comparing or merging skips whatever one operation vouches
// for, so an operation costs about the same among 5 live streams or 5,000.

#ifndef GPUPORT_RUNTIME_CORE_PROGRESS_H
#define GPUPORT_RUNTIME_CORE_PROGRESS_H

#include <cstdint>
#include <memory>

namespace gpuport::rt {

/// The Sequence-th operation of a stream, from 1. Streams are numbered densely.
struct OperationId {
  uint32_t Stream = 0;
  uint64_t Sequence = 0;
};

class Progress {
public:
  bool includes(OperationId Id) const;
  bool includes(const Progress &Other) const {
    return covers(Root, Other.Root);
  }

  /// The set must be exactly what precedes \p Id, its stream's earlier
  /// operations included.
  void add(OperationId Id);
  /// It is faster if \p Other grew from \p Known, which this set includes.
  void merge(const Progress &Other, const Progress &Known = {}) {
    Root = join(Root, Other.Root, Known.Root.get(), Other);
  }

private:
  struct Node;
  using Tree = std::shared_ptr<Node>;

  bool covers(const Tree &Ours, const Tree &Theirs) const;
  Tree join(const Tree &Ours, const Tree &Theirs, const Node *Known,
            const Progress &Other) const;
  bool vouchesFor(const Node &Part) const;

  Tree Root;
};

} // namespace gpuport::rt

#endif
