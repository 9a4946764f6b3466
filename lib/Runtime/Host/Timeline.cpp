#include "Runtime/Host/Timeline.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/DeviceOutput.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Host/Queries.h"

namespace gpuport::rt::host {
namespace {

struct TrackState {
  uint64_t Operations = 0;
  bool Held = true;
};

struct DeviceTimeline {
  std::vector<TrackState> Tracks = {TrackState()};
  Moment AllWork;
};

DeviceTimeline &timeline() { return currentDevice().part<DeviceTimeline>(); }

} // namespace

bool canContinue(Track Which, const Progress &Finished) {
  uint64_t Last = timeline().Tracks[Which].Operations;
  return Last == 0 || Finished.includes({Which, Last});
}

// Tracks are reused because every Progress has an entry for each.
Track takeTrack(const Progress &Finished) {
  for (Track Which = 0; Which < timeline().Tracks.size(); ++Which) {
    if (!timeline().Tracks[Which].Held && canContinue(Which, Finished)) {
      timeline().Tracks[Which].Held = true;
      return Which;
    }
  }
  timeline().Tracks.emplace_back();
  return timeline().Tracks.size() - 1;
}

void returnTrack(Track Unused) { timeline().Tracks[Unused].Held = false; }

void perform(const Work &What, Track On, Moment &At) {
  At.Finished.merge(hostProgress());
  auto [Start, End] = book(What.Price, std::max(At.Time, hostTime()));
  At.Time = End;
  if (What.Run && !isDeviceSpoiled()) {
    Operation Op{.Kind = What.Kind,
                 .Id = {On, ++timeline().Tracks[On].Operations},
                 .Name = What.Name,
                 .Where = What.Where,
                 .After = At.Finished,
                 .Start = Start,
                 .End = End};
    What.Run(Op);
    At.Finished.add(Op.Id);
    At.IssuedAtStep = hostSteps();
    for (Observer *Watcher : observers())
      Watcher->operationEnded(Op);
  }
  timeline().AllWork.merge(At);
}

const Moment &endOfAllWork() { return timeline().AllWork; }

Status waitUntil(const Moment &Until) {
  if (!hostProgress().includes(Until.Finished))
    noteHostBlocked();
  advanceHostTimeTo(Until.Time);
  hostWaitedFor(Until.Finished);
  flushDeviceOutput();
  return noticeFailure();
}

} // namespace gpuport::rt::host
