#include "Translate/Project/Statistics.h"

#include "Report/Csv.h"
#include "Report/Json.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

namespace {

using Counts = std::map<std::string, unsigned>;

void printCounts(raw_ostream &OS, StringRef Title, const Counts &Entries) {
  if (Entries.empty())
    return;
  std::multimap<unsigned, StringRef, std::greater<>> Sorted;
  for (const auto &[Name, Count] : Entries)
    Sorted.emplace(Count, Name);
  OS << Title << ":\n";
  for (const auto &[Count, Name] : Sorted)
    OS << formatv("  {0,6}  {1}\n", Count, Name);
}

json::Object countsToJson(const Counts &Entries) {
  json::Object Result;
  for (const auto &[Name, Count] : Entries)
    Result[json::isUTF8(Name) ? Name : json::fixUTF8(Name)] = Count;
  return Result;
}

} // namespace

std::string renderStatistics(const ProjectPort &Port) {
  PortStatistics Total;
  for (const OutputFile &File : Port.Files)
    Total += File.Statistics;
  Counts ByHand;
  for (const Finding &Left : Port.Findings)
    if (Left.Level == Severity::Error)
      ++ByHand[Left.Where.File];

  std::string Text;
  raw_string_ostream OS(Text);
  OS << formatv("Files changed: {0} of {1}\nLines changed: {2} of {3}\nLines "
                "of support code: {4}\n",
                count_if(Port.Files, std::mem_fn(&OutputFile::isChanged)),
                Port.Files.size(), Total.ChangedLines, Total.Lines,
                Total.SupportLines);
  printCounts(OS, "Ported", Total.Ported);
  printCounts(OS, "Rewritten to keep their meaning", Total.Rewrites);
  printCounts(OS, "Not ported", Total.Unported);
  printCounts(OS, "Places to port by hand", ByHand);
  if (ByHand.empty())
    OS << "Nothing is left to port by hand.\n";
  return Text;
}

std::string renderStatisticsCsv(const ProjectPort &Port) {
  std::string Text = "file,kind,name,count\n";
  for (const OutputFile &File : Port.Files) {
    const PortStatistics &Stats = File.Statistics;
    auto AddRows = [&](StringRef Kind, const Counts &Entries) {
      for (const auto &[Name, Count] : Entries)
        Text +=
            formatv("{0},{1},{2},{3}\n", csvCell(File.From, Quoting::Always),
                    Kind, csvCell(Name, Quoting::Always), Count);
    };
    if (Stats.Lines > 0)
      AddRows("lines", {{"total", Stats.Lines},
                        {"changed", Stats.ChangedLines},
                        {"support", Stats.SupportLines}});
    AddRows("ported", Stats.Ported);
    AddRows("rewritten", Stats.Rewrites);
    AddRows("unported", Stats.Unported);
  }
  return Text;
}

json::Array filesToJson(const ProjectPort &Port) {
  json::Array Files;
  for (const OutputFile &File : Port.Files)
    Files.push_back(
        json::Object{{"file", jsonText(File.From)},
                     {"output", jsonText(File.To)},
                     {"changed", File.isChanged()},
                     {"lines", File.Statistics.Lines},
                     {"changed_lines", File.Statistics.ChangedLines},
                     {"ported", countsToJson(File.Statistics.Ported)},
                     {"rewritten", countsToJson(File.Statistics.Rewrites)},
                     {"unported", countsToJson(File.Statistics.Unported)}});
  return Files;
}

} // namespace gpuport
