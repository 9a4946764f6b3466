// All the differences between two runs, while the allowances settle them.

#ifndef GPUPORT_COMPARE_OPENCOMPARISON_H
#define GPUPORT_COMPARE_OPENCOMPARISON_H

#include "Compare/Compare.h"
#include "Compare/Output.h"
#include "Compare/Pairing.h"
#include "Compare/PatchList.h"

namespace gpuport {

class OpenComparison {
public:
  /// The meaning of the phrases that name a source file.
  static constexpr llvm::StringLiteral SourceName = "a source file";

  /// Compares the two runs as they are, with no experiment.
  OpenComparison(ComparedRun &Original, ComparedRun &Port,
                 const CompareOptions &Options);

  /// Tries each allowance in turn.
  void settle();
  /// Words what is left.
  Comparison conclude();

  // The rest is for the allowances.

  /// The pairs of device results whose difference still counts.
  std::vector<ResultPair *> openResults();
  /// Visits the gaps that still count.
  void forEachOpenGap(llvm::function_ref<void(OutputPair &, Gap &)> Visit);
  bool hasOpenGap(
      llvm::function_ref<bool(const OutputPair &, const Gap &)> Test = {});
  /// Whether a device result, or what a kernel prints, still counts.
  bool deviceDiffers();

  Outputs compareOutputs(const Observation &Original, const Observation &Port,
                         bool IsExact = false) const;
  /// Where the output of \p Side changes in \p Variant of it. Look gaps up as
  /// that side.
  GapFinder changesIn(Which Side, const Observation &Variant) const;
  /// Whether the device results of two runs agree, with no experiment.
  bool resultsAgree(const Observation &Original, const Observation &Port) const;

  /// Records that the allowance \p Name has let something pass.
  void allow(llvm::StringRef Name, const llvm::Twine &Message,
             std::vector<std::string> Detail = {});
  /// Lets the gaps pass for which \p Passes holds, and records that.
  void allowGaps(llvm::StringRef Name, const llvm::Twine &Message,
                 llvm::function_ref<bool(const OutputPair &, Gap &)> Passes);

  const std::array<ComparedRun *, 2> Sides;
  const CompareOptions &Options;
  const Rules &Allowed;
  const SideNames Names;
  Tokenizer Words;
  /// Both are unset unless both runs have a complete record.
  std::optional<ValueComparer> Values;
  std::optional<ResultPairing> Results;
  Outputs Shown;
  /// What each side's host is to get so that both have the same partial
  /// results.
  std::array<PatchList, 2> Common;
  /// How far the hosts' own rounding can move a sum of those, or its relative
  /// error.
  double PartialsRounding = 0;
  /// What is final already.
  Comparison Found;
  /// Set by an allowance that has made the whole comparison anew.
  std::optional<Comparison> Replacement;

private:
  void addPhrases(const Observation &Seen, Tokenizer &Into) const;
  void concludeResults();
  void concludeOutput(const OutputPair &Output);

  bool IsMixed = false;
};

/// Makes \p Open doubtful, for a reason that outlasts the comparison.
void doubt(Gap &Open, llvm::StringRef Why);

#define ALLOWANCE(Name) void try##Name(OpenComparison &Case);
#include "Compare/Allowances.def"

} // namespace gpuport

#endif
