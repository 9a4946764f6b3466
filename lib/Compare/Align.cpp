#include "Compare/Align.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

using namespace llvm;

namespace gpuport {

std::vector<Stretch> align(ArrayRef<StringRef> Left, ArrayRef<StringRef> Right,
                           SameItem Same) {
  auto Numbered = [](ArrayRef<StringRef> Items) {
    std::vector<std::pair<size_t, StringRef>> Result;
    for (auto [Index, Item] : enumerate(Items))
      Result.emplace_back(Index, Item);
    return Result;
  };
  std::vector<std::pair<size_t, size_t>> Common = {{Left.size(), Right.size()}};
  longestCommonSequence<size_t, StringRef,
                        ArrayRef<std::pair<size_t, StringRef>>>(
      Numbered(Left), Numbered(Right), Same,
      [&](size_t L, size_t R) { Common.emplace_back(L, R); });
  sort(Common);
  std::vector<Stretch> Stretches;
  Stretches.reserve(Common.size());
  size_t NextLeft = 0, NextRight = 0;
  for (auto [L, R] : Common)
    Stretches.push_back({std::exchange(NextLeft, L + 1), L,
                         std::exchange(NextRight, R + 1), R});
  return Stretches;
}

std::vector<StringRef> splitLines(StringRef Text) {
  std::vector<StringRef> Lines;
  while (!Text.empty()) {
    size_t Size = std::min(Text.find('\n'), Text.size() - 1) + 1;
    Lines.push_back(Text.take_front(Size));
    Text = Text.drop_front(Size);
  }
  return Lines;
}

} // namespace gpuport
