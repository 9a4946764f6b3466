#include "Runtime/Timing/Ledger.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Timing/BlockWalker.h"

#include <cmath>
#include <map>

namespace gpuport::rt::timing {
namespace {

uint64_t whole(double Number) {
  return uint64_t(std::clamp(std::round(Number), 0.0, 0x1p62));
}

struct Entry {
  const char *Name;
  uint64_t Calls = 0;
  double Total = 0, Least = INFINITY, Most = 0;
  /// Those of a copy, or those that a kernel moves to and from DRAM.
  double Bytes = 0, Flops = 0;
  /// What only a kernel has, as its longest launch was.
  JsonObject Details;

  void add(double Nanoseconds, double MoreBytes, double MoreFlops) {
    ++Calls;
    Total += Nanoseconds;
    Least = std::min(Least, Nanoseconds);
    Most = std::max(Most, Nanoseconds);
    Bytes += MoreBytes;
    Flops += MoreFlops;
  }
};

std::atomic<bool> IsTimerRead;

std::string noteOnTimes(bool IsPartial) {
  std::string Name = gpu().ProductName;
  std::string Note =
      performanceOf(gpu()).IsCalibrated
          ? "the GPU's times are predicted for an " + Name +
                ", not measured; most kernels are within 25% of the real one"
          : "the GPU's times are predicted from the published figures of an " +
                Name + "; they are not measured, and not calibrated";
  if (IsPartial)
    Note += ". A kernel here has calls or a loop that the model could not "
            "follow, so its time is too short";
  return Note;
}

struct Ledger final : Observer {
  template <class Key>
  Entry &entryFor(std::map<Key, size_t> &Places, Key Which, const char *Name) {
    auto [Found, IsNew] = Places.try_emplace(Which, Entries.size());
    if (IsNew)
      Entries.push_back({Name});
    return Entries[Found->second];
  }

  void programEnded() override {
    if (IsTimerRead && (IsPartial || !Entries.empty()))
      tellUser(noteOnTimes(IsPartial));
    writeJournal("times", JsonObject()
                              .add("target", gpu().Name)
                              .add("lacks_kernels", LacksKernels));
    for (Entry &Each : Entries)
      writeJournal("time", Each.Details.add("name", Each.Name)
                               .add("calls", Each.Calls)
                               .add("total_ns", whole(Each.Total))
                               .add("least_ns", whole(Each.Least))
                               .add("most_ns", whole(Each.Most))
                               .add("bytes", whole(Each.Bytes))
                               .add("flops", whole(Each.Flops)));
  }

  bool IsPartial = false, LacksKernels = false;
  std::vector<Entry> Entries;
  std::map<LaunchShape, size_t> Launches;
  std::map<std::string_view, size_t> Others;
};

Ledger &ledger() { return currentDevice().part<Ledger>(); }

[[maybe_unused]] const bool Registered =
    atProgramStart([] { addObserver(ledger()); });

JsonObject toJson(abi::Dim3 Size) {
  return JsonObject().add("x", Size.X).add("y", Size.Y).add("z", Size.Z);
}

/// The line that asks most of \p Which.
JsonObject busiestLine(const sketch::Header &Sketch, const Demand &Wanted,
                       Resource Which) {
  if (Which == Resource::Bus)
    Which = Resource::Dram;
  auto Busiest =
      std::ranges::max_element(Wanted.Lines, {}, [&](const LineDemand &Line) {
        return Line.Use[Which];
      });
  double All = 0, Issue = 0, Idle = 0;
  for (const LineDemand &Line : Wanted.Lines) {
    All += Line.Use[Which];
    Issue += Line.Use[Resource::Issue];
    Idle += Line.IdleIssue;
  }
  if (All == 0)
    return {};
  auto Percent = [](double Part, double Whole) {
    return Whole > 0 ? whole(100 * Part / Whole) : 0;
  };
  double InL1 = Busiest->Use[Resource::L1];
  sketch::Line Place = Sketch[Sketch.Lines][Busiest - Wanted.Lines.begin()];
  return JsonObject()
      .add("file", &Sketch[Sketch.Text][Place.File])
      .add("line", Place.Number)
      .add("unused_bytes", Percent(Busiest->SectorBytes - Busiest->WantedBytes,
                                   Busiest->SectorBytes))
      .add("shared", Percent(Busiest->SharedCycles, InL1))
      .add("conflicts", Percent(Busiest->ConflictCycles, InL1))
      .add("shared_atomics", Percent(Busiest->SharedAtomicCycles, InL1))
      .add("idle_lanes", Percent(Idle, Issue));
}

} // namespace

LaunchShape shapeOf(const Launch &What) {
  const abi::Dim3 &Grid = What.Grid, &Block = What.Block;
  return {What.Code,
          {Grid.X, Grid.Y, Grid.Z, Block.X, Block.Y, Block.Z,
           What.DynamicSharedBytes}};
}

void enterInLedger(const Launch &What, Occupancy Held, const Demand &Wanted,
                   const Movement &Moved, const KernelTime &Time) {
  Entry &Sum =
      ledger().entryFor(ledger().Launches, shapeOf(What), What.Code->Name);
  bool IsLongest = Time.Duration > Sum.Most;
  const FlopRates &Flops = Wanted.Flops;
  Sum.add(Time.Duration, Moved.DramRead + Moved.DramWritten,
          Flops.Half + Flops.Float + Flops.Double + Wanted.MatrixFlops);
  if (!IsLongest)
    return;
  const sketch::Header &Sketch = *sketchOf(*What.Code);
  ledger().IsPartial |= Wanted.IsCutShort || Sketch.OmitsCalls;
  std::vector<JsonObject> Bounds;
  Bounds.reserve(ResourceCount);
  for (double Bound : Time.Bounds)
    Bounds.push_back(JsonObject().add("ns", whole(Bound)));
  auto Limit =
      Resource(std::ranges::max_element(Time.Bounds) - Time.Bounds.begin());
  double Footprint = 0;
  for (const BufferDemand &Buffer : Wanted.Buffers)
    Footprint += std::min(Buffer.Read.Bytes, Buffer.span()) +
                 std::min(Buffer.Written.Bytes, Buffer.span());
  Sum.Details =
      JsonObject()
          .add("symbol", What.Code->Symbol)
          .add("grid", toJson(What.Grid))
          .add("block", toJson(What.Block))
          .add("shared_bytes",
               What.Code->StaticSharedBytes + What.DynamicSharedBytes)
          .add("registers", Sketch.MachineRegisters)
          .add("resident_blocks", Held.Blocks)
          .add("limiter", unsigned(Held.LimitedBy))
          .add("touched_bytes", whole(Footprint))
          .add("migrated_bytes", whole(Moved.MigratedBytes))
          .add("in_double", Flops.Double > Flops.Float + Flops.Half)
          .add("in_matrices", Wanted.MatrixFlops > Flops.Float + Flops.Half)
          .add("is_partial", Wanted.IsCutShort || Sketch.OmitsCalls)
          .add("bounds", Bounds)
          .add("busiest", busiestLine(Sketch, Wanted, Limit));
}

void enterInLedger(const char *Name, double Nanoseconds, double Bytes,
                   double Flops) {
  ledger()
      .entryFor(ledger().Others, std::string_view(Name), Name)
      .add(Nanoseconds, Bytes, Flops);
}

void noteUnpredictedLaunch() {
  ledger().IsPartial = ledger().LacksKernels = true;
}

void noteTimerRead() { IsTimerRead = true; }

} // namespace gpuport::rt::timing
