// Gives random operations and waits to streams, and holds each Progress to a
// plain vector of numbers. Prints how many answers were yes and how many no.

#include "Runtime/Core/Progress.h"

#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

using namespace gpuport::rt;

namespace {

struct Both {
  Progress Tree;
  std::vector<uint64_t> Plain;

  void merge(const Both &Other, const Progress &Known = {}) {
    Tree.merge(Other.Tree, Known);
    std::ranges::transform(Plain, Other.Plain, Plain.begin(), std::ranges::max);
  }

  bool agrees() const {
    for (uint32_t Stream = 0; Stream < Plain.size(); ++Stream)
      if (!Tree.includes({Stream, Plain[Stream]}) ||
          Tree.includes({Stream, Plain[Stream] + 1}))
        return false;
    return true;
  }
};

} // namespace

int main() {
  unsigned Answers[2] = {};
  for (uint32_t Streams : {1, 2, 3, 7, 40, 200}) {
    std::mt19937 Random(Streams);
    // The last few are no streams' tails: they only wait, as the host does.
    std::vector<Both> Sets(Streams + 3, {{}, std::vector<uint64_t>(Streams)});
    Both All = Sets.front();
    for (unsigned Step = 0; Step < 20000; ++Step) {
      uint32_t Which = Random() % Sets.size();
      Both &Changed = Sets[Which];
      const Both &Other = Random() % 50 ? Sets[Random() % Sets.size()] : All;
      bool Includes = std::ranges::equal(Changed.Plain, Other.Plain,
                                         std::ranges::greater_equal());
      if (Changed.Tree.includes(Other.Tree) != Includes)
        return 1;
      ++Answers[Includes];
      Progress Before = Changed.Tree;
      if (Which < Streams && Random() % 2)
        Changed.Tree.add({Which, ++Changed.Plain[Which]});
      else
        Changed.merge(Other);
      All.merge(Changed, Before);
      if (!Changed.agrees() || !All.agrees())
        return 1;
    }
  }
  std::printf("%u yes, %u no\n", Answers[1], Answers[0]);
}
