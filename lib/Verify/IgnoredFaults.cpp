#include "Verify/IgnoredFaults.h"

#include "Lint/Lesson.h"
#include "Support/Error.h"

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

void excuseFaults(RunResult &Original, RunResult &Port, const Rules &Allowed) {
  for (const std::string &Check : Allowed.IgnoredFaults) {
    SmallVector<Finding *> Excused = errorsOf(Original, Check),
                           InPort = errorsOf(Port, Check);
    if (InPort.size() <= Excused.size())
      append_range(Excused, InPort);
    for (Finding *F : Excused)
      F->Level = Severity::Warning;
    Original.Verdict = verdictOf(Original);
    Port.Verdict = verdictOf(Port);
  }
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
