#include "Runtime/Host/Timeline.h"

#include "Runtime/Core/Activity.h"
#include "Runtime/Core/Device.h"
#include "Runtime/Core/DeviceOutput.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Host/Costs.h"
#include "Runtime/Host/Queries.h"
#include "Runtime/Timing/Ledger.h"

#include <optional>
#include <set>

namespace gpuport::rt::host {
namespace {

struct TrackState {
  uint64_t Operations = 0;
  /// Its last operation, and all that precedes that.
  Progress Finished;
};

struct DeviceTimeline {
  std::vector<TrackState> Tracks = {TrackState()};
  /// Those that nobody holds.
  std::set<Track> Returned;
  Moment AllWork;
  /// Of the work that is running.
  Cost Price;
};

DeviceTimeline &timeline() { return currentDevice().part<DeviceTimeline>(); }

void run(const Work &What, const Operation &Op) {
  // The engine tells of kernels itself, and a host function is host code.
  std::optional<ActivityScope> Busy;
  if (What.Kind == Operation::Library)
    Busy.emplace(What.Name);
  else if (What.Kind == Operation::Copy || What.Kind == Operation::Fill)
    Busy.emplace("copies and memsets");
  What.Run(Op);
}

} // namespace

bool canContinue(Track Which, const Progress &Finished) {
  uint64_t Last = timeline().Tracks[Which].Operations;
  return Finished.includes({Which, Last}) ||
         hostProgress().includes({Which, Last});
}

// Tracks are reused so that their number follows that of the live streams.
Track takeTrack(const Progress &Finished) {
  // Thousands may have been returned with their work unfinished.
  constexpr size_t MostTried = 8;
  std::set<Track> &Returned = timeline().Returned;
  auto Next = Returned.begin();
  for (size_t Tried = 0; Tried < MostTried && Next != Returned.end();
       ++Tried, ++Next)
    if (canContinue(*Next, Finished))
      return Returned.extract(Next).value();
  timeline().Tracks.emplace_back();
  return timeline().Tracks.size() - 1;
}

void returnTrack(Track Unused) { timeline().Returned.insert(Unused); }

void perform(const Work &What, Track On, Moment &At, bool InGraph) {
  At.Finished.merge(timeline().Tracks[On].Finished);
  const Cost &Price = timeline().Price = What.Price;
  std::optional<Operation> Op;
  if (What.Run && !isDeviceSpoiled()) {
    Op = {.Kind = What.Kind,
          .Id = {On, ++timeline().Tracks[On].Operations},
          .Name = What.Name,
          .Where = What.Where,
          .After = At.Finished};
    run(What, *Op);
  }
  auto [Start, End] = book(Price, std::max(At.Time, hostTime()));
  At.Time = End;
  if (Price.Needs == Unit::Compute)
    At.Time += InGraph ? hostCosts().GraphGap : hostCosts().StreamGap;
  if (Price.Name)
    timing::enterInLedger(Price.Name, End - Start, Price.Bytes, Price.Flops);
  if (Op) {
    Op->Start = Start;
    Op->End = End;
    At.Finished.add(Op->Id);
    timeline().Tracks[On].Finished = At.Finished;
    At.IssuedAtStep = hostSteps();
    for (Observer *Watcher : observers())
      Watcher->operationEnded(*Op);
  }
  timeline().AllWork.merge(At);
}

void charge(const Cost &Price) { timeline().Price = Price; }

const Moment &endOfAllWork() { return timeline().AllWork; }

Status waitUntil(const Moment &Until) {
  if (!hostProgress().includes(Until.Finished))
    noteHostBlocked();
  if (Until.Time > hostTime())
    advanceHostTimeTo(Until.Time + uint64_t(hostCosts().Wake));
  else
    advanceHostTime(hostCosts().Synchronize);
  hostWaitedFor(Until.Finished);
  flushDeviceOutput();
  return noticeFailure();
}

} // namespace gpuport::rt::host
