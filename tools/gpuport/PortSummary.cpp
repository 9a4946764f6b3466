#include "PortSummary.h"

#include "Report/Terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>
#include <mutex>

using namespace llvm;

namespace gpuport {

std::function<void(StringRef, size_t)> progressPrinter(bool NamesAll) {
  using Clock = std::chrono::steady_clock;
  struct Progress {
    std::mutex Lock;
    size_t Started = 0;
    Clock::time_point LastShown = Clock::now();
  };
  return [NamesAll, State = std::make_shared<Progress>()](StringRef Path,
                                                          size_t Count) {
    std::scoped_lock Guard(State->Lock);
    constexpr size_t Many = 10;
    bool IsMilestone =
        Count >= Many && State->Started % std::max(Count / Many, Many / 2) == 0;
    ++State->Started;
    if (!NamesAll && !IsMilestone &&
        Clock::now() - State->LastShown < std::chrono::seconds(3))
      return;
    State->LastShown = Clock::now();
    errs() << formatv("[{0}/{1}] {2}\n", State->Started, Count, Path);
  };
}

void printByWeight(raw_ostream &OS, std::vector<Finding> Findings) {
  sortFindings(Findings);
  std::vector<Finding> Errors, Others;
  for (Finding &Found : Findings)
    (Found.Level == Severity::Error ? Errors : Others)
        .push_back(std::move(Found));
  printFindings(OS, Errors);
  printFindings(OS, Others);
}

std::string listHeaders(const ProjectPort &Port) {
  std::string Text;
  for (const OutputFile &Header : drop_begin(Port.Files))
    Text += Header.IsNew ? formatv("Also wrote {0}.\n", Header.To).str()
                         : formatv("Also wrote {0}, the port of {1}.\n",
                                   Header.To, Header.From)
                               .str();
  return Text;
}

std::string countChanges(const ProjectPort &Port) {
  std::map<StringRef, unsigned> ByHand;
  size_t Total = 0;
  for (const Finding &Found : Port.Findings)
    if (Found.Level == Severity::Error) {
      ++ByHand[Found.Where.File.empty() ? "the build"
                                        : StringRef(Found.Where.File)];
      ++Total;
    }
  std::string Text = formatv("Places to port by hand: {0}.\n", Total);
  for (const auto &[File, Count] : ByHand)
    Text += formatv("  {0,4}  {1}\n", Count, File);
  return Text +
         formatv("Files changed: {0} of {1}.\n",
                 count_if(Port.Files, std::mem_fn(&OutputFile::isChanged)),
                 Port.Files.size())
             .str();
}

std::string countLints(ArrayRef<Finding> Lints, StringRef Input) {
  if (Lints.empty())
    return "";
  std::map<StringRef, unsigned> Counts;
  for (const Finding &Found : Lints)
    ++Counts[Found.Check];
  std::multimap<unsigned, StringRef, std::greater<>> Sorted;
  for (const auto &[Check, Count] : Counts)
    Sorted.emplace(Count, Check);
  std::string Text = formatv(
      "Lints of the original, which 'gpuport lint {0}' shows:\n", Input);
  for (const auto &[Count, Check] : Sorted)
    Text += formatv("  {0,4}  {1}\n", Count, Check);
  return Text;
}

} // namespace gpuport
