// Streams, events and host functions.

#include "Runtime/Host/Streams.h"
#include "Runtime/Adapter/Adapter.h"

namespace gpuport::adapter {

template <typename T, typename Field>
Error getStreamField(Stream Of, T *Out, Field StreamInfo::*Which) {
  return call([&] {
    StreamInfo Info;
    return ifValid(describeStream(Of, Info),
                   [&] { return give(Out, Info.*Which); });
  });
}

extern "C" {

Error API(StreamCreate)(Stream *Out) {
  return call(createStream, handle(Out), 0, 0);
}

Error API(StreamCreateWithFlags)(Stream *Out, unsigned Flags) {
  return call(createStream, handle(Out), Flags, 0);
}

Error API(StreamCreateWithPriority)(Stream *Out, unsigned Flags, int Priority) {
  return call(createStream, handle(Out), Flags, Priority);
}

Error API(StreamDestroy)(Stream Which) { return call(destroyStream, Which); }

Error API(StreamGetFlags)(Stream Of, unsigned *Flags) {
  return getStreamField(Of, Flags, &StreamInfo::Flags);
}

Error API(StreamGetPriority)(Stream Of, int *Priority) {
  return call(streamPriority, Priority, Of);
}

Error API(StreamGetId)(Stream Of, unsigned long long *Id) {
  return getStreamField(Of, Id, &StreamInfo::Id);
}

Error API(StreamGetDevice)(Stream Of, int *Device) {
  return getStreamField(Of, Device, &StreamInfo::Device);
}

Error API(StreamSynchronize)(Stream Which) {
  return call(synchronizeStream, Which);
}

Error API(StreamQuery)(Stream Which) { return call(queryStream, Which); }

Error API(StreamWaitEvent)(Stream Waiter, Event For, unsigned Flags) {
  return call(waitForEvent, Waiter, For, Flags);
}

Error API(LaunchHostFunc)(Stream In, API(HostFn_t) Function, void *Data) {
  return call(launchHostFunction, In, {Function, Data});
}

Error API(StreamAddCallback)(Stream In, API(StreamCallback_t) Function,
                             void *Data, unsigned) {
  auto Invoke = [](const StreamCallback &Self, Status Result) {
    reinterpret_cast<API(StreamCallback_t)>(Self.Function)(
        static_cast<Stream>(Self.Stream), vendorError(Result), Self.Data);
  };
  return call(addStreamCallback,
              {Invoke, reinterpret_cast<void *>(Function), In, Data});
}

Error API(EventCreate)(Event *Out) { return call(createEvent, handle(Out), 0); }

Error API(EventCreateWithFlags)(Event *Out, unsigned Flags) {
  return call(createEvent, handle(Out), Flags);
}

Error API(EventDestroy)(Event Which) { return call(destroyEvent, Which); }

Error API(EventRecord)(Event Which, Stream In) {
  return call(recordEvent, Which, In, 0);
}

Error API(EventRecordWithFlags)(Event Which, Stream In, unsigned Flags) {
  return call(recordEvent, Which, In, Flags);
}

Error API(EventSynchronize)(Event Which) {
  return call(synchronizeEvent, Which);
}

Error API(EventQuery)(Event Which) { return call(queryEvent, Which); }

Error API(EventElapsedTime)(float *Milliseconds, Event Start, Event End) {
  return call(elapsedTime, Milliseconds, Start, End);
}
}

} // namespace gpuport::adapter
