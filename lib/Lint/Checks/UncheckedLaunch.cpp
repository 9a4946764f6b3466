#include "Lint/Check.h"
#include "Lint/Fixes.h"

using namespace clang;
using namespace llvm;

namespace gpuport::lint {

/// Whether the error of \p Launch is fetched while it can still be told from
/// that of a later piece of work. Launches in a row count as one piece.
static bool isFetched(const Context &Ctx, const HostEvent &Launch,
                      ArrayRef<HostEvent> Later) {
  bool MovedOn = false;
  for (const HostEvent &Event : Later) {
    if (exclusive(Launch.Condition, Event.Condition))
      continue;
    if (Event.Kind == HostEvent::FetchError)
      return Ctx.Statuses.lookup(Event.Where) == StatusUse::Read ||
             (Event.apiName().starts_with("Peek") &&
              isFetched(Ctx, Launch, {&Event + 1, Later.end()}));
    if (Event.Kind == HostEvent::Launch && MovedOn &&
        !(Launch.Within && Event.Within))
      return false;
    MovedOn |= Event.Kind == HostEvent::Copy || Event.Kind == HostEvent::Wait;
  }
  return false;
}

static void checkLaunchStatuses(Context &Ctx) {
  for (const HostTrace &Trace : Ctx.Prog.Traces) {
    if (!Trace.Complete)
      continue;
    for (auto [Index, Event] : enumerate(Trace.Events))
      if (Event.Kind == HostEvent::Launch &&
          !isFetched(Ctx, Event, ArrayRef(Trace.Events).drop_front(Index + 1)))
        Ctx.report(Event.Where, "nothing checks whether this launch succeeded")
            .help(
                formatv("check {0}() right after it", Ctx.api("GetLastError")))
            .fix(checkLaunch(Ctx, Event.Where));
  }
}

const Check UncheckedLaunch = {
    {"unchecked-launch", CheckGroup::Correctness, Severity::Warning,
     "Nothing checks whether a kernel launch succeeded.",
     R"(
A launch returns nothing. If the GPU refuses it, say for too many threads, the
kernel does not run and the program goes on with the old contents of its buffers.
Only `cudaGetLastError` or `cudaPeekAtLastError` tells: a later
`cudaDeviceSynchronize` reports faults inside a kernel, but not a refused launch.
)",
     R"(
 __global__ void work() {}

 int main() {
   work<<<1, 64>>>();
+  if (cudaGetLastError() != cudaSuccess)
+    return 1;
   return cudaDeviceSynchronize() != cudaSuccess;
 }
)"},
    checkLaunchStatuses};

} // namespace gpuport::lint
