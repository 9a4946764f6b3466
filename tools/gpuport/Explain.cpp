// gpuport explain: the lesson behind a check.

#include "Command.h"
#include "Lint/Lesson.h"
#include "Support/Files.h"

using namespace gpuport;
using namespace llvm;

namespace {

enum class Part { Whole, Wrong, Right };

Expected<Outcome> explain(ArrayRef<std::string>);

Command Explain("explain", "Explain a check, or list them all", R"(
EXAMPLES:
  gpuport explain
  gpuport explain shared-race
  gpuport explain shared-race --example=wrong > race.cu
)",
                explain);

const cl::sub Sub(Explain);
cl::opt<std::string> Name(cl::Positional, Sub, cl::desc("[CHECK]"));
cl::opt<Part>
    Shown("example", Sub, cl::init(Part::Whole),
          cl::desc("Print only the code of one example"),
          cl::values(clEnumValN(Part::Wrong, "wrong", "With the mistake"),
                     clEnumValN(Part::Right, "right", "Without it")));
cl::opt<std::string>
    DocsFolder("write-docs", Sub, cl::value_desc("folder"),
               cl::desc("Write a Markdown page for each check"));

Error writeDocs() {
  for (const Lesson *Each : allLessons())
    if (Error E = writeFile(joinPath(DocsFolder, Each->Name + ".md"),
                            Each->markdown()))
      return E;
  return writeFile(joinPath(DocsFolder, "README.md"), markdownIndex());
}

void listChecks() {
  const Lesson *Previous = nullptr;
  for (const Lesson *Each : allLessons()) {
    if (!Previous || Previous->Group != Each->Group)
      outs() << (Previous ? "\n" : "") << groupName(Each->Group) << ":\n";
    outs() << "  " << left_justify(Each->Name, 22) << Each->Summary << '\n';
    Previous = Each;
  }
}

Expected<Outcome> explain(ArrayRef<std::string>) {
  if (!DocsFolder.empty()) {
    if (Error E = writeDocs())
      return E;
  } else if (const Lesson *Found = findLesson(Name)) {
    if (Shown != Part::Whole && Found->Example.empty())
      return usageError("the lesson on '" + Name + "' has no example");
    outs() << (Shown == Part::Wrong   ? Found->wrongExample()
               : Shown == Part::Right ? Found->rightExample()
                                      : Found->text());
  } else if (!Name.empty()) {
    return usageError("there is no lesson on '" + Name + "'",
                      suggestCheck(Name));
  } else if (Shown != Part::Whole) {
    return usageError("--example needs the name of a check");
  } else {
    listChecks();
  }
  return Outcome();
}

} // namespace
