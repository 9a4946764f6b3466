#include "Verify/RenderProof.h"

#include "Report/Json.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

/// In the order of Equality.
constexpr std::array<StringLiteral, 3> EqualityNames = {
    "same-operations", "exact", "real-numbers"};
constexpr std::array<StringLiteral, 3> EqualityWords = {
    "by the same operations", "exactly, by other operations",
    "as real numbers, so its rounding may differ"};

std::string describeTrials(const Proof &Found) {
  if (!Found.WhyUntried.empty())
    return "no other input was tried, because " + Found.WhyUntried;
  return "the sides agree on " + countOf(Found.InputsTried, "other input");
}

void addExample(const Verification &Report, const Counterexample &Example,
                std::vector<Statement> &All) {
  All.push_back({"on the data", Example.Data});
  std::vector<std::string> Lines;
  for (const std::string &Own : Example.Lines)
    if (!Own.empty())
      Lines.push_back(Own);
  if (!Lines.empty())
    All.push_back({"computed at", join(Lines, " and at ")});
  if (!Example.Path.empty() && Report.Status == ExitCode::Problem)
    All.push_back({"to see again", "add --replay=" + Example.Path});
}

void addClaim(const Proof &Found, std::vector<Statement> &All) {
  if (!Found.HasInputs && Found.Pinned.empty()) {
    All.push_back({"holds for", "this run, since the host uploads no data"});
    return;
  }
  All.push_back({"holds for", ProofScope.str()});
  if (!Found.Pinned.empty())
    All.push_back({"pinned", join(Found.Pinned, ", ") +
                                 ": zeros that only one side uploads"});
  All.push_back({"certainty",
                 formatv("the method is random, and errs less than about once "
                         "in 10^{0} proofs",
                         Found.Confidence)});
}

} // namespace

void addProofStatements(const Verification &Report,
                        std::vector<Statement> &All) {
  if (Report.Example)
    addExample(Report, *Report.Example, All);
  if (!Report.Proved)
    return;
  const Proof &Found = *Report.Proved;
  bool AnyProved = false, AnyTested = false;
  for (const ResultProof &Each : Found.Results) {
    AnyProved |= Each.Status == ProofStatus::Proved;
    AnyTested |= Each.Status == ProofStatus::Tested;
    if (Each.Status == ProofStatus::Proved)
      All.push_back({"proved", formatv("{0} is equal {1}", Each.Subject,
                                       EqualityWords[unsigned(Each.How)])});
    else if (Each.Status == ProofStatus::Refuted)
      All.push_back({"refuted", Each.Subject});
    else
      All.push_back({"tested", Each.Subject + ": " + Each.Obstacle});
  }
  if (Found.Results.empty() && Found.status() == ProofStatus::Proved)
    All.push_back({"proved", "no data reaches the host from the device"});
  if (AnyTested && Found.status() == ProofStatus::Tested &&
      (Found.HasInputs || !Found.WhyUntried.empty()) &&
      Report.Result == Verdict::Equivalent)
    All.push_back({"other data", describeTrials(Found)});
  if (AnyProved)
    addClaim(Found, All);
  if (Found.CoversChecks && Found.HasInputs &&
      Found.status() != ProofStatus::Refuted)
    All.push_back({"checks", "every address and branch is covered, so neither "
                             "side races or leaves its arrays on any data"});
}

void addProofFields(const Verification &Report, json::Object &Fields) {
  if (const std::optional<Counterexample> &Example = Report.Example)
    Fields["counterexample"] =
        json::Object{{"message", jsonText(Example->Found.Message)},
                     {"data", jsonText(Example->Data)},
                     {"cuda_lines", jsonText(Example->Lines[TheOriginal])},
                     {"hip_lines", jsonText(Example->Lines[ThePort])},
                     {"file", jsonText(Example->Path)}};
  if (!Report.Proved)
    return;
  const Proof &Found = *Report.Proved;
  json::Array Results;
  for (const ResultProof &Each : Found.Results) {
    json::Object Own{{"subject", jsonText(Each.Subject)},
                     {"proof", statusName(Each.Status)}};
    if (Each.Status == ProofStatus::Proved)
      Own["by"] = EqualityNames[unsigned(Each.How)];
    else if (Each.Status == ProofStatus::Tested)
      Own["obstacle"] = jsonText(Each.Obstacle);
    Results.push_back(std::move(Own));
  }
  Fields["proof"] = statusName(Found.status());
  Fields["proof_details"] =
      json::Object{{"results", std::move(Results)},
                   {"inputs_tried", Found.InputsTried},
                   {"error_exponent", Found.Confidence},
                   {"checks_hold_for_all_data", Found.CoversChecks},
                   {"pinned", json::Array(map_range(Found.Pinned, jsonText))}};
}

std::string summarizeProof(const Verification &Report) {
  if (!Report.Proved)
    return "";
  const Proof &Found = *Report.Proved;
  if (Found.status() == ProofStatus::Refuted)
    return "refuted";
  Equality Weakest = Equality::SameOperations;
  for (const ResultProof &Each : Found.Results) {
    if (Each.Status == ProofStatus::Tested)
      return formatv("tested: {0}; {1}", Each.Obstacle, describeTrials(Found));
    Weakest = std::max(Weakest, Each.How);
  }
  return formatv("proved: the results are equal {0}",
                 Weakest == Equality::AsRealNumbers
                     ? "as real numbers"
                     : EqualityWords[unsigned(Weakest)]);
}

} // namespace gpuport
