#include "Runtime/Host/Queries.h"

#include "Runtime/Core/Process.h"
#include "Runtime/Host/HostThread.h"
#include "Runtime/Host/Queue.h"

#include <utility>

thread_local constinit uint64_t __gpuport_host_steps = 0;

namespace gpuport::rt::host {
namespace {

struct HostWork {
  uint64_t Steps = 0;
};

uint64_t &steps() { return process().part<HostWork>().Steps; }

/// \p Denied is the work that this stream or event last said was not ready.
Status answerQuery(const Moment &End, Progress &Denied, AnswerUse Use) {
  bool IsPolling = !hostProgress().includes(std::exchange(Denied, {}));
  if (Use != AnswerUse::Unknown && !IsPolling &&
      !hostProgress().includes(End.Finished) &&
      hostSteps() - End.IssuedAtStep < LongHostWork) {
    Denied = End.Finished;
    return Status::NotReady;
  }
  return Use == AnswerUse::Discarded ? Status::Success : waitUntil(End);
}

} // namespace

uint64_t hostSteps() {
  return steps() += std::exchange(__gpuport_host_steps, 0);
}

void noteHostBlocked() { steps() += LongHostWork; }

Status queryStream(StreamHandle Stream) {
  AnswerUse Use = std::exchange(hostThread().NextQuery, AnswerUse::Unknown);
  Queue *Found = nullptr;
  Status Result = findIdleQueue(Stream, Found);
  if (!failed(Result) && Found->isLegacy())
    Result = extend(*Found, [](Moment &) {});
  return failed(Result) ? Result : answerQuery(Found->Tail, Found->Denied, Use);
}

Status queryEvent(EventHandle Event) {
  AnswerUse Use = std::exchange(hostThread().NextQuery, AnswerUse::Unknown);
  auto *Marker = findEvent(Event);
  if (!Marker || Marker->Captured || !Marker->Recorded)
    return synchronizeEvent(Event);
  return answerQuery(*Marker->Recorded, Marker->Denied, Use);
}

} // namespace gpuport::rt::host

void __gpuport_query_follows(uint32_t IsAnswerDiscarded) {
  using namespace gpuport::rt::host;
  hostThread().NextQuery =
      IsAnswerDiscarded ? AnswerUse::Discarded : AnswerUse::Read;
}
