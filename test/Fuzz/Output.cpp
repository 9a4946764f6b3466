// Fuzzes the comparison of what two runs printed. The input is both texts, with
// a zero byte between them.

#include "Compare/Compare.h"

using namespace gpuport;
using namespace llvm;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  auto [A, B] = StringRef(Data, Size).split('\0');
  static const Rules Allowed = cantFail(Rules::read({}, {}));
  const Phrase Phrases[] = {{"out of memory", "no memory"},
                            {"hipErrorOutOfMemory", "no memory"}};
  auto Agree = [&](const Twine &X, const Twine &Y, bool InAnyOrder = false) {
    Observation Left = {.Run = {.Process = {.Output = X.str()}}},
                Right = {.Run = {.Process = {.Output = Y.str()}}};
    ComparedRun Original("one", Left), Port("the other", Right);
    Layouts Types(Declarations{.KernelsPrint = InAnyOrder});
    return compareRuns(Original, Port, {Allowed, Types, Phrases}).agrees();
  };
  assert(Agree(A, B) == Agree(B, A));
  assert(Agree(A + "\nout of memory\n", A + "\nhipErrorOutOfMemory\n"));
  assert(!Agree(A + "\nsum 41\n", A + "\nsum 42\n"));
  assert(!Agree(A + "\n", A + "\n\n"));
  assert(Agree(A + "\n" + B + "\n", B + "\n" + A + "\n", /*InAnyOrder=*/true));
  if (Agree(A + "\n", B + "\n", /*InAnyOrder=*/true))
    assert(A.count('\n') == B.count('\n'));
  return 0;
}
