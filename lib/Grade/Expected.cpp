#include "Grade/Expected.h"

#include "Execute/Stage.h"
#include "Support/Files.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

constexpr int64_t FormatVersion = 1;

Error saveExpected(const Observation &Solution, StringRef Folder) {
  json::Array Records;
  for (const json::Object &Record : Solution.Run.Records)
    if (is_contained({"work", "upload", "download"},
                     Record.getString("type").value_or("").str()))
      Records.push_back(json::Object(Record));
  json::Object Summary{{"version", FormatVersion},
                       {"exit_status", Solution.Run.Process.Code},
                       {"device", Solution.DeviceName},
                       {"executable", Solution.Executable},
                       {"sources", Solution.SourcePaths},
                       {"records", std::move(Records)}};
  for (const auto &[Name, Path] : Solution.Files) {
    Expected<std::string> Contents = readFile(Path);
    if (!Contents)
      return Contents.takeError();
    if (Error E = writeFile(joinPath(Folder + "/files", Name), *Contents))
      return E;
  }
  if (Error E =
          writeFile(joinPath(Folder, "output"), Solution.Run.Process.Output))
    return E;
  if (Error E = writeFile(joinPath(Folder, "record"),
                          Solution.Record->File->getBuffer()))
    return E;
  return writeFile(joinPath(Folder, "result.json"),
                   formatv("{0:2}\n", json::Value(std::move(Summary))).str());
}

Expected<Observation> loadExpected(StringRef Folder) {
  std::string Path = joinPath(Folder, "result.json");
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  Observation Solution = {.Files = filesBelow(joinPath(Folder, "files"))};
  json::Value Summary =
      expectedToOptional(json::parse(*Text)).value_or(nullptr);
  json::Path::Root Where;
  json::ObjectMapper Read(Summary, Where);
  int64_t Version = 0;
  if (!Read || !Read.map("version", Version) || Version != FormatVersion ||
      !Read.map("exit_status", Solution.Run.Process.Code) ||
      !Read.map("device", Solution.DeviceName) ||
      !Read.map("executable", Solution.Executable) ||
      !Read.map("sources", Solution.SourcePaths) ||
      !Summary.getAsObject()->getArray("records"))
    return usageError("'" + Path + "' is damaged, or from a newer gpuport");
  for (json::Value &Record : *Summary.getAsObject()->getArray("records"))
    if (json::Object *Fields = Record.getAsObject())
      Solution.Run.Records.push_back(std::move(*Fields));
  if (Error E = readFile(joinPath(Folder, "output"))
                    .moveInto(Solution.Run.Process.Output))
    return E;
  if (Error E =
          Recording::read(joinPath(Folder, "record")).moveInto(Solution.Record))
    return E;
  return Solution;
}

} // namespace gpuport
