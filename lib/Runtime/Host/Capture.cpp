#include "Runtime/Host/Capture.h"

#include "Runtime/Core/Process.h"
#include "Runtime/Host/HostThread.h"

#include <thread>
#include <utility>

namespace gpuport::rt::host {

struct Capture {
  GraphHandle Graph;
  const Queue *Origin;
  CaptureMode Mode;
  std::thread::id Thread = std::this_thread::get_id();
  bool Spoiled = false;
};

namespace {

/// A capture restricts the calls that go to any device.
struct ActiveCaptures {
  std::vector<std::shared_ptr<Capture>> All;
};

std::vector<std::shared_ptr<Capture>> &captures() {
  return process().part<ActiveCaptures>().All;
}

bool forbidsUnsafeCalls(const Capture &Active) {
  CaptureMode ThreadMode = hostThread().Capturing;
  if (Active.Mode == CaptureMode::Relaxed || ThreadMode == CaptureMode::Relaxed)
    return false;
  return Active.Thread == std::this_thread::get_id() ||
         (Active.Mode == CaptureMode::Global &&
          ThreadMode == CaptureMode::Global);
}

/// Whether every branch of the graph has come back to \p Origin.
bool isJoined(const Queue &Origin, GraphHandle Graph) {
  return std::ranges::all_of(leafNodes(Graph), [&](NodeHandle Leaf) {
    return std::ranges::count(Origin.Capturing.Frontier, Leaf) != 0;
  });
}

} // namespace

Status beginCapture(StreamHandle Stream, CaptureMode Mode) {
  Queue *Origin = findQueue(Stream);
  if (!Origin)
    return Status::InvalidHandle;
  if (Origin->isLegacy())
    return Status::CaptureUnsupported;
  if (Origin->Capturing)
    return Status::IllegalState;
  GraphHandle Graph = nullptr;
  createGraph(&Graph);
  captures().push_back(std::make_shared<Capture>(Graph, Origin, Mode));
  Origin->Capturing = {captures().back()};
  return Status::Success;
}

Status endCapture(StreamHandle Stream, GraphHandle *Captured) {
  Queue *Origin = findQueue(Stream);
  if (!Origin)
    return Status::InvalidHandle;
  std::shared_ptr<Capture> Active = Origin->Capturing.Into.lock();
  if (!Active)
    return Status::IllegalState;
  if (Active->Origin != Origin)
    return refuseCapture(Origin->Capturing, Status::CaptureUnmatched);
  if (Active->Spoiled || !isJoined(*Origin, Active->Graph)) {
    abandonCapture(*Origin);
    give(Captured, nullptr);
    return Active->Spoiled ? Status::CaptureInvalidated
                           : Status::CaptureUnjoined;
  }
  std::erase(captures(), Active);
  return give(Captured, Active->Graph);
}

Status describeCapture(StreamHandle Stream, CaptureInfo &Info) {
  Queue *Found = findQueue(Stream);
  if (!Found)
    return Status::InvalidHandle;
  Info = {};
  if (auto Active = Found->Capturing.Into.lock())
    Info = {Active->Spoiled ? CaptureState::Invalidated : CaptureState::Active,
            reinterpret_cast<uintptr_t>(Active->Graph), Active->Graph,
            Found->Capturing.Frontier};
  return Status::Success;
}

CaptureMode exchangeCaptureMode(CaptureMode Mode) {
  return std::exchange(hostThread().Capturing, Mode);
}

Status captureNode(CapturePoint &At, Node New) {
  std::shared_ptr<Capture> Active = At.Into.lock();
  if (Active->Spoiled)
    return Status::CaptureInvalidated;
  At.Frontier = {insertNode(Active->Graph, At.Frontier, std::move(New))};
  return Status::Success;
}

Status captureWait(Queue &Waiter, const Event &Marker) {
  CapturePoint &At = Waiter.Capturing;
  if (!Marker.Captured)
    return Marker.Recorded ? refuseCapture(At, Status::CaptureIsolation)
                           : Status::Success;
  if (Waiter.isLegacy())
    return refuseCapture(Marker.Captured, Status::CaptureImplicit);
  if (!At) {
    At = Marker.Captured;
    return Status::Success;
  }
  if (At.Into.lock() != Marker.Captured.Into.lock())
    return refuseCapture(At, Status::CaptureMerge);
  for (NodeHandle Before : Marker.Captured.Frontier)
    if (!std::ranges::count(At.Frontier, Before))
      At.Frontier.push_back(Before);
  return Status::Success;
}

Status refuseCapture(const CapturePoint &At, Status Why) {
  At.Into.lock()->Spoiled = true;
  return Why;
}

Status checkUnsafeCall() {
  for (const std::shared_ptr<Capture> &Active : captures())
    if (forbidsUnsafeCalls(*Active))
      return refuseCapture({Active});
  return Status::Success;
}

Status checkLegacyUse() {
  if (captures().empty())
    return Status::Success;
  for (const Queue *Stream : createdQueues())
    if (Stream->Capturing && Stream->isBlocking())
      return refuseCapture(Stream->Capturing, Status::CaptureImplicit);
  return Status::Success;
}

void abandonCapture(Queue &Stream) {
  std::shared_ptr<Capture> Active = Stream.Capturing.Into.lock();
  if (!Active || Active->Origin != &Stream)
    return;
  destroyGraph(Active->Graph);
  std::erase(captures(), Active);
}

} // namespace gpuport::rt::host
