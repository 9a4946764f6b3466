// Streams and events, with the vendors' rules of order.

#ifndef GPUPORT_RUNTIME_HOST_STREAMS_H
#define GPUPORT_RUNTIME_HOST_STREAMS_H

#include "Runtime/Host/Status.h"

#include <cstdint>

namespace gpuport::rt::host {

/// Null is the default stream, 1 the legacy one and 2 the host thread's own.
using StreamHandle = void *;
using EventHandle = void *;

/// While one lives, this thread's default stream is its own, as it is for code
/// compiled with --default-stream per-thread.
class PerThreadDefault {
public:
  PerThreadDefault();
  PerThreadDefault(const PerThreadDefault &) = delete;
  ~PerThreadDefault();
};

/// What the null stream means just now, or else \p Stream.
StreamHandle explicitStream(StreamHandle Stream);

constexpr unsigned NonBlockingStream = 1;

struct StreamInfo {
  unsigned Flags = 0;
  /// As the program asked for it, which may be beyond the device's range.
  int Priority = 0;
  uint64_t Id = 0;
  int Device = 0;
};

Status createStream(StreamHandle *Created, unsigned Flags, int Priority);
Status destroyStream(StreamHandle Stream);
Status describeStream(StreamHandle Stream, StreamInfo &Info);
Status streamPriority(int *Priority, StreamHandle Stream);
Status synchronizeStream(StreamHandle Stream);
Status synchronizeDevice();

constexpr unsigned UntimedEvent = 2;
/// Makes a captured record or wait a node of the graph.
constexpr unsigned ExternalEvent = 1;

Status createEvent(EventHandle *Created, unsigned Flags);
Status destroyEvent(EventHandle Event);
Status recordEvent(EventHandle Event, StreamHandle Stream, unsigned Flags);
Status waitForEvent(StreamHandle Stream, EventHandle Event, unsigned Flags);
Status synchronizeEvent(EventHandle Event);

// Queries.h says when these two give NotReady.
Status queryStream(StreamHandle Stream);
Status queryEvent(EventHandle Event);

Status elapsedTime(float *Milliseconds, EventHandle Start, EventHandle End);

struct HostCall {
  void (*Function)(void *);
  void *Data;
};

Status launchHostFunction(StreamHandle Stream, HostCall Call);

/// The older kind of host function. \p Invoke gives \p Function its real type.
struct StreamCallback {
  void (*Invoke)(const StreamCallback &Self, Status Result);
  void *Function;
  StreamHandle Stream;
  void *Data;
};

Status addStreamCallback(const StreamCallback &Callback);

} // namespace gpuport::rt::host

#endif
