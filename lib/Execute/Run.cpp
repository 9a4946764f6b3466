#include "Execute/Run.h"

#include "Execute/TimeAccount.h"
#include "Support/Error.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace gpuport {
namespace {

std::string textOf(const json::Object &Record, StringRef Key) {
  return Record.getString(Key).value_or("").str();
}

Location placeOf(const json::Object &Record) {
  return {textOf(Record, "file"),
          unsigned(Record.getInteger("line").value_or(0)),
          unsigned(Record.getInteger("column").value_or(0))};
}

Finding findingOf(const json::Object &Record) {
  Finding F = {textOf(Record, "check"),
               textOf(Record, "severity") == "error" ? Severity::Error
                                                     : Severity::Warning,
               placeOf(Record), textOf(Record, "message"),
               textOf(Record, "help")};
  if (const json::Object *Other = Record.getObject("related"))
    F.Related.push_back({placeOf(*Other), textOf(*Other, "message")});
  return F;
}

void readJournal(StringRef Journal, RunResult &Result) {
  for (StringRef Line : split(Journal, '\n')) {
    // A program that was killed may have left half a line.
    std::optional<json::Value> Parsed = expectedToOptional(
        json::isUTF8(Line) ? json::parse(Line)
                           : json::parse(json::fixUTF8(Line)));
    json::Object *Record = Parsed ? Parsed->getAsObject() : nullptr;
    if (!Record)
      continue;
    std::string Type = textOf(*Record, "type");
    if (Type == "finding") {
      Result.Findings.push_back(findingOf(*Record));
    } else if (Type != "count") {
      Result.Records.push_back(std::move(*Record));
    } else if (uint64_t Index = Record->getInteger("finding").value_or(-1);
               Index < Result.Findings.size()) {
      Result.Findings[Index].Count = Record->getInteger("count").value_or(1);
    }
  }
}

Finding explainFailedWrite(const FailedWrite &Failed) {
  return {"limit",
          Severity::Error,
          {},
          formatv("the program could not write '{0}': {1}", Failed.Path,
                  Failed.IsDueToProtection
                      ? "the protection of your files does not allow it"
                      : strerror(Failed.Problem)),
          Failed.IsDueToProtection
              ? "have it write below its working folder; 'gpuport doctor "
                "protection' names the protection in force"
              : "what it would have written there cannot be compared, so "
                "create the folder or give it another path"};
}

std::optional<Finding> explainEnding(const ProcessResult &Process,
                                     const ProcessLimits &Limits,
                                     const TimeAccount &Time) {
  auto Limit = [](std::string Message, std::string Help) {
    return Finding{"limit",
                   Severity::Error,
                   {},
                   "the program was stopped " + std::move(Message),
                   std::move(Help)};
  };
  switch (Process.Ending) {
  case ProcessResult::Exited:
    return std::nullopt;
  case ProcessResult::TimeLimit:
    return Limit(formatv("at the time limit of {0} s", Limits.Seconds),
                 Time.explain());
  case ProcessResult::MemoryLimit:
    return Limit(
        formatv("at the memory limit of {0} MB", Limits.MemoryBytes >> 20),
        "raise --max-memory or use a smaller input; checks take up to "
        "six times the program's device memory");
  case ProcessResult::OutputLimit:
    return Limit(
        formatv("at the output limit of {0} MB", Limits.OutputBytes >> 20),
        "look for a loop that prints without end, or raise --max-output");
  case ProcessResult::CrowdedOut:
    return Limit(formatv("at the memory limit of {0} MB, which it shares",
                         Limits.MemoryBytes >> 20),
                 "raise --max-memory, or run fewer programs at once");
  case ProcessResult::WriteFailed:
    return explainFailedWrite(Process.FailedWrites.front());
  case ProcessResult::DiskLimit:
    return Limit("for writing too much to disk",
                 "look for a loop that writes without end");
  case ProcessResult::ThreadLimit:
    return Limit(
        formatv("at the limit of {0} host threads", Sandbox::MostThreads),
        "look for a loop that starts threads without end");
  case ProcessResult::Signalled:
    if (Process.Code == SIGSYS)
      return Limit("for starting a process",
                   "a submission runs as one process");
    if (Process.Code == SIGKILL)
      return Limit("by the system", "the machine may have run out of memory");
    if (is_contained({SIGHUP, SIGINT, SIGTERM}, Process.Code))
      return Limit(formatv("from outside: {0}", strsignal(Process.Code)),
                   "a person or a job scheduler ended it; run it again");
    return Finding{
        "crash",
        Severity::Error,
        {},
        formatv("the program crashed: {0}", strsignal(Process.Code)),
        "build it with 'gpuport cc -g' and run it in gdb to find the "
        "line"};
  }
  llvm_unreachable("unknown ending");
}

/// The program could shorten the file, or put a pipe or a link in its place.
abi::Activity readActivity(const std::string &Path) {
  abi::Activity Now = {};
  int File = open(Path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (File >= 0) {
    std::ignore = pread(File, &Now, sizeof Now, 0);
    close(File);
  }
  return Now;
}

bool isOurs(const Finding &F) {
  return F.Check == "unsupported" || F.Check == "limit";
}

} // namespace

RunVerdict verdictOf(const RunResult &Result) {
  // A fault is certain, whatever stopped the program afterwards.
  if (any_of(Result.Findings, [](const Finding &F) {
        return F.Level == Severity::Error && !isOurs(F);
      }))
    return RunVerdict::Fault;
  if (any_of(Result.Findings, isOurs))
    return RunVerdict::Unsupported;
  return Result.Process.succeeded() ? RunVerdict::Ok : RunVerdict::Failed;
}

StringRef verdictName(RunVerdict Verdict) {
  constexpr StringRef Names[] = {"ok", "fault", "failed", "unsupported"};
  return Names[static_cast<int>(Verdict)];
}

Expected<RunResult> runProgram(ProcessRequest Request) {
  Expected<TemporaryFolder> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  std::string JournalPath = absolutePath(Folder->file("journal"));
  std::string ActivityPath = absolutePath(Folder->file("activity"));
  TimeAccount Time;
  auto Reset = [&]() -> Error {
    Time = {};
    if (Error E = writeFile(JournalPath, ""))
      return E;
    return writeFile(ActivityPath, std::string(sizeof(abi::Activity), 0));
  };
  if (Error E = Reset())
    return E;
  Request.Environment.push_back("GPUPORT_JOURNAL=" + JournalPath);
  Request.Environment.push_back(abi::ActivityVariable + ("=" + ActivityPath));
  Request.DescribeProgress = [&](double Seconds) {
    Time.look(readActivity(ActivityPath), Seconds);
    return Time.progress();
  };
  if (Request.Confined)
    Request.Confined->Writable.push_back(absolutePath(Folder->path()));
  if (Request.Private)
    Request.Private->Shared.push_back(Folder->path());
  // What has been shown or typed cannot be taken back.
  if (!Request.ForwardOutput && !Request.InputFile.empty())
    Request.BeforeRestart = Reset;
  RunResult Result;
  if (Error E = runProcess(Request).moveInto(Result.Process))
    return E;
  Expected<std::string> Journal = readFile(JournalPath);
  if (!Journal)
    return Journal.takeError();
  readJournal(*Journal, Result);

  // A program that gives up cannot be expected to tidy up first.
  if (!Result.Process.succeeded())
    erase_if(Result.Findings,
             [](const Finding &F) { return F.Check == "device-leak"; });
  std::optional<Finding> Ending =
      explainEnding(Result.Process, Request.Limits, Time);
  if (Ending && none_of(Result.Findings, [&](const Finding &F) {
        return F.Check == Ending->Check;
      }))
    Result.Findings.push_back(std::move(*Ending));
  Result.Verdict = verdictOf(Result);
  return Result;
}

} // namespace gpuport
