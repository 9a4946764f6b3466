// Fuzzes the comparison of what two runs printed. The input is both texts, with
// a zero byte between them.

#include "Verify/Align.h"
#include "Verify/Text.h"

using namespace gpuport;
using namespace llvm;

static Vocabulary vocabulary(const char *Error, const char *Source) {
  return {
      .Phrases = {{Error, "no memory"}, {Source, Vocabulary::SourceName.str()}},
      .IsAddress = [](uint64_t Value) { return Value >> 40 == 0x7f; }};
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  auto [A, B] = StringRef(Data, Size).split('\0');
  static const Rules Allowed = cantFail(Rules::read({}, {}));
  TextComparer Texts(vocabulary("out of memory", "a.cu"),
                     vocabulary("hipErrorOutOfMemory", "a.cpp"), Allowed, {},
                     /*MayRound=*/Size % 2);
  auto Agree = [&](const Twine &X, const Twine &Y) {
    return !Texts.compare(Difference::Output, "output", X.str(), Y.str());
  };
  assert(Agree(A, B) == Agree(B, A));
  assert(Agree(A + "\nout of memory\n", A + "\nhipErrorOutOfMemory\n"));
  assert(!Agree(A + "\nsum 41\n", A + "\nsum 42\n"));
  assert(!Agree(A + "\n", A + "\n\n"));

  auto Pieces = [](StringRef Text) {
    std::vector<StringRef> Lines = splitLines(Text);
    return std::vector<std::string>(Lines.begin(), Lines.end());
  };
  std::vector<std::string> Left = Pieces(A), Right = Pieces(B);
  if (!Texts.compareUnordered(Difference::Output, "output", Left, Right))
    assert(Left.size() == Right.size());
  return 0;
}
