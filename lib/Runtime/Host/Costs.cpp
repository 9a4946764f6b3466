#include "Runtime/Host/Costs.h"

#include "Runtime/Core/Program.h"
#include "Runtime/Timing/Prediction.h"

#include <cmath>

namespace gpuport::rt::host {
namespace {

const Performance &speed() { return performanceOf(gpu()); }

/// A copy or a fill within the device is a kernel of the driver's.
Cost streamingCost(const char *Name, double Bytes, double Traffic) {
  const CachePerformance &Caches = speed().Caches;
  double Rate = Traffic <= Caches.KeptBytes ? Caches.L2WriteRate
                : Traffic > Bytes           ? Caches.MixedDramRate
                                            : Caches.DramRate;
  return {.Needs = Unit::Compute,
          .Busy = Traffic / Rate,
          .Latency = 1.5 * speed().EmptyKernel,
          .Issue = hostCosts().Launch,
          .Name = Name,
          .Bytes = Bytes};
}

} // namespace

const HostPerformance &hostCosts() { return speed().Host; }

Cost kernelCost(const Launch &What) {
  timing::KernelTime Time = timing::predictLaunch(What);
  return {Unit::Compute, Time.Exclusive, Time.Duration - Time.Exclusive};
}

Cost copyCost(Place To, Place From, double Bytes) {
  if (To == Place::Device && From == Place::Device)
    return streamingCost("copy device to device", Bytes, 2 * Bytes);
  const HostPerformance &Host = hostCosts();
  if (To != Place::Device && From != Place::Device)
    return {.Latency = Bytes / Host.PageableRate, .HoldsHost = true};
  // The driver takes pageable memory through its own buffers, piece by piece.
  constexpr double PieceBytes = 65536;
  bool IsStaged = To == Place::Pageable || From == Place::Pageable;
  bool IsUpload = To == Place::Device;
  double Rate = !IsStaged ? Host.BusRate
                : IsUpload && Bytes > Host.HostCacheBytes
                    ? Host.UncachedUploadRate
                    : Host.PageableRate;
  return {.Needs = IsUpload ? Unit::Upload : Unit::Download,
          .Busy = Bytes / Rate,
          .Latency =
              IsUpload && !IsStaged ? Host.UploadLatency : Host.DownloadLatency,
          .Issue = Host.Copy,
          .HoldsHost = IsStaged && Bytes > PieceBytes,
          .Name = IsUpload   ? IsStaged ? "copy pageable host to device"
                                        : "copy pinned host to device"
                  : IsStaged ? "copy device to pageable host"
                             : "copy device to pinned host",
          .Bytes = Bytes};
}

Cost fillCost(double Bytes) { return streamingCost("fill", Bytes, Bytes); }

Cost prefetchCost(const void *Managed, double Bytes, bool ToDevice) {
  const Allocation *Whole = findAllocation(Managed);
  // Only whole buffers are followed, so a part of one is taken to move.
  if (!timing::migrate(Managed, ToDevice) && Whole && Bytes >= Whole->Size)
    return {.Issue = hostCosts().Copy};
  return {.Needs = ToDevice ? Unit::Upload : Unit::Download,
          .Busy = Bytes / hostCosts().BusRate,
          .Latency = hostCosts().FaultLatency,
          .Issue = hostCosts().Copy,
          .Name = ToDevice ? "prefetch to device" : "prefetch to host",
          .Bytes = Bytes};
}

Cost hostFunctionCost() {
  return {.Latency = hostCosts().Wake, .Issue = hostCosts().Copy};
}

Cost libraryCost(const char *Name, double Bytes, double Flops,
                 double FlopRates::*Precision) {
  Cost Price = streamingCost(Name, Bytes, Bytes);
  Price.Busy = std::hypot(Price.Busy, Flops / speed().MatrixProduct.*Precision);
  Price.Latency = hostCosts().LibraryCall;
  Price.Flops = Flops;
  return Price;
}

} // namespace gpuport::rt::host
