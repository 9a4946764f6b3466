#include "Grade/Expected.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

constexpr int64_t FormatVersion = 1;

static Error damaged(StringRef Path) {
  return usageError("'" + Path + "' is damaged, or from a newer gpuport");
}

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
    return damaged(Path);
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

static std::string hexOf(const Layout &Kinds) {
  return toHex({reinterpret_cast<const uint8_t *>(Kinds.data()), Kinds.size()});
}

static Layout layoutOf(StringRef Hex) {
  Layout Kinds;
  if (std::string Bytes; tryGetFromHex(Hex, Bytes))
    for (char Kind : Bytes)
      Kinds.push_back(abi::ValueKind(Kind));
  return Kinds;
}

Error saveTypes(const Layouts::Declarations &Types, StringRef Path) {
  json::Object Parameters, Variables;
  for (const auto &[Parameter, Kinds] : Types.Parameters)
    Parameters[Parameter.first + " " + utostr(Parameter.second)] = hexOf(Kinds);
  for (const auto &[Name, Kinds] : Types.Variables)
    Variables[Name] = hexOf(Kinds);
  json::Value All = json::Object{{"version", FormatVersion},
                                 {"widens_floats", Types.WidensFloats},
                                 {"parameters", std::move(Parameters)},
                                 {"variables", std::move(Variables)}};
  return writeFile(Path, formatv("{0:2}\n", All).str());
}

Expected<Layouts::Declarations> loadTypes(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  json::Value All = expectedToOptional(json::parse(*Text)).value_or(nullptr);
  json::Path::Root Where;
  json::ObjectMapper Read(All, Where);
  int64_t Version = 0;
  Layouts::Declarations Types;
  std::map<std::string, std::string> Parameters, Variables;
  if (!Read || !Read.map("version", Version) || Version != FormatVersion ||
      !Read.map("widens_floats", Types.WidensFloats) ||
      !Read.map("parameters", Parameters) || !Read.map("variables", Variables))
    return damaged(Path);
  for (const auto &[Parameter, Hex] : Parameters) {
    auto [Symbol, Place] = StringRef(Parameter).split(' ');
    if (uint64_t Index = 0; to_integer(Place, Index))
      Types.Parameters[{Symbol.str(), Index}] = layoutOf(Hex);
  }
  for (const auto &[Name, Hex] : Variables)
    Types.Variables[Name] = layoutOf(Hex);
  return Types;
}

} // namespace gpuport
