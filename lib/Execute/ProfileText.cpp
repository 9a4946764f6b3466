#include "Execute/Bottleneck.h"
#include "Execute/ProfileReport.h"
#include "Target/Performance.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

using Row = std::vector<std::string>;

struct LaunchGroup {
  unsigned Launches = 0;
  Counters Total;
  std::map<Location, Counters> Lines;
};

std::string describe(const Location &Where) {
  return formatv("{0}:{1}", Where.File, Where.Line);
}

/// "512 (4.0)": the requests, and the cost of each.
std::string perRequest(const Counters &Counts, const std::string &Prefix,
                       const char *Cost) {
  int64_t Requests = Counts.of(Prefix + "_requests");
  if (!Requests)
    return "";
  return formatv("{0} ({1:f1})", Requests,
                 double(Counts.of(Prefix + "_" + Cost)) / Requests);
}

Row rowOf(std::string Label, const Counters &Counts) {
  auto Number = [&](StringRef Name) {
    return Counts.of(Name) ? std::to_string(Counts.of(Name)) : "";
  };
  int64_t Slots = Counts.of("lane_slots");
  return {
      std::move(Label),
      perRequest(Counts, "global_load", "sectors"),
      perRequest(Counts, "global_store", "sectors"),
      perRequest(Counts, "shared_load", "conflicts"),
      perRequest(Counts, "shared_store", "conflicts"),
      Number("divergent_branches"),
      Slots ? formatv("{0:P0}", double(Counts.of("active_lanes")) / Slots).str()
            : "",
      Number("barriers"),
      Number("atomics")};
}

/// Aligns the column \p Names to the left, and the others to the right. Leaves
/// out those in which the last row has nothing.
void printTable(raw_ostream &OS, ArrayRef<Row> Rows, size_t Names) {
  std::vector<size_t> Widths(Rows.front().size());
  for (const Row &Cells : Rows)
    for (auto [Width, Cell] : zip_equal(Widths, Cells))
      Width = std::max(Width, Cell.size());
  for (const Row &Cells : Rows) {
    std::string Text;
    raw_string_ostream Line(Text);
    for (auto [I, Cell] : enumerate(Cells))
      if (!Rows.back()[I].empty())
        Line << "  "
             << (I == Names ? left_justify : right_justify)(Cell, Widths[I]);
    OS << StringRef(Text).rtrim() << '\n';
  }
}

void printCounters(raw_ostream &OS, ArrayRef<LaunchCounts> Launches) {
  MapVector<std::string, LaunchGroup, StringMap<unsigned>> Groups;
  for (const LaunchCounts &Launch : Launches) {
    LaunchGroup &Group = Groups[formatv(
        "kernel {0}, launched at {1} as {2}", Launch.Name,
        describe(Launch.Where), describeShape(Launch.Grid, Launch.Block))];
    ++Group.Launches;
    Group.Total.add(Launch.Counts);
    for (const LineCounts &Line : Launch.Lines)
      Group.Lines[{Line.Where.File, Line.Where.Line}].add(Line.Counts);
  }
  for (const auto &[Title, Group] : Groups) {
    OS << Title;
    if (Group.Launches > 1)
      OS << ", " << Group.Launches << " times";
    OS << '\n';
    std::vector<Row> Rows = {
        {"", "global loads", "global stores", "shared loads", "shared stores",
         "divergent", "active", "", ""},
        {"line", "(sectors each)", "(sectors each)", "(conflicts each)",
         "(conflicts each)", "branches", "lanes", "barriers", "atomics"}};
    for (const auto &[Where, Counts] : Group.Lines)
      Rows.push_back(rowOf(describe(Where), Counts));
    Rows.push_back(rowOf("total", Group.Total));
    printTable(OS, Rows, 0);
  }
}

