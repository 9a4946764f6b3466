// What the vendors' APIs keep for each thread of the host. It has no
// destructor, since a thread may still call them while it ends.

#ifndef GPUPORT_RUNTIME_HOST_HOSTTHREAD_H
#define GPUPORT_RUNTIME_HOST_HOSTTHREAD_H

#include "Runtime/Host/Graphs.h"

namespace gpuport::rt::host {

/// What the program does with the answer of a stream or event query.
enum class AnswerUse { Unknown, Read, Discarded };

struct HostThread {
  Status LastError = Status::Success;
  /// Its own default stream, made when it is first used.
  StreamHandle OwnStream = nullptr;
  /// How many PerThreadDefaults are alive.
  unsigned PerThreadDepth = 0;
  CaptureMode Capturing = CaptureMode::Global;
  /// Whether the next launch is one whose status the program is not given.
  bool LaunchesByChevrons = false;
  AnswerUse NextQuery = AnswerUse::Unknown;
  /// The profiler's ranges that it has begun and not ended.
  int OpenRanges = 0;
};

HostThread &hostThread();

} // namespace gpuport::rt::host

#endif
