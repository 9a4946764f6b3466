// The device's properties and attributes, as HIP lists them.

#include "Runtime/Adapter/Attributes.h"
#include "Runtime/Host/Device.h"

#include <cstdio>

namespace gpuport::adapter {
namespace {

/// In kilohertz: what wall_clock64 counts, and what clock64 does.
constexpr int WallClockRate = 100'000, InstructionClockRate = 1'000'000;

} // namespace

std::optional<int> vendorAttribute(const DeviceProperties &P,
                                   DeviceAttribute Which) {
  // NOLINTBEGIN(bugprone-branch-clone): this is a table.
  switch (Which) {
    ATTRIBUTE(MultiprocessorCount, P.multiProcessorCount)
    ATTRIBUTE(PhysicalMultiProcessorCount, P.multiProcessorCount)
    ATTRIBUTE(DeviceOverlap, P.deviceOverlap)
    ATTRIBUTE(PciDomainID, P.pciDomainID)
    ATTRIBUTE(MemoryBusWidth, P.memoryBusWidth)
    ATTRIBUTE(SharedMemPerMultiprocessor, P.sharedMemPerMultiprocessor)
    ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, P.sharedMemPerMultiprocessor)
    ATTRIBUTE(SharedMemPerBlockOptin, P.sharedMemPerBlockOptin)
    ATTRIBUTE(MaxBlocksPerMultiProcessor, P.maxBlocksPerMultiProcessor)
    ATTRIBUTE(PersistingL2CacheMaxSize, P.persistingL2CacheMaxSize)
    ATTRIBUTE(AccessPolicyMaxWindowSize, P.accessPolicyMaxWindowSize)
    ATTRIBUTE(ReservedSharedMemPerBlock, P.reservedSharedMemPerBlock)
    ATTRIBUTE(CooperativeMultiDeviceLaunch, P.cooperativeMultiDeviceLaunch)
    ATTRIBUTE(MaxTexture1DLinear, P.maxTexture1DLinear)
    ATTRIBUTE(ClockInstructionRate, P.clockInstructionRate)
    ATTRIBUTE(WallClockRate, WallClockRate)
    ATTRIBUTE(ImageSupport, device().HasTextures)
    ATTRIBUTE(IsLargeBar, P.isLargeBar)
    ATTRIBUTE(AsicRevision, P.asicRevision)
  default:
    return std::nullopt;
  }
  // NOLINTEND(bugprone-branch-clone)
}

void addVendorProperties(hipDeviceProp_t &P) {
  std::snprintf(P.gcnArchName, sizeof P.gcnArchName, "%s",
                device().Architecture);
  P.maxSharedMemoryPerMultiProcessor = P.sharedMemPerMultiprocessor;
  P.clockInstructionRate = InstructionClockRate;
  hipDeviceArch_t &Arch = P.arch;
  Arch.hasGlobalInt32Atomics = Arch.hasGlobalInt64Atomics = 1;
  Arch.hasSharedInt32Atomics = Arch.hasSharedInt64Atomics = 1;
  Arch.hasGlobalFloatAtomicExch = Arch.hasSharedFloatAtomicExch = 1;
  Arch.hasFloatAtomicAdd = Arch.hasDoubles = 1;
  Arch.hasWarpVote = Arch.hasWarpBallot = Arch.hasWarpShuffle = 1;
  Arch.hasThreadFenceSystem = Arch.has3dGrid = 1;
}

} // namespace gpuport::adapter
