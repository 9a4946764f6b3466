// Fuzzes the record of a run, which a student's program can forge: the input is
// read, and compared with itself and with the last good record. Each also
// stands in for the other's repeated runs.

#include "Compare/Compare.h"
#include "Verify/FirstLaunch.h"

using namespace gpuport;
using namespace llvm;

using SharedRun = std::shared_ptr<const Observation>;

static bool agree(const SharedRun &A, const SharedRun &B) {
  static const Rules Allowed = cantFail(Rules::read({}, {}));
  Layouts Types;
  firstUnequalLaunches(*A->Record, *B->Record);
  firstDifferingLaunch({*A->Record, *B->Record, Allowed.Floats, Types},
                       Allowed);
  ComparedRun Original("one", *A, [&](const RunVariant &) { return B; }),
      Port("the other", *B, [&](const RunVariant &) { return A; });
  return compareRuns(Original, Port, {Allowed, Types}).agrees();
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static SharedRun Earlier;
  auto Run = std::make_shared<Observation>();
  Run->Record = expectedToOptional(
      Recording::read(MemoryBuffer::getMemBufferCopy({Data, Size})));
  if (!Run->Record)
    return 0;
  bool Agrees = agree(Run, Run);
  assert(Run->Record->Complete || !Agrees);
  if (Earlier) {
    agree(Run, Earlier);
    agree(Earlier, Run);
  }
  if (Run->Record->Complete)
    Earlier = std::move(Run);
  return 0;
}
