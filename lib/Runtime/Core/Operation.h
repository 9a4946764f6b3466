// Work that the host gave to a stream, and what is known to precede it.
//
// Operations run at once, in the order they are issued, which is one of the
// orders that a GPU may choose. Which orders it might choose instead is kept as
// vector clocks, so that a program relying on luck can be told so.

#ifndef GPUPORT_RUNTIME_CORE_OPERATION_H
#define GPUPORT_RUNTIME_CORE_OPERATION_H

#include "Runtime/Abi.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace gpuport::rt {

/// The Sequence-th operation of a stream, from 1. Streams are numbered densely.
struct OperationId {
  uint32_t Stream = 0;
  uint64_t Sequence = 0;
};

/// A set of finished operations: for each stream, how far it has come.
class Progress {
public:
  bool includes(OperationId Id) const {
    return Id.Stream < Reached.size() && Id.Sequence <= Reached[Id.Stream];
  }
  bool includes(const Progress &Other) const {
    for (uint32_t Stream = 0; Stream < Other.Reached.size(); ++Stream)
      if (Other.Reached[Stream] && !includes({Stream, Other.Reached[Stream]}))
        return false;
    return true;
  }
  void add(OperationId Id) {
    if (Id.Stream >= Reached.size())
      Reached.resize(Id.Stream + 1);
    Reached[Id.Stream] = std::max(Reached[Id.Stream], Id.Sequence);
  }
  void merge(const Progress &Other) {
    for (uint32_t Stream = 0; Stream < Other.Reached.size(); ++Stream)
      add({Stream, Other.Reached[Stream]});
  }

private:
  std::vector<uint64_t> Reached;
};

struct Operation {
  enum KindType { Kernel, Copy, Fill, HostFunction, Library };

  KindType Kind = Copy;
  OperationId Id;
  /// A kernel's or library routine's name, or "copy". It is never freed.
  const char *Name = "";
  const abi::Site *Where = nullptr;
  /// All that is certain to finish before it starts.
  Progress After;
  /// On the modelled clock, in nanoseconds.
  uint64_t Start = 0, End = 0;
};

/// The operations that host code has waited for.
const Progress &hostProgress();

/// Records that the host has waited for \p Finished.
void hostWaitedFor(const Progress &Finished);

/// While it lives, this thread's host code is a stream's callback, and so also
/// comes after \p Op's predecessors.
class CallbackScope {
public:
  explicit CallbackScope(const Operation &Op);
  CallbackScope(const CallbackScope &) = delete;
  ~CallbackScope();

private:
  Progress Outside;
};

// Operations other than kernels touch memory through these, so that observers
// see it. Either side may be the host's own memory.

void copyBytes(const Operation &Op, void *To, const void *From, size_t Bytes);
void fillBytes(const Operation &Op, void *To, int Value, size_t Bytes);
/// For a library routine that does the reading or writing itself.
void noteRead(const Operation &Op, const void *From, size_t Bytes);
void noteWrite(const Operation &Op, void *To, size_t Bytes,
               abi::ValueKind Kind);

} // namespace gpuport::rt

#endif
