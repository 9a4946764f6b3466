// Atomic updates that are held back, so that they can be made in the order of
// the fibers whatever the number of workers.

#ifndef GPUPORT_RUNTIME_WARP_ATOMICLOG_H
#define GPUPORT_RUNTIME_WARP_ATOMICLOG_H

#include "Runtime/WarpAbi.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <map>
#include <mutex>
#include <vector>

namespace gpuport::rt::warp {

template <class Word>
[[gnu::always_inline]] inline Word combine(abi::AtomicOperation Operation,
                                           Word Old, Word X, Word Expected) {
  using enum abi::AtomicOperation;
  using Signed = std::make_signed_t<Word>;
  using Real = std::conditional_t<sizeof(Word) == 4, float, double>;
  if (Operation == Add)
    return Old + X;
  switch (Operation) {
  case Subtract:
    return Old - X;
  case And:
    return Old & X;
  case Or:
    return Old | X;
  case Xor:
    return Old ^ X;
  case SignedMin:
    return std::min<Signed>(Old, X);
  case SignedMax:
    return std::max<Signed>(Old, X);
  case UnsignedMin:
    return std::min(Old, X);
  case UnsignedMax:
    return std::max(Old, X);
  case FloatAdd:
    return std::bit_cast<Word>(std::bit_cast<Real>(Old) +
                               std::bit_cast<Real>(X));
  case Swap:
    return Old == Expected ? X : Old;
  case Increment:
    return Old >= X ? 0 : Old + 1;
  case Decrement:
    return Old == 0 || Old > X ? X : Old - 1;
  default:
    return X;
  }
}

struct Update {
  uint64_t Address, Value, Expected;
  abi::AtomicOperation Operation;
  bool IsWide, IsShared;
  uint8_t Lane;

  /// Returns the old value.
  [[gnu::always_inline]] uint64_t make() const {
    return IsWide ? makeAs<uint64_t>() : makeAs<uint32_t>();
  }

private:
  template <class Word> [[gnu::always_inline]] Word makeAs() const {
    Word Old;
    __builtin_memcpy(&Old, reinterpret_cast<void *>(Address), sizeof Old);
    Word New = combine<Word>(Operation, Old, Value, Expected);
    __builtin_memcpy(reinterpret_cast<void *>(Address), &New, sizeof New);
    return Old;
  }
};

/// Takes the updates of global memory from each run of consecutive blocks.
class OrderedAtomics {
public:
  explicit OrderedAtomics(bool Commute) : Commute(Commute) {}

  /// Makes and clears the \p Updates of the run that starts at block \p First,
  /// if its turn has come.
  void offer(uint64_t First, std::vector<Update> &Updates);

  /// The run has ended. Its last \p Updates are made now, or when their turn
  /// comes.
  void finish(uint64_t First, uint64_t End, std::vector<Update> &Updates);

  /// Whether so many wait that the launch had better run on fibers.
  bool isFull(size_t Own) const { return Waiting + Own > MostWaiting; }

private:
  static constexpr size_t MostWaiting = size_t{1} << 24;

  struct Run {
    uint64_t End;
    std::vector<Update> Updates;
  };

  const bool Commute;
  std::mutex Lock;
  /// The blocks before it have made all their updates.
  std::atomic<uint64_t> Next = 0;
  std::map<uint64_t, Run> Finished;
  std::atomic<size_t> Waiting = 0;
};

} // namespace gpuport::rt::warp

#endif
