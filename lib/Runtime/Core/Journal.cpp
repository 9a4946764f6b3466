#include "Runtime/Core/Journal.h"

#include "Runtime/Core/DeviceOutput.h"
#include "Runtime/Core/Process.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Core/Shell.h"

#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <map>
#include <unistd.h>

namespace gpuport::rt {
namespace {

std::string quote(std::string_view Text) {
  std::string Quoted = "\"";
  for (char C : Text) {
    if (C == '"' || C == '\\' || static_cast<unsigned char>(C) < ' ') {
      char Escape[8];
      std::snprintf(Escape, sizeof Escape, "\\u%04x", C);
      Quoted += Escape;
    } else {
      Quoted += C;
    }
  }
  return Quoted + '"';
}

struct JournalFile {
  JournalFile() {
    if (const char *Path = std::getenv("GPUPORT_JOURNAL"))
      Descriptor = open(Path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  }

  int Descriptor = -1;
};

/// Negative without a journal.
int journalFile() { return process().part<JournalFile>().Descriptor; }

struct Tally {
  /// The finding's place among those reported.
  size_t Index;
  uint64_t Count = 1;
};

struct Reported {
  /// Recursive, because a crash is reported from wherever it happens.
  std::recursive_mutex Lock;
  /// By line, severity, check and file.
  std::map<std::tuple<uint32_t, bool, std::string_view, std::string_view>,
           Tally>
      Tallies;
};

Reported &reported() { return process().part<Reported>(); }

auto keyOf(const char *Check, const abi::Site *Where, bool IsError) {
  return std::tuple(Where ? Where->Line : 0, IsError, std::string_view(Check),
                    std::string_view(Where ? Where->File : ""));
}

void print(const Finding &F) {
  std::fprintf(stderr, "%s: %s: %s [%s]\n",
               F.Where ? describe(F.Where).c_str() : "gpuport",
               F.IsError ? "error" : "warning", F.Message.c_str(), F.Check);
  if (!F.Help.empty())
    std::fprintf(stderr, "  help: %s\n", F.Help.c_str());
  if (F.Related)
    std::fprintf(stderr, "%s: note: %s\n", describe(F.Related).c_str(),
                 F.RelatedMessage.c_str());
}

void writeFinding(const Finding &F) {
  JsonObject Record;
  Record.add("check", F.Check)
      .add("severity", F.IsError ? "error" : "warning")
      .addSite(F.Where)
      .add("message", F.Message)
      .add("help", F.Help);
  if (F.Related)
    Record.add("related", JsonObject().addSite(F.Related).add(
                              "message", F.RelatedMessage));
  writeJournal("finding", std::move(Record));
}

} // namespace

JsonObject &JsonObject::addRaw(std::string_view Key, std::string_view Json) {
  if (!Members.empty())
    Members += ',';
  Members += quote(Key) + ':';
  Members += Json;
  return *this;
}

JsonObject &JsonObject::add(std::string_view Key, std::string_view Text) {
  return addRaw(Key, quote(Text));
}

JsonObject &JsonObject::add(std::string_view Key, const JsonObject &Object) {
  return addRaw(Key, Object.text());
}

JsonObject &JsonObject::add(std::string_view Key,
                            std::span<const JsonObject> Objects) {
  std::string List;
  for (const JsonObject &Object : Objects)
    List += (List.empty() ? "" : ",") + Object.text();
  return addRaw(Key, '[' + List + ']');
}

JsonObject &JsonObject::addSite(const abi::Site *Where) {
  if (Where)
    add("file", Where->File)
        .add("line", Where->Line)
        .add("column", Where->Column);
  return *this;
}

void writeJournal(std::string_view Type, JsonObject Record) {
  if (journalFile() < 0)
    return;
  std::string Line = Record.add("type", Type).text() + '\n';
  if (write(journalFile(), Line.data(), Line.size()) != ssize_t(Line.size())) {
    // A run with a hole in its journal could pass for a clean one.
    std::perror("gpuport: cannot write the run's journal");
    std::abort();
  }
}

bool hasJournal() { return journalFile() >= 0; }

void tellUser(const std::string &Note) {
  if (hasJournal())
    return writeJournal("note", JsonObject().add("text", Note));
  std::fflush(stdout);
  std::fprintf(stderr, "gpuport: note: %s\n", Note.c_str());
}

bool countRepeat(const char *Check, const abi::Site *Where, bool IsError,
                 uint64_t Times) {
  Reported &All = reported();
  std::scoped_lock Lock(All.Lock);
  auto Found = All.Tallies.find(keyOf(Check, Where, IsError));
  if (Found == All.Tallies.end())
    return false;
  Found->second.Count += Times;
  return true;
}

void report(const Finding &F) {
  Reported &All = reported();
  std::scoped_lock Lock(All.Lock);
  if (countRepeat(F.Check, F.Where, F.IsError))
    return;
  All.Tallies.emplace(keyOf(F.Check, F.Where, F.IsError),
                      Tally{All.Tallies.size()});
  if (journalFile() < 0)
    print(F);
  else
    writeFinding(F);
  if (F.IsError)
    noteError();
}

uint64_t countDoubtfulFindings() {
  Reported &All = reported();
  std::scoped_lock Lock(All.Lock);
  uint64_t Count = 0;
  for (const auto &[Key, Seen] : All.Tallies)
    if (const auto &[Line, IsError, Check, File] = Key;
        IsError || Check == "global-race")
      Count += Seen.Count;
  return Count;
}

void writeRepeatCounts() {
  Reported &All = reported();
  std::scoped_lock Lock(All.Lock);
  for (const auto &[Key, Seen] : All.Tallies)
    if (Seen.Count > 1)
      writeJournal(
          "count",
          JsonObject().add("finding", Seen.Index).add("count", Seen.Count));
}

void stopProgram(int Status) {
  flushDeviceOutput();
  std::fflush(nullptr);
  writeRepeatCounts();
  _exit(Status);
}

void stopUnsupported(std::string_view What, const abi::Site *Where) {
  report({.Check = "unsupported",
          .Where = Where && !Where->InLibrary ? Where : hostSite(),
          .Message = "the virtual GPU does not model " + std::string(What),
          .Help = "this is a gap of gpuport, and says nothing of the program"});
  stopProgram(3);
}

std::string describe(const abi::Site *Where) {
  if (!Where)
    return "an unknown line";
  return std::string(Where->File) + ':' + std::to_string(Where->Line);
}

} // namespace gpuport::rt

void __gpuport_unsupported_call(const char *Name) {
  gpuport::rt::stopUnsupported(Name);
}
