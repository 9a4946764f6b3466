#include "Execute/Bottleneck.h"
#include "Execute/ProfileReport.h"
#include "Report/Json.h"
#include "Target/Performance.h"

using namespace llvm;

namespace gpuport {
namespace {

json::Object at(const Location &Where, json::Object Fields) {
  if (!Where.File.empty()) {
    Fields["file"] = jsonText(Where.File);
    Fields["line"] = Where.Line;
    Fields["column"] = Where.Column;
  }
  return Fields;
}

json::Object extentFields(Extent Size) {
  return json::Object{{"x", Size.X}, {"y", Size.Y}, {"z", Size.Z}};
}

json::Object counterFields(const Counters &Counts) {
  json::Object Fields;
  for (const auto &[Name, Count] : Counts)
    Fields[Name] = Count;
  return Fields;
}

json::Value sampleFields(const LaneSample &Sample) {
  json::Array Lanes;
  for (auto [Lane, Value] : Sample.Values)
    Lanes.push_back(json::Object{{"lane", Lane}, {"value", Value}});
  return json::Object{{"kind", Sample.Kind},
                      {"bytes", Sample.Bytes},
                      {"cost", Sample.Cost},
                      {"lanes", std::move(Lanes)}};
}

json::Value lineFields(const LineCounts &Line) {
  return at(Line.Where,
            json::Object{{"counters", counterFields(Line.Counts)},
                         {"samples",
                          json::Array(map_range(Line.Samples, sampleFields))}});
}

json::Value launchFields(const LaunchCounts &Launch) {
  return at(Launch.Where,
            json::Object{
                {"name", jsonText(Launch.Name)},
                {"grid", extentFields(Launch.Grid)},
                {"block", extentFields(Launch.Block)},
                {"warp_size", Launch.WarpSize},
                {"counters", counterFields(Launch.Counts)},
                {"lines", json::Array(map_range(Launch.Lines, lineFields))}});
}

json::Value copyFields(const CopyCounts &Copy) {
  return at(Copy.Where,
            json::Object{{"direction", Copy.Direction}, {"bytes", Copy.Bytes}});
}

json::Object kernelFields(const Activity &Each, const Target &Gpu) {
  const KernelAnalysis &Kernel = *Each.Kernel;
  Utilization Used = utilizationOf(Each, Gpu);
  Bottleneck Limit = bottleneckOf(Kernel, Gpu);
  json::Object Bounds;
  for (auto [Which, Bound] : enumerate(Kernel.Bounds))
    Bounds[nameOf(Resource(Which))] = Bound;
  return json::Object{
      {"grid", extentFields(Kernel.Grid)},
      {"block", extentFields(Kernel.Block)},
      {"shared_bytes", Kernel.SharedBytes},
      {"registers", Kernel.Registers ? json::Value(Kernel.Registers) : nullptr},
      {"occupancy", Used.Occupancy},
      {"filled_occupancy", Used.FilledOccupancy},
      {"occupancy_limiter", nameOf(Kernel.Resident.LimitedBy)},
      {"gb_per_second", Used.Bandwidth},
      {"peak_gb_per_second", Used.PeakBandwidth},
      {"gflop_per_second", Used.FlopRate},
      {"peak_gflop_per_second", Used.PeakFlopRate},
      {"bounds_ns", std::move(Bounds)},
      {"partial", Kernel.IsPartial},
      {"bottleneck", at(Limit.Where, json::Object{{"name", Limit.Name},
                                                  {"message", Limit.Cause},
                                                  {"help", Limit.Advice}})}};
}

} // namespace

json::Object timeFields(const Profile &Run, const Target &Gpu) {
  double All = 0;
  for (const Activity &Each : Run.Times)
    All += Each.Total;
  json::Array Activities;
  for (const Activity &Each : Run.Times) {
    json::Object Fields{{"name", jsonText(Each.Name)},
                        {"share", Each.Total / std::max(All, 1.0)},
                        {"calls", Each.Calls},
                        {"total_ns", Each.Total},
                        {"average_ns", Each.Total / Each.Calls},
                        {"least_ns", Each.Least},
                        {"most_ns", Each.Most},
                        {"bytes", Each.Bytes},
                        {"flops", Each.Flops}};
    if (Each.Kernel)
      Fields["kernel"] = kernelFields(Each, Gpu);
    Activities.push_back(std::move(Fields));
  }
  return json::Object{{"target", Gpu.Name},
                      {"calibrated", performanceOf(Gpu).IsCalibrated},
                      {"activities", std::move(Activities)}};
}

json::Object profileFields(const Profile &Run, const Target &Gpu) {
  return json::Object{
      {"kernels", json::Array(map_range(Run.Launches, launchFields))},
      {"copies", json::Array(map_range(Run.Copies, copyFields))},
      {"times", timeFields(Run, Gpu)}};
}

} // namespace gpuport
