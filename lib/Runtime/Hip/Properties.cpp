// The device's properties and attributes, as HIP lists them.

#include "Runtime/Adapter/Attributes.h"
#include "Runtime/Host/Device.h"

#include <bit>
#include <cstdio>

namespace gpuport::adapter {
namespace {

/// In kilohertz: what wall_clock64 counts, and what clock64 does.
constexpr int WallClockRate = 100'000, InstructionClockRate = 1'000'000;

} // namespace

std::optional<Attribute> vendorAttribute(const DeviceProperties &P,
                                         DeviceAttribute Which) {
  // NOLINTBEGIN(bugprone-branch-clone): this is a table.
  switch (Which) {
    ATTRIBUTE(MultiprocessorCount, multiProcessorCount)
    ATTRIBUTE(PhysicalMultiProcessorCount, multiProcessorCount)
    ATTRIBUTE(DeviceOverlap, deviceOverlap)
    ATTRIBUTE(PciDomainID, pciDomainID)
    ATTRIBUTE(MemoryBusWidth, memoryBusWidth)
    ATTRIBUTE(SharedMemPerMultiprocessor, sharedMemPerMultiprocessor)
    ATTRIBUTE(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor)
    ATTRIBUTE(SharedMemPerBlockOptin, sharedMemPerBlockOptin)
    ATTRIBUTE(MaxBlocksPerMultiProcessor, maxBlocksPerMultiProcessor)
    ATTRIBUTE(PersistingL2CacheMaxSize, persistingL2CacheMaxSize)
    ATTRIBUTE(AccessPolicyMaxWindowSize, accessPolicyMaxWindowSize)
    ATTRIBUTE(ReservedSharedMemPerBlock, reservedSharedMemPerBlock)
    ATTRIBUTE(CooperativeMultiDeviceLaunch, cooperativeMultiDeviceLaunch)
    ATTRIBUTE(MaxTexture1DLinear, maxTexture1DLinear)
    ATTRIBUTE(MaxSurface1D, maxSurface1D)
    ATTRIBUTE_IS(WallClockRate, wallClockRate, WallClockRate)
    ATTRIBUTE_IS(ImageSupport, imageSupport, device().HasTextures)
    ATTRIBUTE(IsLargeBar, isLargeBar)
    ATTRIBUTE(AsicRevision, asicRevision)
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

void answerVendorProperties(hipDeviceProp_t &P) {
  P.arch = std::bit_cast<hipDeviceArch_t>(
      answer("arch", std::bit_cast<unsigned>(P.arch)));
}

} // namespace gpuport::adapter
