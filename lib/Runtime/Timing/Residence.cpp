#include "Runtime/Timing/Residence.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Observer.h"
#include "Runtime/Core/Program.h"

#include <deque>
#include <map>

namespace gpuport::rt::timing {
namespace {

/// Bytes of the cache that hold parts of a buffer between two offsets.
struct Cached {
  uint64_t Buffer, Lowest, Highest;
  double Bytes;

  /// The part of its range that \p Other covers too.
  double shareIn(const Cached &Other) const {
    double Common = double(std::min(Highest, Other.Highest)) -
                    double(std::max(Lowest, Other.Lowest));
    return Buffer == Other.Buffer && Common > 0 ? Common / (Highest - Lowest)
                                                : 0;
  }
};

/// Unchecked host code writes unseen, so a change of these bytes must tell.
uint64_t fingerprint(const Allocation &Memory) {
  constexpr size_t Places = 61, BytesEach = 8;
  uint64_t Hash = 0;
  for (size_t Place = 0; Place < Places; ++Place)
    for (size_t At = Memory.Size / Places * Place, End = At + BytesEach;
         At < std::min(End, Memory.Size); ++At)
      Hash = Hash * 1000003 + uint8_t(Memory.Start[At]);
  return Hash;
}

bool isManaged(MemoryKind Kind) {
  return Kind == MemoryKind::Managed || Kind == MemoryKind::ManagedVariable;
}

class Residence final : public Observer {
public:
  void touch(const Cached &Range);
  /// The part of \p Range that is still cached when a launch with all of
  /// \p Ranges comes to it.
  double cachedShare(const Cached &Range, std::span<const Cached> Ranges,
                     double Footprint) const;
  /// Returns whether it was elsewhere.
  bool place(const Allocation &Managed, bool OnDevice);

private:
  void transferred(const Transfer &What) override;
  void launchEnded(const Launch &, std::span<Allocation *const>) override;
  void releasing(Allocation &Memory) override { Migrated.erase(&Memory); }

