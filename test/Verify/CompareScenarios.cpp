// compare-scenarios FILE: compares many pairs of runs for the price of two
// builds.
//
// FILE is built as CUDA and as HIP. Each line "SCENARIO(name)" in it is run on
// both sides, with the name as the argument, and the comparison is printed.

#include "Verify/Align.h"
#include "Verify/Contender.h"
#include "llvm/Support/Path.h"

using namespace gpuport;
using namespace llvm;

static void print(StringRef Name, const Comparison &Found) {
  outs() << Name << ": "
         << (!Found.Differences.empty() ? "different"
             : Found.agrees()           ? "equivalent"
                                        : "inconclusive")
         << '\n';
  for (const Difference &Each : Found.Differences) {
    outs() << "  " << Each.Message << '\n';
    for (StringRef Line : Each.Detail)
      outs() << "  " << Line << '\n';
    if (!Each.Hint.empty())
      outs() << "  hint: " << Each.Hint << '\n';
  }
  for (StringRef Remark : concat<const std::string>(Found.Doubts, Found.Notes))
    outs() << "  " << Remark << '\n';
}

int main(int Argc, char **Argv) {
  ExitOnError Check("compare-scenarios: ");
  if (Argc != 2)
    Check(usageError("usage: compare-scenarios FILE.cu"));
  TemporaryFolder Folder = Check(TemporaryFolder::create());
  std::string AsHip = Folder.file("port.cpp");
  Check(writeFile(AsHip, Check(readFile(Argv[1]))));
  ProgramPair Pair = {"scenarios", {Argv[1]}, {AsHip}};
  VerifyOptions Options = {.Limits = {.Seconds = 120}, .RecordLimit = 1 << 20};
  Options.Build.Compile.Flags = {
      "-I" + sys::path::parent_path(absolutePath(Argv[1])).str()};
  Contender Cuda =
      Check(Contender::read(Pair, Options, defaultTarget(Language::Cuda)));
  Contender Hip =
      Check(Contender::read(Pair, Options, defaultTarget(Language::Hip)));
  for (Contender *Side : {&Cuda, &Hip}) {
    Side->Build.CompileForHardware = false;
    if (!Check(Side->buildAndRun()))
      Check(usageError(Side->Built.Findings.front().Message));
  }
  Rules Allowed = Check(Rules::read(Cuda.Sources, {}));
  Layouts Types(Cuda.Sources, Cuda.Build.Compile);
  for (StringRef Line : splitLines(Cuda.Sources.front().Text)) {
    if (!Line.consume_front("SCENARIO("))
      continue;
    Options.Arguments = {Line.split(')').first.str()};
    Observation Original = Check(Cuda.run({})), Port = Check(Hip.run({}));
    print(Options.Arguments.front(),
          compareRuns(Original, Port, Allowed, Types));
    for (const Finding &F :
         concat<Finding>(Original.Run.Findings, Port.Run.Findings))
      if (F.Level == Severity::Error)
        outs() << "  fault: " << F.Message << '\n';
  }
}
