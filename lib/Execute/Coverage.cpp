#include "Execute/Coverage.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace gpuport {
namespace {

/// A line or a kernel, as all the files that hold a copy of it describe it.
struct Code {
  /// The last line of its function.
  unsigned End = 0;
  bool Ran = false;
};

/// By place and name. A line has no name.
using CodeMap = std::map<std::pair<Location, std::string>, Code>;

void collect(const json::Array *Entries, bool Ran, CodeMap &All) {
  if (!Entries)
    return;
  for (const json::Value &Each : *Entries) {
    const json::Object *Entry = Each.getAsObject();
    if (!Entry)
      continue;
    // Files in different folders reach one header by different paths.
    SmallString<128> File = Entry->getString("file").value_or("");
    sys::path::remove_dots(File, /*remove_dot_dot=*/true);
    Location Where = {File.str().str(),
                      unsigned(Entry->getInteger("line").value_or(0))};
    Code &Known = All[{Where, Entry->getString("name").value_or("").str()}];
    Known.End =
        std::max<unsigned>(Known.End, Entry->getInteger("end").value_or(0));
    Known.Ran |= Ran;
  }
}

bool isInIdleKernel(const Location &Line, const CodeMap &Kernels) {
  return any_of(Kernels, [&](const auto &Kernel) {
    const Location &Start = Kernel.first.first;
    return !Kernel.second.Ran && Start.File == Line.File &&
           Start.Line <= Line.Line && Line.Line <= Kernel.second.End;
  });
}

} // namespace

Coverage coverageOf(const RunResult &Run) {
  CodeMap Kernels, Lines;
  for (const json::Object &Record : Run.Records) {
    bool Ran = Record.getString("type") == "executed";
    if (!Ran && Record.getString("type") != "device-code")
      continue;
    collect(Record.getArray("kernels"), Ran, Kernels);
    collect(Record.getArray("lines"), Ran, Lines);
  }

  Coverage Result;
  for (const auto &[Key, Kernel] : Kernels)
    Result.Kernels.push_back({Key.second, Key.first, Kernel.Ran});
  // The last range may grow up to this line.
  unsigned Limit = 0;
  for (const auto &[Key, Line] : Lines) {
    const Location &Where = Key.first;
    if (Line.Ran || isInIdleKernel(Where, Kernels)) {
      Limit = 0;
    } else if (Where.Line <= Limit &&
               Where.File == Result.NotExecuted.back().File) {
      Result.NotExecuted.back().Last = Where.Line;
      Limit = std::max(Limit, Line.End);
    } else {
      Result.NotExecuted.push_back({Where.File, Where.Line, Where.Line});
      Limit = Line.End;
    }
  }
  return Result;
}

} // namespace gpuport
