#include "Verify/Render.h"

#include "Execute/Bottleneck.h"
#include "Execute/ProfileReport.h"
#include "Report/Json.h"
#include "Verify/RenderProof.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

#include <set>

using namespace llvm;

namespace gpuport {
namespace {

constexpr unsigned LabelWidth = 14, VerdictWidth = 14;

std::string describeSide(const SideReport &Side) {
  std::string Text =
      Side.Sources.empty() ? "" : Side.Sources.front().Path + ", ";
  if (Side.RanOn.empty())
    return Text + "not run";
  Text += "on a " + Side.RanOn;
  return Side.Launches ? Text + ", " + countOf(*Side.Launches, "launch") : Text;
}

std::string describe(const FirstLaunch &First) {
  return formatv("launch {0}, of '{1}' at {2}:{3}: {4}", First.Number,
                 First.Kernel, First.InOriginal.File, First.InOriginal.Line,
                 First.Message);
}

/// Those of the original, and those of the port that it does not have.
std::vector<std::string> kernelsNeverRun(const Verification &Report) {
  std::vector<std::string> All;
  std::set<StringRef> Listed;
  for (const SideReport *Side : {&Report.Cuda, &Report.Hip})
    for (const Coverage::Kernel &Each : Side->Covered
                                            ? ArrayRef(Side->Covered->Kernels)
                                            : ArrayRef<Coverage::Kernel>())
      if (!Each.Ran && Listed.insert(Each.Name).second)
        All.push_back(formatv("the kernel '{0}' at {1}:{2}", Each.Name,
                              Each.Where.File, Each.Where.Line));
  return All;
}

/// "add.cu:7-9, 14; add.cuh:3".
std::string linesNeverRun(const SideReport &Side) {
  constexpr size_t MostShown = 12;
  if (!Side.Covered)
    return "";
  ArrayRef<Coverage::Lines> All = Side.Covered->NotExecuted;
  std::string Text;
  StringRef Before;
  for (const auto &[File, First, Last] : All.take_front(MostShown)) {
    Text += File == Before ? ", " : (Text.empty() ? "" : "; ") + File + ":";
    Text += utostr(First) + (Last > First ? "-" + utostr(Last) : "");
    Before = File;
  }
  if (All.size() > MostShown)
    Text += ", and " + countOf(All.size() - MostShown, "more place");
  return Text;
}

/// Each kernel's predicted time on both sides, over all its launches.
std::vector<std::string> kernelTimes(const Verification &Report) {
  constexpr size_t MostShown = 8;
  std::array Sides = {profileOf(Report.Cuda.Run), profileOf(Report.Hip.Run)};
  MapVector<StringRef, std::array<int64_t, 2>> Totals;
  for (auto [Side, Run] : enumerate(Sides))
    for (const Activity &Each : Run.Times)
      if (Each.Kernel)
        Totals[Each.Name][Side] += Each.Total;
  std::vector<std::string> Lines;
  for (auto [Name, Times] : Totals)
    if (Times[0] && Times[1] && Lines.size() < MostShown)
      Lines.push_back(formatv("{0}: {1} on {2}, {3} on {4} (not calibrated)",
                              Name, describeTime(Times[0]),
                              Report.Cuda.Gpu->Name, describeTime(Times[1]),
                              Report.Hip.Gpu->Name));
  return Lines;
}

/// What a reader of a table must know of a program that agrees.
std::vector<std::string> remarksOf(const Verification &Report) {
  std::vector<std::string> All;
  All.reserve(Report.Found.Allowances.size());
  for (const Allowance &Each : Report.Found.Allowances)
    All.push_back(Each.Message);
  append_range(All, Report.Found.Notes);
  return All;
}

StringRef kindName(Difference::KindType Kind) {
  constexpr std::array<StringLiteral, 8> Names = {
      "compile",     "fault",  "launches",      "device-result",
      "exit-status", "output", "device-output", "file"};
  return Names[Kind];
}

json::Array jsonTexts(ArrayRef<std::string> Texts) {
  return json::Array(map_range(Texts, jsonText));
}

json::Object sideFields(const SideReport &Side) {
  json::Object Fields{
      {"ran_on",
       Side.RanOn.empty() ? json::Value(nullptr) : jsonText(Side.RanOn)},
      {"files", json::Array(map_range(Side.Sources, [](const SourceFile &File) {
         return jsonText(File.Path);
       }))}};
  if (!Side.RanOn.empty()) {
    Fields["verdict"] = verdictName(Side.Run.Verdict);
    if (Side.Run.Process.Ending == ProcessResult::Exited)
      Fields["exit_status"] = Side.Run.Process.Code;
  }
  if (Side.Launches)
    Fields["launches"] = *Side.Launches;
  if (Profile Run = profileOf(Side.Run);
      !Run.Times.empty() && !Run.LacksKernels)
    Fields["times"] = timeFields(Run, *Side.Gpu);
  if (!Side.Covered)
    return Fields;
  json::Array Kernels, Lines;
  for (const Coverage::Kernel &Each : Side.Covered->Kernels)
    if (!Each.Ran)
      Kernels.push_back(json::Object{{"name", jsonText(Each.Name)},
                                     {"file", jsonText(Each.Where.File)},
                                     {"line", Each.Where.Line}});
  for (const auto &[File, First, Last] : Side.Covered->NotExecuted)
    Lines.push_back(json::Object{
        {"file", jsonText(File)}, {"first", First}, {"last", Last}});
  Fields["kernels_not_run"] = std::move(Kernels);
  Fields["lines_not_executed"] = std::move(Lines);
  return Fields;
}

} // namespace

std::vector<Statement> statementsOf(const Verification &Report) {
  const Comparison &Found = Report.Found;
  std::vector<Statement> All;
  auto AddEach = [&](StringRef Label, ArrayRef<std::string> Texts) {
    for (const std::string &Text : Texts)
      All.push_back({Label, Text});
  };
  for (const Difference &Each : Found.Doubts)
    All.push_back({"cannot tell", Each.Message, Each.Detail});
  for (const Difference &Each : Found.Differences)
    All.push_back({"difference", Each.Message, Each.Detail});
  if (Report.First)
    All.push_back({"first seen in", describe(*Report.First)});
  if (!Report.Found.Cause.empty())
    All.push_back({"likely cause", Report.Found.Cause});
  addProofStatements(Report, All);
  for (const SideReport *Side : {&Report.Cuda, &Report.Hip})
    All.push_back({languageName(Side->Gpu->Lang), describeSide(*Side)});
  if (!Found.Compared.empty()) {
    All.push_back({"compared", join(Found.Compared, ", ")});
    All.push_back({"tolerance", "integers exactly, " + Report.Tolerance});
  }
  for (const Allowance &Each : Found.Allowances)
    All.push_back({"allowed", Each.Message, Each.Detail});
  AddEach("ignored", Report.Ignored);
  AddEach("never ran", kernelsNeverRun(Report));
  if (std::string Lines = linesNeverRun(Report.Cuda); !Lines.empty())
    All.push_back({"not executed", Lines});
  AddEach("note", Found.Notes);
  AddEach("predicted", kernelTimes(Report));
  return All;
}

void printVerdict(raw_ostream &OS, Verdict Value) {
  constexpr std::array Colors = {raw_ostream::GREEN, raw_ostream::YELLOW,
                                 raw_ostream::RED};
  WithColor(OS, Colors[unsigned(Value)], /*Bold=*/true) << verdictName(Value);
}

void printVerification(raw_ostream &OS, const Verification &Report) {
  OS << Report.Name << ": ";
  printVerdict(OS, Report.Result);
  OS << '\n';
  for (const auto &[Label, Text, Detail] : statementsOf(Report)) {
    OS << "  " << left_justify(Label, LabelWidth) << Text << '\n';
    for (StringRef Line : Detail) {
      OS.indent(LabelWidth + 4);
      WithColor(OS, Line[0] == '-'   ? raw_ostream::RED
                    : Line[0] == '+' ? raw_ostream::GREEN
                                     : raw_ostream::SAVEDCOLOR)
          << Line;
      OS << '\n';
    }
  }
}

void printTable(raw_ostream &OS, ArrayRef<Verification> Reports) {
  unsigned Width = StringRef("program").size();
  for (const Verification &Report : Reports)
    Width = std::max<unsigned>(Width, Report.Name.size());
  Width += 2;
  OS << left_justify("program", Width) << left_justify("verdict", VerdictWidth)
     << "compared, or why not\n";
  std::set<std::string> Conditions;
  auto IsCommon = [&](const std::string &Note) {
    return all_of(Reports, [&](const Verification &Report) {
      return is_contained(remarksOf(Report), Note);
    });
  };
  for (const Verification &Report : Reports) {
    bool Agrees = Report.Result == Verdict::Equivalent;
    OS << left_justify(Report.Name, Width);
    printVerdict(OS, Report.Result);
    OS.indent(VerdictWidth - verdictName(Report.Result).size());
    OS << (Agrees ? join(Report.Found.Compared, ", ") : Report.reason())
       << '\n';
    if (std::string Summary = summarizeProof(Report);
        Agrees && !Summary.empty())
      OS.indent(Width + VerdictWidth) << Summary << '\n';
    for (const std::string &Ignored : Report.Ignored)
      OS.indent(Width + VerdictWidth) << "ignored: " << Ignored << '\n';
    for (const std::string &Kernel : kernelsNeverRun(Report))
      OS.indent(Width + VerdictWidth) << "never ran: " << Kernel << '\n';
    if (std::string Lines = linesNeverRun(Report.Cuda); !Lines.empty())
      OS.indent(Width + VerdictWidth) << "not executed: " << Lines << '\n';
    for (const std::string &Note : remarksOf(Report))
      if (!IsCommon(Note))
        OS.indent(Width + VerdictWidth) << "note: " << Note << '\n';
      else
        Conditions.insert("for every program: " + Note);
    if (!Report.Cuda.RanOn.empty() && !Report.Hip.RanOn.empty())
      Conditions.insert(
          formatv("{0} on a {1}, {2} on a {3}; integers exactly, {4}",
                  languageName(Report.Cuda.Gpu->Lang), Report.Cuda.RanOn,
                  languageName(Report.Hip.Gpu->Lang), Report.Hip.RanOn,
                  Report.Tolerance));
    if (Report.Proved && Report.Proved->status() == ProofStatus::Proved)
      Conditions.insert(("proofs hold for " + ProofScope).str());
  }
  OS << '\n';
  for (const std::string &Line : Conditions)
    OS << Line << '\n';
}

json::Object reportFields(const Verification &Report) {
  json::Array Differences;
  for (const Difference &Each : Report.Found.Differences)
    Differences.push_back(json::Object{{"kind", kindName(Each.Kind)},
                                       {"message", jsonText(Each.Message)},
                                       {"diff", jsonTexts(Each.Detail)}});
  json::Array Doubts, Allowances;
  for (const Difference &Each : Report.Found.Doubts)
    Doubts.push_back(jsonText(Each.Message));
  for (const Allowance &Each : Report.Found.Allowances)
    Allowances.push_back(json::Object{{"name", Each.Name},
                                      {"message", jsonText(Each.Message)},
                                      {"diff", jsonTexts(Each.Detail)}});
  json::Object Fields{{"name", jsonText(Report.Name)},
                      {"verdict", verdictName(Report.Result)},
                      {"differences", std::move(Differences)},
                      {"doubts", std::move(Doubts)},
                      {"allowances", std::move(Allowances)},
                      {"notes", jsonTexts(remarksOf(Report))},
                      {"compared", jsonTexts(Report.Found.Compared)},
                      {"ignored", jsonTexts(Report.Ignored)},
                      {"tolerance", Report.Tolerance},
                      {"cuda", sideFields(Report.Cuda)},
                      {"hip", sideFields(Report.Hip)}};
  if (!Report.Found.Cause.empty())
    Fields["likely_cause"] = jsonText(Report.Found.Cause);
  if (const std::optional<FirstLaunch> &First = Report.First)
    Fields["first_launch"] =
        json::Object{{"number", First->Number},
                     {"kernel", jsonText(First->Kernel)},
                     {"file", jsonText(First->InOriginal.File)},
                     {"line", First->InOriginal.Line},
                     {"element", jsonText(First->Element)},
                     {"cuda", jsonText(First->Original)},
                     {"hip", jsonText(First->Port)},
                     {"message", jsonText(First->Message)}};
  addProofFields(Report, Fields);
  return Fields;
}

} // namespace gpuport