void printTimes(raw_ostream &OS, ArrayRef<Activity> Times) {
  double All = 0;
  for (const Activity &Each : Times)
    All += Each.Total;
  std::vector<Row> Rows = {
      {"share", "time", "calls", "average", "least", "most", "name"}};
  for (const Activity &Each : Times)
    Rows.push_back({formatv("{0:P1}", Each.Total / std::max(All, 1.0)),
                    describeTime(Each.Total), std::to_string(Each.Calls),
                    describeTime(double(Each.Total) / Each.Calls),
                    describeTime(Each.Least), describeTime(Each.Most),
                    titleOf(Each)});
  printTable(OS, Rows, Rows.front().size() - 1);
}

void printAnalysis(raw_ostream &OS, const Activity &Each, const Target &Gpu) {
  const KernelAnalysis &Kernel = *Each.Kernel;
  Utilization Used = utilizationOf(Each, Gpu);
  // In the order of Limiter.
  constexpr const char *Limits[] = {"threads", "the number of blocks",
                                    "registers", "shared memory"};
  OS << '\n' << titleOf(Each) << '\n';
  OS << formatv("  occupancy   {0:P0}, limited by {1}", Used.Occupancy,
                Limits[size_t(Kernel.Resident.LimitedBy)]);
  if (Used.FilledOccupancy < Used.Occupancy)
    OS << formatv("; the grid fills {0:P1}", Used.FilledOccupancy);
  OS << formatv("\n  resources   {0} registers a thread, {1} bytes of shared "
                "memory a block\n",
                Kernel.Registers ? std::to_string(Kernel.Registers)
                                 : "an unknown number of",
                Kernel.SharedBytes);
  OS << formatv("  bandwidth   {0:f1} GB/s, {1:P0} of the peak", Used.Bandwidth,
                Used.Bandwidth / Used.PeakBandwidth);
  if (2 * Each.Bytes < Kernel.TouchedBytes * Each.Calls)
    OS << "; the cache holds most of its data";
  OS << formatv("\n  arithmetic  {0:f1} GFLOP/s, {1:P0} of the peak\n",
                Used.FlopRate, Used.FlopRate / Used.PeakFlopRate);
  Bottleneck Limit = bottleneckOf(Kernel, Gpu);
  OS << "  bottleneck  "
     << (Limit.Where.Line ? describe(Limit.Where) + ": " : "") << Limit.Cause
     << "\n  try         " << Limit.Advice << '\n';
  if (Kernel.IsPartial)
    OS << "  caution     The model could not follow a call or a loop, so the "
          "time is too short.\n";
}

} // namespace

std::string describePrediction(const Target &Gpu) {
  return formatv(performanceOf(Gpu).IsCalibrated
                     ? "predicted for the {0}, not measured"
                     : "predicted for the {0} from published figures, not "
                       "calibrated",
                 Gpu.Name);
}

std::string renderProfile(const Profile &Run, const Target &Gpu) {
  std::string Text;
  raw_string_ostream OS(Text);
  if (!Run.Times.empty()) {
    OS << "times, " << describePrediction(Gpu) << '\n';
    printTimes(OS, Run.Times);
  }
  if (Run.LacksKernels)
    OS << "the kernels' times are missing: build the program with 'gpuport cc "
          "--profile'\n";
  // A loop that shrinks its grid can have thousands of shapes.
  constexpr unsigned MostAnalysed = 20;
  for (unsigned Shown = 0; const Activity &Each : Run.Times)
    if (Each.Kernel && Shown++ < MostAnalysed)
      printAnalysis(OS, Each, Gpu);
  if (!Text.empty() && !(Run.Launches.empty() && Run.Copies.empty()))
    OS << '\n';
  printCounters(OS, Run.Launches);
  for (const CopyCounts &Copy : Run.Copies)
    OS << formatv("{0} bytes copied {1} at {2}\n", Copy.Bytes, Copy.Direction,
                  describe(Copy.Where));
  return Text;
}

} // namespace gpuport
