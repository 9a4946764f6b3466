// The device's properties.

#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Host/Device.h"

#include <algorithm>
#include <cstdio>

namespace gpuport::adapter {
namespace {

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

void answerField(const char *Question, std::integral auto &Field) {
  Field = answer(Question, Field);
}

template <typename T, size_t Count>
void answerField(const char *Question, T (&Field)[Count]) {
  for (size_t I = 0; I < Count; ++I)
    Field[I] = answer(Question + ('[' + std::to_string(I) + ']'), Field[I]);
}

/// The fields of this size are texts. The shorter identifiers are bytes.
void answerField(const char *Question, char (&Field)[256]) {
  std::string Text = answerText(Question, Field);
  std::ranges::fill(Field, 0);
  Text.copy(Field, sizeof Field - 1);
}

/// A template, so that it can pass over the fields that this SDK lacks.
void answerFields(auto &P) {
#define SYNONYM(Field, Question)                                               \
  if constexpr (requires { P.Field; })                                         \
    answerField(#Question, P.Field);
#define PROPERTY(Field) SYNONYM(Field, Field)
#include "Runtime/Adapter/Properties.def"
}

struct OwnProperties {
  OwnProperties() {
    std::snprintf(P.name, sizeof P.name, "%s", device().ProductName);
    addLimits(P, device());
    addDatasheet(P, device().Sheet);
    addFeatures(P);
    addVendorProperties(P);
  }

  DeviceProperties P{};
};

} // namespace

const DeviceProperties &deviceProperties() {
  return rt::currentDevice().part<OwnProperties>().P;
}

extern "C" {

Error API(GetDeviceProperties)(DeviceProperties *Out, int Device) {
  return query([&] {
    if (failed(checkDevice(Device)))
      return Status::InvalidDevice;
    if (failed(give(Out, deviceProperties())))
      return Status::InvalidValue;
    answerFields(*Out);
    answerVendorProperties(*Out);
    return Status::Success;
  });
}

Error API(DeviceGetPCIBusId)(char *Text, int Room, int Device) {
  return query([&] {
    if (!Text || Room <= 0)
      return Status::InvalidValue;
    const DeviceProperties &P = deviceProperties();
    int Domain = answer("pciDomainID", P.pciDomainID);
    int Bus = answer("pciBusID", P.pciBusID);
    int Slot = answer("pciDeviceID", P.pciDeviceID);
    std::snprintf(Text, Room, "%04x:%02x:%02x.0", Domain, Bus, Slot);
    return checkDevice(Device);
  });
}
}

} // namespace gpuport::adapter
