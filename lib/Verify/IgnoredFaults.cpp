#include "Verify/IgnoredFaults.h"

#include "Lint/Lesson.h"
#include "Report/SourceLines.h"
#include "Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {

Error checkIgnoredFaults(const Rules &Allowed) {
  for (const std::string &Name : Allowed.IgnoredFaults)
    if (!findLesson(Name))
      return usageError("ignore-fault: there is no check named '" + Name + "'",
                        suggestCheck(Name));
  return Error::success();
}

static SmallVector<Finding *> errorsOf(RunResult &Run, StringRef Check) {
  SmallVector<Finding *> Errors;
  for (Finding &F : Run.Findings)
    if (F.Check == Check && F.Level == Severity::Error)
      Errors.push_back(&F);
  return Errors;
}

std::vector<Difference> excuseFaults(RunResult &Original, RunResult &Port,
                                     const Rules &Allowed) {
  std::vector<Difference> Doubts;
  SourceLines Sources;
  for (const std::string &Check : Allowed.IgnoredFaults) {
    SmallVector<Finding *> InOriginal = errorsOf(Original, Check),
                           InPort = errorsOf(Port, Check);
    if (InPort.size() > InOriginal.size())
      InPort.clear();
    for (const Finding *F : InPort)
      if (none_of(InOriginal, [&](const Finding *Own) {
            return F->Count <= Own->Count &&
                   Sources.at(F->Where).trim() == Sources.at(Own->Where).trim();
          }))
        Doubts.push_back(
            {Difference::Fault,
             formatv("the port's fault at {0}:{1} is on another line than the "
                     "original's, or happens more often: {2}",
                     F->Where.File, F->Where.Line, F->Message)});
    for (Finding *F : concat<Finding *>(InOriginal, InPort))
      F->Level = Severity::Warning;
    Original.Verdict = verdictOf(Original);
    Port.Verdict = verdictOf(Port);
  }
  return Doubts;
}

std::string suggestIgnoring(const RunResult &Run) {
  auto First = find_if(Run.Findings, [](const Finding &F) {
    return F.Level == Severity::Error;
  });
  if (First == Run.Findings.end() || !findLesson(First->Check))
    return "";
  return "; if that is harmless, --ignore-fault=" + First->Check +
         " compares past it";
}

} // namespace gpuport
