#include "Execute/Profile.h"

#include "Execute/Run.h"

using namespace llvm;

namespace gpuport {
namespace {

/// A part of a journal's record. What it lacks reads as 0 or as empty.
class Fields {
public:
  explicit Fields(const json::Object *Object) : Object(Object) {}

  int64_t number(StringRef Key) const {
    return Object ? Object->getInteger(Key).value_or(0) : 0;
  }
  std::string text(StringRef Key) const {
    return Object ? Object->getString(Key).value_or("").str() : "";
  }
  Fields part(StringRef Key) const {
    return Fields(Object ? Object->getObject(Key) : nullptr);
  }
  std::vector<Fields> list(StringRef Key) const {
    std::vector<Fields> Items;
    if (const json::Array *All = Object ? Object->getArray(Key) : nullptr)
      for (const json::Value &Item : *All)
        Items.emplace_back(Item.getAsObject());
    return Items;
  }
  Location place() const {
    return {text("file"), unsigned(number("line")), unsigned(number("column"))};
  }
  Extent extent(StringRef Key) const {
    auto Along = [&](StringRef Axis) {
      return std::max<int64_t>(part(Key).number(Axis), 1);
    };
    return {Along("x"), Along("y"), Along("z")};
  }
  Counters counters() const {
    Counters Counts;
    if (const json::Object *All = part("counters").Object)
      for (const auto &[Name, Count] : *All)
        Counts[Name.str()] = Count.getAsInteger().value_or(0);
    return Counts;
  }

private:
  const json::Object *Object;
};

LineCounts readLine(Fields Record) {
  LineCounts Line = {Record.place(), Record.counters()};
  for (Fields Sample : Record.list("samples")) {
    LaneSample &Read = Line.Samples.emplace_back(
        Sample.text("kind"), Sample.number("bytes"), Sample.number("cost"));
    for (Fields Lane : Sample.list("lanes"))
      Read.Values[Lane.number("lane")] = Lane.number("value");
  }
  return Line;
}

LaunchCounts readLaunch(Fields Record) {
  LaunchCounts Launch = {Record.text("name"),        Record.place(),
                         Record.extent("grid"),      Record.extent("block"),
                         Record.number("warp_size"), Record.counters()};
  transform(Record.list("lines"), std::back_inserter(Launch.Lines), readLine);
  return Launch;
}

KernelAnalysis readAnalysis(Fields Record) {
  Fields Line = Record.part("busiest");
  KernelAnalysis Kernel = {
      .Grid = Record.extent("grid"),
      .Block = Record.extent("block"),
      .SharedBytes = Record.number("shared_bytes"),
      .Registers = Record.number("registers"),
      .Resident = {unsigned(Record.number("resident_blocks")),
                   Limiter(Record.number("limiter") & 3)},
      .TouchedBytes = Record.number("touched_bytes"),
      .MigratedBytes = Record.number("migrated_bytes"),
      .InDouble = Record.number("in_double") != 0,
      .InMatrices = Record.number("in_matrices") != 0,
      .IsPartial = Record.number("is_partial") != 0,
      .Busiest = {Line.place(), Line.number("unused_bytes"),
                  Line.number("shared"), Line.number("conflicts"),
                  Line.number("shared_atomics"), Line.number("idle_lanes")}};
  std::vector<Fields> Bounds = Record.list("bounds");
  for (auto [Bound, Given] : zip(Kernel.Bounds, Bounds))
    Bound = Given.number("ns");
  return Kernel;
}

Activity readActivity(Fields Record) {
  Activity Read = {
      Record.text("name"),       std::max<int64_t>(Record.number("calls"), 1),
      Record.number("total_ns"), Record.number("least_ns"),
      Record.number("most_ns"),  Record.number("bytes"),
      Record.number("flops")};
  if (!Record.text("symbol").empty())
    Read.Kernel = readAnalysis(Record);
  return Read;
}

} // namespace

int64_t Counters::of(std::string_view Name) const {
  auto Found = find(Name);
  return Found == end() ? 0 : Found->second;
}

void Counters::add(const Counters &More) {
  for (const auto &[Name, Count] : More)
    (*this)[Name] += Count;
}

Profile profileOf(const RunResult &Run) {
  Profile Read;
  std::multimap<int64_t, Activity, std::greater<>> Times;
  for (const json::Object &Object : Run.Records) {
    Fields Record(&Object);
    std::string Type = Record.text("type");
    if (Type == "kernel") {
      Read.Launches.push_back(readLaunch(Record));
    } else if (Type == "copies") {
      Read.Copies.push_back(
          {Record.place(), Record.text("direction"), Record.number("bytes")});
    } else if (Type == "time") {
      Times.emplace(Record.number("total_ns"), readActivity(Record));
    } else if (Type == "operation") {
      Read.Timeline.push_back(
          {Record.text("name"), Record.place(), Record.number("is_kernel") != 0,
           Record.number("stream"), Record.number("start_ns"),
           Record.number("end_ns")});
      Read.IsTimelineCut = Record.number("is_last_kept");
    } else if (Type == "times") {
      Read.Gpu = findTarget(Record.text("target"));
      Read.LacksKernels = Record.number("lacks_kernels");
    } else if (Type == "note") {
      Read.TimerNote = Record.text("text");
    }
  }
  append_range(Read.Times, make_second_range(Times));
  return Read;
}

} // namespace gpuport
