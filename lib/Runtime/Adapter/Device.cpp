// The device, its properties and settings, and errors.

#include "Runtime/Host/Device.h"
#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Host/Streams.h"

#include <algorithm>
#include <cstdio>

namespace gpuport::adapter {
namespace {

[[gnu::constructor(101)]] void adoptConventions() {
  conventions() = vendorConventions();
}

void addLimits(DeviceProperties &P, const Target &Gpu) {
  P.major = Gpu.Major;
  P.minor = Gpu.Minor;
  P.warpSize = Gpu.WarpSize;
  P.multiProcessorCount = Gpu.Multiprocessors;
  P.maxThreadsPerBlock = Gpu.MaxThreadsPerBlock;
  P.maxThreadsPerMultiProcessor = Gpu.MaxThreadsPerMultiprocessor;
  P.maxBlocksPerMultiProcessor = Gpu.MaxBlocksPerMultiprocessor;
  std::ranges::copy(Gpu.MaxBlockSize, P.maxThreadsDim);
  std::ranges::copy(Gpu.MaxGridSize, P.maxGridSize);
  P.totalGlobalMem = Gpu.GlobalMemory;
  P.totalConstMem = Gpu.ConstantMemory;
  P.sharedMemPerBlock = Gpu.SharedMemoryPerBlock;
  P.sharedMemPerBlockOptin = Gpu.SharedMemoryPerBlockOptIn;
  P.sharedMemPerMultiprocessor = Gpu.SharedMemoryPerMultiprocessor;
  P.memPitch = INT32_MAX;
}

void addDatasheet(DeviceProperties &P, const Datasheet &Sheet) {
#if !GPUPORT_CUDA_13
  P.clockRate = Sheet.ClockRate;
  P.memoryClockRate = Sheet.MemoryClockRate;
  P.singleToDoublePrecisionPerfRatio = Sheet.SingleToDoubleRatio;
  P.maxTexture1DLinear = Sheet.MaxTexture1DLinear;
  P.deviceOverlap = 1;
#endif
  P.memoryBusWidth = Sheet.MemoryBusBits;
  P.l2CacheSize = Sheet.L2CacheBytes;
  P.persistingL2CacheMaxSize = Sheet.PersistingL2CacheBytes;
  P.regsPerBlock = Sheet.RegistersPerBlock;
  P.regsPerMultiprocessor = Sheet.RegistersPerMultiprocessor;
  P.asyncEngineCount = Sheet.CopyEngines;
  P.ECCEnabled = Sheet.HasEcc;
  P.reservedSharedMemPerBlock = Sheet.ReservedSharedMemory;
  P.textureAlignment = P.surfaceAlignment = Sheet.TextureAlignment;
  P.texturePitchAlignment = Sheet.TexturePitchAlignment;
  P.maxTexture1D = Sheet.MaxTexture1D;
  std::ranges::copy(Sheet.MaxTexture2D, P.maxTexture2D);
  std::ranges::copy(Sheet.MaxTexture3D, P.maxTexture3D);
}

void addFeatures(DeviceProperties &P) {
  P.canMapHostMemory = P.concurrentKernels = P.unifiedAddressing = 1;
  P.streamPrioritiesSupported = P.cooperativeLaunch = 1;
  P.globalL1CacheSupported = P.localL1CacheSupported = 1;
  P.managedMemory = P.concurrentManagedAccess = P.memoryPoolsSupported = 1;
  P.hostRegisterSupported = P.canUseHostPointerForRegisteredMem = 1;
  P.pciBusID = 1;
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

const DeviceProperties &deviceProperties() {
  static const DeviceProperties Properties = [] {
    DeviceProperties P{};
    std::snprintf(P.name, sizeof P.name, "%s", device().ProductName);
    addLimits(P, device());
    addDatasheet(P, device().Sheet);
    addFeatures(P);
    addVendorProperties(P);
    return P;
  }();
  return Properties;
}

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
  return query([&] { return give(Version, ApiVersion); });
}

Error API(RuntimeGetVersion)(int *Version) {
  return API(DriverGetVersion)(Version);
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

Error API(GetDeviceProperties)(DeviceProperties *Properties, int Device) {
  return query([&] {
    return ifValid(checkDevice(Device),
                   [&] { return give(Properties, deviceProperties()); });
  });
}

Error API(DeviceGetPCIBusId)(char *Text, int Room, int Device) {
  return query([&] {
    if (!Text || Room <= 0)
      return Status::InvalidValue;
    std::snprintf(Text, Room, "0000:%02x:00.0", deviceProperties().pciBusID);
    return checkDevice(Device);
  });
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
  return call(getLimit, Value, static_cast<Limit>(Which));
}

Error API(DeviceSetLimit)(DeviceLimit Which, size_t Value) {
  return call(setLimit, static_cast<Limit>(Which), Value);
}

Error API(GetDeviceFlags)(unsigned *Flags) {
  return query(
      [&] { return give(Flags, preferences().Flags | API(DeviceMapHost)); });
}

Error API(SetDeviceFlags)(unsigned Flags) {
  return query([&] { return give(&preferences().Flags, Flags); });
}

Error API(DeviceGetCacheConfig)(CacheConfig *Config) {
  return call([&] { return give(Config, preferences().CacheConfig); });
}

Error API(DeviceSetCacheConfig)(CacheConfig Config) {
  return call([&] { return give(&preferences().CacheConfig, Config); });
}

// The banks of every modelled GPU are four bytes wide, whatever is asked for.
Error API(DeviceGetSharedMemConfig)(API(SharedMemConfig) * Config) {
  return call([&] { return give(Config, API(SharedMemBankSizeFourByte)); });
}

Error API(DeviceSetSharedMemConfig)(API(SharedMemConfig)) {
  return call([] { return Status::Success; });
}

Error API(DeviceGetStreamPriorityRange)(int *Least, int *Greatest) {
  return call([&] {
    give(Least, device().Sheet.LeastPriority);
    give(Greatest, device().Sheet.GreatestPriority);
    return Status::Success;
  });
}

// These do nothing unless the vendor's profiler is attached.
Error API(ProfilerStart)() {
  return call([] { return Status::Success; });
}

Error API(ProfilerStop)() { return API(ProfilerStart)(); }
}

} // namespace gpuport::adapter
