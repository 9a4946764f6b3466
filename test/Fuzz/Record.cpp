// Fuzzes the record of a run, which a student's program can forge: the input is
// read, and compared with itself and with the last good record.

#include "Verify/Compare.h"
#include "Verify/Launches.h"
#include "Verify/Results.h"

using namespace gpuport;
using namespace llvm;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static const Rules Allowed = cantFail(Rules::read({}, {}));
  static std::optional<Observation> Earlier;
  Observation Run = {.Record = expectedToOptional(Recording::read(
                         MemoryBuffer::getMemBufferCopy({Data, Size})))};
  if (!Run.Record)
    return 0;
  Layouts Types;
  bool Agrees = compareRuns(Run, Run, Allowed, Types).agrees();
  assert(Run.Record->Complete || !Agrees);
  for (const Observation *Other : {&Run, Earlier ? &*Earlier : &Run})
    for (auto [A, B] :
         {std::pair<const Observation *, const Observation *>(&Run, Other),
          {Other, &Run}}) {
      ValueComparer Values = {*A->Record, *B->Record, Allowed.Floats, Types};
      Comparison Found;
      compareResults(Values, Allowed, "", Found);
      firstUnequalLaunches(*A->Record, *B->Record);
      firstDifferingLaunch(Values, Allowed);
    }
  if (Run.Record->Complete)
    Earlier = std::move(Run);
  return 0;
}
