#include "Execute/Profile.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;

namespace gpuport {
namespace {

using Counters = StringMap<int64_t>;
using Place = std::pair<std::string, int64_t>;

struct LaunchGroup {
  unsigned Launches = 0;
  Counters Total;
  std::map<Place, Counters> Lines;
};

Place placeOf(const json::Object &Record) {
  return {Record.getString("file").value_or("").str(),
          Record.getInteger("line").value_or(0)};
}

std::string describe(const Place &Where) {
  return formatv("{0}:{1}", Where.first, Where.second);
}

void addCounters(Counters &Sum, const json::Object &Record) {
  if (const json::Object *Counts = Record.getObject("counters"))
    for (const auto &[Name, Count] : *Counts)
      Sum[Name] += Count.getAsInteger().value_or(0);
}

/// "512 (4.0)": the requests, and the cost of each.
std::string perRequest(const Counters &Counts, const Twine &Prefix,
                       StringRef Cost) {
  int64_t Requests = Counts.lookup((Prefix + "_requests").str());
  if (!Requests)
    return "";
  return formatv("{0} ({1:f1})", Requests,
                 double(Counts.lookup((Prefix + "_" + Cost).str())) / Requests);
}

std::vector<std::string> rowOf(std::string Label, const Counters &Counts) {
  auto Number = [&](StringRef Name) {
    return Counts.lookup(Name) ? std::to_string(Counts.lookup(Name)) : "";
  };
  int64_t Slots = Counts.lookup("lane_slots");
  return {std::move(Label),
          perRequest(Counts, "global_load", "sectors"),
          perRequest(Counts, "global_store", "sectors"),
          perRequest(Counts, "shared_load", "conflicts"),
          perRequest(Counts, "shared_store", "conflicts"),
          Number("divergent_branches"),
          Slots
              ? formatv("{0:P0}", double(Counts.lookup("active_lanes")) / Slots)
                    .str()
              : "",
          Number("barriers"),
          Number("atomics")};
}

/// Leaves out the columns in which the last row, the total, has nothing.
void printTable(raw_ostream &OS, ArrayRef<std::vector<std::string>> Rows) {
  std::vector<size_t> Widths(Rows.front().size());
  for (const std::vector<std::string> &Row : Rows)
    for (auto [Width, Cell] : zip_equal(Widths, Row))
      Width = std::max(Width, Cell.size());
  for (const std::vector<std::string> &Row : Rows) {
    std::string Text;
    raw_string_ostream Line(Text);
    Line << "  " << left_justify(Row.front(), Widths.front());
    for (size_t I = 1; I < Row.size(); ++I)
      if (!Rows.back()[I].empty())
        Line << "  " << right_justify(Row[I], Widths[I]);
    OS << StringRef(Text).rtrim() << '\n';
  }
}

void printGroup(raw_ostream &OS, StringRef Title, const LaunchGroup &Group) {
  OS << Title;
  if (Group.Launches > 1)
    OS << ", " << Group.Launches << " times";
  OS << '\n';
  std::vector<std::vector<std::string>> Rows = {
      {"", "global loads", "global stores", "shared loads", "shared stores",
       "divergent", "active", "", ""},
      {"line", "(sectors each)", "(sectors each)", "(conflicts each)",
       "(conflicts each)", "branches", "lanes", "barriers", "atomics"}};
  for (const auto &[Where, Counts] : Group.Lines)
    Rows.push_back(rowOf(describe(Where), Counts));
  Rows.push_back(rowOf("total", Group.Total));
  printTable(OS, Rows);
}

} // namespace

Profile profileOf(const RunResult &Run) {
  Profile Counts;
  for (const json::Object &Record : Run.Records) {
    std::optional<StringRef> Type = Record.getString("type");
    if (Type != "kernel" && Type != "copies")
      continue;
    json::Object Entry = Record;
    Entry.erase("type");
    (Type == "kernel" ? Counts.Kernels : Counts.Copies)
        .push_back(std::move(Entry));
  }
  return Counts;
}

std::string renderProfile(const Profile &Counts) {
  MapVector<std::string, LaunchGroup, StringMap<unsigned>> Groups;
  for (const json::Value &Entry : Counts.Kernels) {
    const json::Object &Kernel = *Entry.getAsObject();
    LaunchGroup &Group = Groups[formatv("kernel {0}, launched at {1}",
                                        Kernel.getString("name").value_or(""),
                                        describe(placeOf(Kernel)))];
    ++Group.Launches;
    addCounters(Group.Total, Kernel);
    if (const json::Array *Lines = Kernel.getArray("lines"))
      for (const json::Value &Line : *Lines)
        if (const json::Object *Record = Line.getAsObject())
          addCounters(Group.Lines[placeOf(*Record)], *Record);
  }

  std::string Text;
  raw_string_ostream OS(Text);
  for (const auto &[Title, Group] : Groups)
    printGroup(OS, Title, Group);
  for (const json::Value &Entry : Counts.Copies) {
    const json::Object &Copy = *Entry.getAsObject();
    OS << formatv(
        "{0} bytes copied {1} at {2}\n", Copy.getInteger("bytes").value_or(0),
        Copy.getString("direction").value_or(""), describe(placeOf(Copy)));
  }
  return Text;
}

} // namespace gpuport
