#include "Runtime/Core/Device.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Host/Answers.h"
#include "Runtime/Host/Capture.h"
#include "Runtime/Host/Costs.h"
#include "Runtime/Host/Handles.h"
#include "Runtime/Host/HostThread.h"
#include "Runtime/Host/Queue.h"
#include "Runtime/Record/Clocks.h"
#include "Runtime/Timing/HostClock.h"
#include "Runtime/Timing/Ledger.h"
#include "Target/Target.h"

namespace gpuport::rt::host {
namespace {

enum DefaultStream : uintptr_t { LegacyHandle = 1, PerThreadHandle = 2 };

struct StreamTable {
  Queue Legacy{.Info = {.Id = 1}};
  HandleTable<Queue> Queues;
  HandleTable<Event> Events;
  uint64_t LastStreamId = 1;
  /// The end of all work in blocking streams, destroyed ones too.
  Moment BlockingWork;
};

StreamTable &streams() { return currentDevice().part<StreamTable>(); }

Work hostWork(std::function<void()> Function) {
  return {Operation::HostFunction, "host function", hostFunctionCost(),
          [Function = std::move(Function)](const Operation &Op) {
            CallbackScope Inside(Op);
            timing::ProgramCodeScope Unpaused;
            Function();
          }};
}

} // namespace

PerThreadDefault::PerThreadDefault() { ++hostThread().PerThreadDepth; }

PerThreadDefault::~PerThreadDefault() { --hostThread().PerThreadDepth; }

StreamHandle explicitStream(StreamHandle Stream) {
  if (Stream)
    return Stream;
  return reinterpret_cast<StreamHandle>(
      hostThread().PerThreadDepth ? PerThreadHandle : LegacyHandle);
}

void Event::record(const Moment &At) {
  Recorded = At;
  Timestamp = eventTime(At.Time + idleTime());
}

Queue *findQueue(StreamHandle Handle) {
  switch (reinterpret_cast<uintptr_t>(explicitStream(Handle))) {
  case LegacyHandle:
    return &streams().Legacy;
  case PerThreadHandle: {
    StreamHandle &Own = hostThread().OwnStream;
    if (!streams().Queues.find(Own))
      createStream(&Own, 0, 0);
    return streams().Queues.find(Own);
  }
  default:
    return streams().Queues.find(Handle);
  }
}

Status findIdleQueue(StreamHandle Handle, Queue *&Found) {
  Found = findQueue(Handle);
  if (!Found)
    return Status::InvalidHandle;
  return Found->Capturing ? refuseCapture(Found->Capturing) : Status::Success;
}

Event *findEvent(EventHandle Handle) { return streams().Events.find(Handle); }

std::vector<Queue *> createdQueues() {
  std::vector<Queue *> All;
  for (auto &[Handle, Stream] : streams().Queues)
    All.push_back(&Stream);
  return All;
}

Status extend(Queue &Stream, const std::function<void(Moment &)> &Advance) {
  if (Stream.isLegacy()) {
    if (Status Refused = checkLegacyUse(); failed(Refused))
      return Refused;
    Stream.Tail.merge(streams().BlockingWork);
  } else if (Stream.isBlocking()) {
    Stream.Tail.merge(streams().Legacy.Tail);
  }
  Stream.Tail.Time = std::max(Stream.Tail.Time, hostTime());
  Progress Before = Stream.Tail.Finished;
  Advance(Stream.Tail);
  if (Stream.isBlocking())
    streams().BlockingWork.merge(Stream.Tail, /*Known=*/Before);
  return Status::Success;
}

Status submit(StreamHandle Stream, const Work &What, bool Wait) {
  Queue *Into = findQueue(Stream);
  if (!Into)
    return Status::InvalidHandle;
  if (Into->Capturing)
    return captureNode(Into->Capturing, nodeFor(What));
  advanceHostTime(What.Price.Issue);
  Progress Earlier;
  Status Result = extend(*Into, [&](Moment &Tail) {
    if (What.OutlastsCall)
      Earlier = Tail.Finished;
    perform(What, Into->Own, Tail);
  });
  if (What.Price.HoldsHost)
    advanceHostTimeTo(Into->Tail.Time);
  if (!Wait || failed(Result))
    return Result;
  return What.OutlastsCall ? waitUntil({Earlier, Into->Tail.Time})
                           : waitUntil(Into->Tail);
}

Status createStream(StreamHandle *Created, unsigned Flags, int Priority) {
  if (!Created || Flags & ~NonBlockingStream)
    return Status::InvalidValue;
  process().MayHaveNonBlockingStreams |= Flags == NonBlockingStream;
  return streams().Queues.create(
      Created, {.Info = {Flags, Priority, ++streams().LastStreamId},
                .Own = takeTrack({})});
}

Status destroyStream(StreamHandle Stream) {
  Queue *Found = streams().Queues.find(Stream);
  if (!Found)
    return Status::InvalidHandle;
  abandonCapture(*Found);
  returnTrack(Found->Own);
  streams().Queues.erase(Stream);
  return Status::Success;
}

Status describeStream(StreamHandle Stream, StreamInfo &Info) {
  Queue *Found = findQueue(Stream);
  return Found ? give(&Info, Found->Info) : Status::InvalidHandle;
}

Status streamPriority(int *Priority, StreamHandle Stream) {
  StreamInfo Info;
  if (Status Result = describeStream(Stream, Info); failed(Result))
    return Result;
  const Datasheet &Sheet = gpu().Sheet;
  int Granted =
      std::clamp(Info.Priority, Sheet.GreatestPriority, Sheet.LeastPriority);
  return give(Priority,
              answer(question("streamPriority", Info.Priority), Granted));
}

Status synchronizeStream(StreamHandle Stream) {
  Queue *Found = nullptr;
  Status Result = findIdleQueue(Stream, Found);
  if (!failed(Result) &&
      (Found->isLegacy() || conventions().IdleStreamWaitsForLegacy))
    Result = extend(*Found, [](Moment &) {});
  return failed(Result) ? Result : waitUntil(Found->Tail);
}

Status synchronizeDevice() {
  Status Refused = checkUnsafeCall();
  return failed(Refused) ? Refused : waitUntil(endOfAllWork());
}

Status createEvent(EventHandle *Created, unsigned Flags) {
  return Flags & ~conventions().EventFlags
             ? Status::InvalidValue
             : streams().Events.create(Created, {.Flags = Flags});
}

Status destroyEvent(EventHandle Event) {
  return streams().Events.erase(Event) ? Status::Success
                                       : Status::InvalidHandle;
}

Status recordEvent(EventHandle Event, StreamHandle Stream, unsigned Flags) {
  auto *Marker = findEvent(Event);
  Queue *In = findQueue(Stream);
  if (!Marker || !In)
    return Status::InvalidHandle;
  if (In->Capturing && Flags == ExternalEvent)
    return captureNode(In->Capturing,
                       {.Type = NodeType::RecordEvent, .Event = Event});
  Marker->Captured = In->Capturing;
  if (In->Capturing)
    return Status::Success;
  timing::startHostClock();
  advanceHostTime(hostCosts().Record);
  return extend(*In, [&](Moment &Tail) { Marker->record(Tail); });
}

Status waitForEvent(StreamHandle Stream, EventHandle Event, unsigned Flags) {
  auto *Marker = findEvent(Event);
  Queue *Waiter = findQueue(Stream);
  if (!Marker || !Waiter)
    return Status::InvalidHandle;
  if (Waiter->Capturing && Flags == ExternalEvent)
    return captureNode(Waiter->Capturing,
                       {.Type = NodeType::WaitEvent, .Event = Event});
  if (Marker->Captured || Waiter->Capturing)
    return captureWait(*Waiter, *Marker);
  return extend(*Waiter, [&](Moment &Tail) {
    if (Marker->Recorded)
      Tail.merge(*Marker->Recorded);
  });
}

Status synchronizeEvent(EventHandle Event) {
  auto *Marker = findEvent(Event);
  if (!Marker)
    return Status::InvalidHandle;
  if (Marker->Captured)
    return refuseCapture(Marker->Captured, Status::CapturedEvent);
  return Marker->Recorded ? waitUntil(*Marker->Recorded) : Status::Success;
}

Status elapsedTime(float *Milliseconds, EventHandle Start, EventHandle End) {
  const Event *First = findEvent(Start), *Second = findEvent(End);
  for (const Event *Marker : {First, Second})
    if (!Marker || !Marker->Recorded || Marker->Flags & UntimedEvent)
      return Status::InvalidHandle;
  if (isChecked() && !(hostProgress().includes(First->Recorded->Finished) &&
                       hostProgress().includes(Second->Recorded->Finished)))
    report({.Check = "missing-sync",
            .IsError = false,
            .Where = hostSite(),
            .Message = "the time between two events is asked for while the "
                       "work before them may still be running",
            .Help = "synchronise with the later event first: on a GPU, the "
                    "call fails and gives no time"});
  if (!areClocksPinned())
    timing::noteTimerRead();
  auto Nanoseconds = static_cast<int64_t>(Second->Timestamp - First->Timestamp);
  return give(Milliseconds, static_cast<double>(Nanoseconds) / 1e6);
}

Status prepare(const HostCall &Call, Work &Prepared) {
  if (!Call.Function)
    return Status::InvalidValue;
  Prepared = hostWork([Call] { Call.Function(Call.Data); });
  return Status::Success;
}

Status launchHostFunction(StreamHandle Stream, HostCall Call) {
  Work Prepared;
  Status Result = prepare(Call, Prepared);
  return failed(Result) ? Result : submit(Stream, Prepared);
}

Status addStreamCallback(const StreamCallback &Callback) {
  if (!Callback.Function)
    return Status::InvalidValue;
  Queue *Found = nullptr;
  if (Status Result = findIdleQueue(Callback.Stream, Found); failed(Result))
    return Result;
  // Unlike other work, a callback is also told of a failure before it.
  if (isDeviceSpoiled()) {
    Callback.Invoke(Callback, noticeFailure());
    return Status::Success;
  }
  return submit(Callback.Stream,
                hostWork([&] { Callback.Invoke(Callback, Status::Success); }));
}

void resetStreams() {
  for (Queue *Stream : createdQueues()) {
    abandonCapture(*Stream);
    returnTrack(Stream->Own);
  }
  streams().Queues.clear();
  streams().Events.clear();
}

} // namespace gpuport::rt::host
