// The device, its settings, and errors.

#include "Runtime/Host/Device.h"
#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Adapter/Refusals.h"
#include "Runtime/Host/Streams.h"

namespace gpuport::adapter {
namespace {

[[gnu::constructor(101)]] void adoptConventions() {
  conventions() = vendorConventions();
}

const ErrorWords &errorWords(int Code) {
  for (const ErrorWords &Words : errorTable())
    if (Words.Code == Code)
      return Words;
  return errorTable().back();
}

Status checkPeer(int Device, int Peer) {
  return ifValid(checkDevice(Device), [&] { return checkDevice(Peer); });
}

} // namespace

extern "C" {

Error API(GetLastError)() {
  ApiCall Call;
  return vendorError(takeLastError());
}

Error API(PeekAtLastError)() {
  ApiCall Call;
  return vendorError(peekLastError());
}

const char *API(GetErrorName)(Error Code) {
  return wordError(errorWords(Code).Name, static_cast<Status>(Code));
}

const char *API(GetErrorString)(Error Code) {
  return wordError(errorWords(Code).Text, static_cast<Status>(Code));
}

Error API(DriverGetVersion)(int *Version) {
  return query(
      [&] { return give(Version, answer("driverVersion", ApiVersion)); });
}

Error API(RuntimeGetVersion)(int *Version) {
  return query(
      [&] { return give(Version, answer("runtimeVersion", ApiVersion)); });
}

Error API(GetDeviceCount)(int *Count) {
  return query([&] { return give(Count, 1); });
}

Error API(GetDevice)(int *Device) {
  return query([&] { return give(Device, 0); });
}

Error API(SetDevice)(int Device) {
  return query([&] { return checkDevice(Device); });
}

Error API(ChooseDevice)(int *Device, const DeviceProperties *) {
  return API(GetDevice)(Device);
}

Error API(DeviceCanAccessPeer)(int *Can, int Device, int Peer) {
  return query([&] {
    return ifValid(checkPeer(Device, Peer), [&] { return give(Can, 0); });
  });
}

// The only device is not its own peer.
Error API(DeviceGetP2PAttribute)(int *, API(DeviceP2PAttr), int, int) {
  return query([] { return Status::InvalidDevice; });
}

Error API(DeviceEnablePeerAccess)(int Peer, unsigned) {
  return call([&] {
    return ifValid(checkDevice(Peer),
                   [] { return Status::PeerAccessUnsupported; });
  });
}

Error API(DeviceDisablePeerAccess)(int Peer) {
  return call([&] {
    return ifValid(checkDevice(Peer),
                   [] { return Status::PeerAccessNotEnabled; });
  });
}

Error API(DeviceSynchronize)() { return call(synchronizeDevice); }

Error API(DeviceReset)() { return query(resetDevice); }

Error API(DeviceGetLimit)(size_t *Value, DeviceLimit Which) {
  return call([&] {
    return ifValid(checkLimit(Which), [&] {
      return answerLimit(Value, static_cast<Limit>(Which));
    });
  });
}

Error API(DeviceSetLimit)(DeviceLimit Which, size_t Value) {
  return call([&] {
    return ifValid(checkLimit(Which, Value),
                   [&] { return setLimit(static_cast<Limit>(Which), Value); });
  });
}

Error API(GetDeviceFlags)(unsigned *Flags) {
  return query([&] {
    unsigned Set = preferences().Flags;
    return give(Flags,
                answer(question("deviceFlags", Set), Set | API(DeviceMapHost)));
  });
}

Error API(SetDeviceFlags)(unsigned Flags) {
  return query([&] { return give(&preferences().Flags, Flags); });
}

Error API(DeviceGetCacheConfig)(CacheConfig *Config) {
  return call([&] {
    int Set = preferences().CacheConfig;
    return give(Config, answer(question("cacheConfig", Set), Set));
  });
}

// ROCm accepts any, and keeps none.
Error API(DeviceSetCacheConfig)(CacheConfig Config) {
  return call([&] {
    return IsRocm ? Status::Success : give(&preferences().CacheConfig, Config);
  });
}

// The banks of every modelled GPU are four bytes wide, whatever is asked for.
Error API(DeviceGetSharedMemConfig)(API(SharedMemConfig) * Config) {
  return call([&] {
    return give(Config,
                answer<int>("sharedMemConfig", API(SharedMemBankSizeFourByte)));
  });
}

Error API(DeviceSetSharedMemConfig)(API(SharedMemConfig)) {
  return call([] { return Status::Success; });
}

Error API(DeviceGetStreamPriorityRange)(int *Least, int *Greatest) {
  return call([&] {
    give(Least, answer("leastPriority", device().Sheet.LeastPriority));
    give(Greatest, answer("greatestPriority", device().Sheet.GreatestPriority));
    return Status::Success;
  });
}

// CUDA's do nothing unless its profiler is attached.
Error API(ProfilerStart)() {
  return call([] { return refuseIf(IsRocm, Status::NotSupported); });
}

Error API(ProfilerStop)() { return API(ProfilerStart)(); }
}

} // namespace gpuport::adapter
