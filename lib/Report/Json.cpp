#include "Report/Json.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

constexpr int ReportVersion = 1;

json::Object placeToJson(const Location &Where, StringRef Message) {
  return json::Object{{"file", jsonText(Where.File)},
                      {"line", Where.Line},
                      {"column", Where.Column},
                      {"message", jsonText(Message)}};
}

} // namespace

json::Value jsonText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Value toJSON(const Finding &F) {
  json::Array Related;
  for (const RelatedPlace &Place : F.Related)
    Related.push_back(placeToJson(Place.Where, Place.Message));
  json::Object Result = placeToJson(F.Where, F.Message);
  Result["check"] = F.Check;
  Result["severity"] = severityName(F.Level);
  Result["help"] = jsonText(F.Help);
  Result["count"] = F.Count;
  Result["related"] = std::move(Related);
  return Result;
}

std::string renderJsonReport(ArrayRef<Finding> Findings, json::Object Fields) {
  Fields["version"] = ReportVersion;
  Fields["findings"] = json::Array(Findings);
  return formatv("{0:2}\n", json::Value(std::move(Fields)));
}

} // namespace gpuport
