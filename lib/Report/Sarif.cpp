#include "Report/Sarif.h"

#include "Report/Json.h"
#include "Report/SourceLines.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace gpuport {
namespace {

std::string uriOf(StringRef Path) {
  std::string Uri = sys::path::is_absolute(Path) ? "file://" : "";
  for (char C : sys::path::remove_leading_dotslash(Path))
    Uri += isAlnum(C) || StringRef("-._~/").contains(C)
               ? std::string(1, C)
               : "%" + toHex(StringRef(&C, 1));
  return Uri;
}

json::Object textOf(StringRef Text) {
  return json::Object{{"text", jsonText(Text)}};
}

json::Object locationOf(const Location &Where, SourceLines &Lines) {
  json::Object Physical{
      {"artifactLocation", json::Object{{"uri", uriOf(Where.File)}}}};
  json::Object Region{{"startLine", Where.Line}};
  if (Where.Column)
    Region["startColumn"] =
        Where.Column - count_if(Lines.at(Where).take_front(Where.Column - 1),
                                [](char C) { return (C & 0xC0) == 0x80; });
  if (Where.Line)
    Physical["region"] = std::move(Region);
  return json::Object{{"physicalLocation", std::move(Physical)}};
}

json::Object resultOf(const Finding &F, SourceLines &Lines) {
  json::Array Places, Related;
  if (!F.Where.File.empty())
    Places.push_back(locationOf(F.Where, Lines));
  for (const RelatedPlace &Note : F.Related) {
    json::Object Place = Note.Where.File.empty()
                             ? json::Object()
                             : locationOf(Note.Where, Lines);
    Place["id"] = Related.size();
    Place["message"] = textOf(Note.Message);
    Related.push_back(std::move(Place));
  }
  return json::Object{
      {"ruleId", F.Check},
      {"level", severityName(F.Level)},
      {"message",
       textOf(F.Help.empty() ? F.Message : F.Message + "\nhelp: " + F.Help)},
      {"locations", std::move(Places)},
      {"relatedLocations", std::move(Related)}};
}

} // namespace

std::string renderSarif(ArrayRef<Finding> Findings, ArrayRef<SarifRule> Rules) {
  json::Array Descriptions, Results;
  for (const SarifRule &Rule : Rules)
    Descriptions.push_back(
        json::Object{{"id", Rule.Check},
                     {"shortDescription", textOf(Rule.Summary)},
                     {"help", textOf(Rule.Explanation)},
                     {"defaultConfiguration",
                      json::Object{{"level", severityName(Rule.Level)}}}});
  SourceLines Lines;
  for (const Finding &F : Findings)
    Results.push_back(resultOf(F, Lines));

  json::Object Driver{{"name", "gpuport"}, {"rules", std::move(Descriptions)}};
  json::Object Run{{"tool", json::Object{{"driver", std::move(Driver)}}},
                   {"columnKind", "unicodeCodePoints"},
                   {"results", std::move(Results)}};
  return formatv(
      "{0:2}\n",
      json::Value(json::Object{
          {"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
          {"version", "2.1.0"},
          {"runs", json::Array{std::move(Run)}}}));
}

} // namespace gpuport
