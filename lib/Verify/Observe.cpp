#include "Verify/Observe.h"

#include "Support/Files.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

Expected<Observation> observe(ProcessRequest Process,
                              const RecordRequest &Record) {
  // The one folder in which the program really writes.
  std::string Home = absolutePath(joinPath(Record.Home, "shared"));
  Process.Private = {.Folder = joinPath(Record.Home, "files"),
                     .Shared = {Home},
                     .BestEffort = Record.ForGrading};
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
  Seen.Files = Seen.Run.Process.Changes.Written;
  return Seen;
}

} // namespace gpuport
