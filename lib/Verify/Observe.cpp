#include "Verify/Observe.h"

#include "Support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

/// The files below \p Root, by the names that the program had for them.
static std::map<std::string, std::string>
writtenFiles(StringRef Root, StringRef WorkingFolder) {
  SmallString<256> Working;
  std::ignore =
      sys::fs::real_path(WorkingFolder.empty() ? "." : WorkingFolder, Working);
  std::string Prefix = Working.str().rtrim('/').str() + "/";
  std::map<std::string, std::string> Files;
  for (const auto &[Below, Path] : filesBelow(Root)) {
    std::string Name = "/" + Below;
    Files[Name.starts_with(Prefix) ? Name.substr(Prefix.size()) : Name] = Path;
  }
  return Files;
}

Expected<Observation> observe(ProcessRequest Process,
                              const RecordRequest &Record) {
  std::string Home = absolutePath(Record.Home);
  Process.InputFile = joinPath(Home, "input");
  append_values(
      Process.Environment, formatv("{0}={1}", record::FolderVariable, Home),
      formatv("{0}={1}", record::LimitVariable, Record.Limit),
      formatv("{0}={1}", record::TraceVariable, Record.Variant.TraceFrom),
      formatv("{0}={1}", record::UnevenClockVariable,
              int(Record.Variant.UnevenClock)),
      // malloc then gives zeros, and not whatever each side's runtime left.
      "GLIBC_TUNABLES=glibc.malloc.perturb=255:glibc.malloc.tcache_count=0");
  if (Process.Confined)
    Process.Confined->Writable.push_back(Home);
  if (Error E = writeFile(Process.InputFile, Record.Input))
    return E;
  Observation Seen = {.Executable = Process.Arguments.front()};
  if (Error E = runProgram(Process).moveInto(Seen.Run))
    return E;
  if (Error E = Recording::read(joinPath(Home, record::RecordName))
                    .moveInto(Seen.Record))
    return E;
  SmallString<256> Root;
  std::ignore = sys::fs::real_path(joinPath(Home, record::FilesName), Root);
  Seen.PrivateRoot = Root.str();
  Seen.Files = writtenFiles(Root, Process.WorkingFolder);
  return Seen;
}

} // namespace gpuport
