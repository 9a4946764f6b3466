#include "Execute/TimeAccount.h"

#include "Support/Words.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <algorithm>
#include <cstring>

using namespace llvm;

namespace gpuport {

constexpr uint32_t HostCode = 0;

static std::string roughly(double Seconds) {
  constexpr double Minute = 60, Hour = 60 * Minute;
  if (Seconds >= 2 * Hour)
    return formatv("{0:F0} h", Seconds / Hour);
  if (Seconds >= 5 * Minute)
    return formatv("{0:F0} min", Seconds / Minute);
  return formatv("{0:F0} s", std::max(Seconds, 1.0));
}

void TimeAccount::look(const abi::Activity &Now, double Seconds) {
  uint32_t Task = std::min(Now.Running, abi::Activity::MostTasks);
  if (Task != Last.Running ||
      (Task && Now.Tasks[Task - 1].Runs != Last.Tasks[Task - 1].Runs))
    LaunchStart = LastAdvance = Total;
  else if (Now.BlocksDone != Last.BlocksDone)
    LastAdvance = Seconds;
  Spent[Task] += Seconds - Total;
  Total = Seconds;
  Last = Now;
  Last.Running = Task;
  Last.Passes = std::max(Last.Passes, 1U);
}

std::string TimeAccount::nameOf(uint32_t Task) const {
  if (Task == HostCode)
    return "host code";
  const abi::Task &Named = Last.Tasks[Task - 1];
  std::string Name(Named.Name, strnlen(Named.Name, sizeof Named.Name));
  std::ranges::replace_if(Name, std::not_fn(isPrint), '?');
  return Named.IsKernel ? "kernel " + Name : Name;
}

uint64_t TimeAccount::blocksDone() const {
  return std::min(Last.BlocksDone / Last.Passes, Last.Blocks);
}

double TimeAccount::secondsLeft() const {
  double Done = double(Last.BlocksDone) / Last.Passes;
  if (Done == 0 || Done >= Last.Blocks || Total - LaunchStart < 0.5)
    return 0;
  return (Total - LaunchStart) * (Last.Blocks - Done) / Done;
}

std::string TimeAccount::progress() const {
  constexpr double QuietSeconds = 3;
  if (Total < QuietSeconds)
    return "";
  std::string Line = formatv("[{0:F0} s] {1}", Total, nameOf(Last.Running));
  if (Last.Running == HostCode || !Last.Blocks)
    return Line;
  if (uint64_t Runs = Last.Tasks[Last.Running - 1].Runs; Runs > 1)
    Line += formatv(", launch {0}", Runs);
  Line += formatv(": {0} of {1}", blocksDone(), countOf(Last.Blocks, "block"));
  if (double Left = secondsLeft())
    Line += ", about " + roughly(Left) + " left";
  return Line;
}

std::string TimeAccount::describeShare(uint32_t Task) const {
  std::string Share =
      formatv("{0:F0}% in {1}", 100 * Spent[Task] / Total, nameOf(Task));
  if (Task == HostCode)
    return Share;
  const abi::Task &Counted = Last.Tasks[Task - 1];
  return Share + " (" +
         countOf(Counted.Runs, Counted.IsKernel ? "launch" : "call") + ")";
}

std::string TimeAccount::adviceOn(uint32_t Task) const {
  if (Task == HostCode)
    return "Look for a host loop without end, or shrink the data that the host "
           "fills and checks";
  const abi::Task &Largest = Last.Tasks[Task - 1];
  double InLaunch = Task == Last.Running ? Total - LaunchStart : 0;
  if (InLaunch < Spent[Task] / 2)
    return formatv("Repeat {0} fewer times, or use a smaller input",
                   Largest.IsKernel ? "the launch" : "the call");
  if (!Largest.IsKernel)
    return "Use a smaller input";
  std::string Reached = formatv("The last launch had finished {0} of {1}",
                                blocksDone(), countOf(Last.Blocks, "block"));
  double Left = secondsLeft();
  if (Left == 0 || Total - LastAdvance > InLaunch / 2)
    return Reached + ", and was not getting on. Look for a loop without end in "
                     "the kernel, or give each thread less work";
  return formatv("{0}, and needed about {1} more. Use a smaller grid or input",
                 Reached, roughly(Left));
}

std::string TimeAccount::explain() const {
  constexpr size_t MostNamed = 4;
  constexpr double LeastShare = 0.02;
  auto Tasks = to_vector(seq<uint32_t>(Spent.size()));
  sort(Tasks, [&](uint32_t A, uint32_t B) {
    return std::pair(Spent[B], A) < std::pair(Spent[A], B);
  });
  SmallVector<std::string> Shares;
  for (uint32_t Task : ArrayRef(Tasks).take_front(MostNamed))
    if (Shares.empty() || Spent[Task] > LeastShare * Total)
      Shares.push_back(describeShare(Task));
  return "it spent " + join(Shares, ", ") + ". " + adviceOn(Tasks.front()) +
         "; --timeout raises the limit";
}

} // namespace gpuport