  /// The most recent first.
  std::deque<Cached> Recent;
  /// The managed buffers that are on the device, as it last left them.
  std::map<const Allocation *, uint64_t> Migrated;
  std::vector<const Allocation *> InUse;
};

Residence &residence() { return currentDevice().part<Residence>(); }

[[maybe_unused]] const bool Registered =
    atProgramStart([] { addObserver(residence()); });

/// The part of the data that a cache keeps, if \p Bytes pass before its reuse.
double keptShare(double Bytes) {
  const CachePerformance &Caches = performanceOf(gpu()).Caches;
  return std::clamp((Caches.LostBytes - Bytes) /
                        (Caches.LostBytes - Caches.KeptBytes),
                    0.0, 1.0);
}

void Residence::touch(const Cached &Range) {
  constexpr size_t MostRanges = 32;
  std::erase_if(Recent,
                [&](const Cached &Old) { return Old.shareIn(Range) > 0.5; });
  // The rows of a pitched copy, or the chunks of a buffer, become one range.
  if (!Recent.empty() && Recent.front().Buffer == Range.Buffer &&
      Recent.front().Highest == Range.Lowest) {
    Recent.front().Highest = Range.Highest;
    Recent.front().Bytes += Range.Bytes;
    return;
  }
  Recent.push_front(Range);
  Recent.resize(std::min(Recent.size(), MostRanges));
}

double Residence::cachedShare(const Cached &Range,
                              std::span<const Cached> Ranges,
                              double Footprint) const {
  double Between = Footprint;
  for (const Cached &Old : Recent) {
    if (double Share = Range.shareIn(Old); Share > 0)
      return Share * keptShare(Between + Old.Bytes * (1 - Old.shareIn(Range)));
    if (std::ranges::none_of(
            Ranges, [&](const Cached &Own) { return Old.shareIn(Own) > 0.5; }))
      Between += Old.Bytes;
  }
  return 0;
}

bool Residence::place(const Allocation &Managed, bool OnDevice) {
  auto Found = Migrated.find(&Managed);
  bool WasOnDevice =
      Found != Migrated.end() && Found->second == fingerprint(Managed);
  if (OnDevice) {
    Migrated[&Managed] = fingerprint(Managed);
    InUse.push_back(&Managed);
  } else {
    Migrated.erase(&Managed);
  }
  return WasOnDevice != OnDevice;
}

void Residence::launchEnded(const Launch &, std::span<Allocation *const>) {
  for (const Allocation *Managed : InUse)
    if (auto Found = Migrated.find(Managed); Found != Migrated.end())
      Found->second = fingerprint(*Managed);
  InUse.clear();
}

void Residence::transferred(const Transfer &What) {
  for (const void *Side : {What.From, static_cast<const void *>(What.To)}) {
    const Allocation *Memory = Side ? findAllocation(Side) : nullptr;
    if (!Memory || !What.Bytes || Memory->Freed || !Memory->contains(Side))
      continue;
    uint64_t Offset = static_cast<const char *>(Side) - Memory->Start;
    if (!Memory->isHostAccessible())
      touch({Memory->Number, Offset, Offset + What.Bytes, double(What.Bytes)});
    else if (isManaged(Memory->Kind) && What.Op.Kind != Operation::Copy)
      Migrated[Memory] = fingerprint(*Memory);
  }
}

/// What reaches DRAM of \p Way, if none of the buffer is cached at first.
double coldBytes(const Traffic &Way, double Span) {
  double Kept = performanceOf(gpu()).Caches.KeptBytes;
  return std::max(std::min(Way.Bytes, Span), Way.Scattered * (1 - Kept / Span));
}

/// DRAM is slower where bursts lie apart, unless other requests fill the gaps.
double patternCost(const Traffic &Way, double Span) {
  bool IsSparse = Way.Bytes < 0.75 * Span || Way.Scattered > Way.Bytes / 2;
  double Extra = performanceOf(gpu()).Caches.LoneBurstCost - 1;
  return IsSparse && Way.Bytes > 0 ? 1 + Extra * Way.Lone / Way.Bytes : 1;
}

} // namespace

Movement moveDataFor(const Demand &Wanted) {
  Movement Moved;
  std::vector<const BufferDemand *> OnDevice;
  std::vector<Cached> Ranges;
  double Footprint = 0, Fetched = 0;
  for (const BufferDemand &Buffer : Wanted.Buffers) {
    double Passing = std::max(Buffer.Read.Bytes, Buffer.Written.Bytes);
    double Bytes = std::min(Passing, Buffer.span());
    if (Bytes == 0)
      continue;
    if (Buffer.Kind == MemoryKind::Pinned ||
        Buffer.Kind == MemoryKind::Registered) {
      Moved.BusBytes += Passing;
      continue;
    }
    if (isManaged(Buffer.Kind) && migrate(Buffer.Start, true))
      Moved.MigratedBytes += Buffer.span();
    OnDevice.push_back(&Buffer);
    Ranges.push_back({Buffer.Number, Buffer.Lowest, Buffer.Highest, Bytes});
    Footprint += Bytes;
    Fetched += Buffer.Read.Bytes;
  }

  for (size_t I = 0; I < Ranges.size(); ++I) {
    const BufferDemand &Buffer = *OnDevice[I];
    double Span = Buffer.span();
    double Cold = 1 - residence().cachedShare(Ranges[I], Ranges, Footprint);
    double Evicted = 1 - keptShare(Footprint);
    double Read =
        Cold * coldBytes(Buffer.Read, Span) + Evicted * Buffer.RereadBytes;
    double Written = Evicted * coldBytes(Buffer.Written, Span);
    // A sector that is written only in part must be read first.
    bool IsScattered = Buffer.Written.Scattered > Buffer.Written.Bytes / 2;
    if (IsScattered || Buffer.StoredBytes < 0.6 * Written)
      Read = std::max(Read, Written);
    Moved.DramRead += Read;
    Moved.DramWritten += Written;
    Moved.DramCost +=
        Read * patternCost(Buffer.Read.Bytes > 0 ? Buffer.Read : Buffer.Written,
                           Span) +
        Written * patternCost(Buffer.Written, Span);
    if (Buffer.Read.Bytes > 0)
      Moved.MissRate += std::min(Read, Buffer.Read.Bytes) / Fetched;
  }
  for (const Cached &Range : Ranges)
    residence().touch(Range);
  return Moved;
}

bool migrate(const void *Managed, bool ToDevice) {
  const Allocation *Memory = findAllocation(Managed);
  return Memory && !Memory->Freed && isManaged(Memory->Kind) &&
         residence().place(*Memory, ToDevice);
}

} // namespace gpuport::rt::timing
