// compare-scenarios FILE: compares many pairs of runs for the price of two
// builds.
//
// FILE is built as CUDA and as HIP. Each line "SCENARIO(name)" in it is run on
// both sides, with the name as the argument, and the comparison is printed.

#include "Compare/Align.h"
#include "Verify/DeclaredTypes.h"
#include "Verify/SideProgram.h"
#include "Verify/VendorNames.h"
#include "llvm/Support/Path.h"

using namespace gpuport;
using namespace llvm;

static void print(StringRef Name, const Comparison &Found) {
  outs() << Name << ": "
         << (!Found.Differences.empty() ? "different"
             : Found.agrees()           ? "equivalent"
                                        : "inconclusive")
         << '\n';
  auto Show = [](const Twine &Message, ArrayRef<std::string> Detail = {}) {
    outs() << "  " << Message << '\n';
    for (StringRef Line : Detail)
      outs() << "  " << Line << '\n';
  };
  for (const Difference &Each :
       concat<const Difference>(Found.Differences, Found.Doubts))
    Show(Each.Message, Each.Detail);
  for (const Allowance &Each : Found.Allowances)
    Show(Each.Name + ": " + Each.Message, Each.Detail);
  if (!Found.Cause.empty())
    Show("cause: " + Found.Cause);
  for (const std::string &Note : Found.Notes)
    Show(Note);
}

int main(int Argc, char **Argv) {
  ExitOnError Check("compare-scenarios: ");
  if (Argc != 2)
    Check(usageError("usage: compare-scenarios FILE.cu"));
  TemporaryFolder Folder = Check(TemporaryFolder::create());
  std::string AsHip = Folder.file("port.cpp");
  Check(writeFile(AsHip, Check(readFile(Argv[1]))));
  std::vector<std::string> Flags = {
      "-I" + sys::path::parent_path(absolutePath(Argv[1])).str()};
  ProgramPair Pair = {
      "scenarios", {.Files = {{Argv[1], Flags}}}, {.Files = {{AsHip, Flags}}}};
  VerifyOptions Options = {.Limits = {.Seconds = 120}, .RecordLimit = 1 << 20};
  SideProgram Cuda = Check(SideProgram::read(
      Pair, Options, defaultTarget(Language::Cuda), TheOriginal));
  SideProgram Hip = Check(
      SideProgram::read(Pair, Options, defaultTarget(Language::Hip), ThePort));
  for (SideProgram *Side : {&Cuda, &Hip}) {
    Side->Build.CompileForHardware = false;
    if (!Check(Side->buildAndRun()))
      Check(usageError(Side->Built.Findings.front().Message));
  }
  Rules Allowed = Check(Rules::read(Cuda.Sources, {}));
  Layouts Types(readDeclarations(Cuda.Sources, Cuda.Build.Compile));
  for (StringRef Line : splitLines(Cuda.Sources.front().Text)) {
    if (!Line.consume_front("SCENARIO("))
      continue;
    Options.Arguments = {Line.split(')').first.str()};
    Observation Original = Check(Cuda.run({})), Port = Check(Hip.run({}));
    ComparedRun AsCuda("CUDA", Original, Cuda.runner()),
        AsHip("HIP", Port, Hip.runner());
    print(Options.Arguments.front(),
          compareRuns(AsCuda, AsHip,
                      {Allowed, Types, errorPhrases(),
                       [&](unsigned InCuda, unsigned InHip) {
                         return areSameLine(Cuda.Sources, InCuda, Hip.Sources,
                                            InHip);
                       }}));
    for (const Finding &F :
         concat<Finding>(Original.Run.Findings, Port.Run.Findings))
      if (F.Level == Severity::Error)
        outs() << "  fault: " << F.Message << '\n';
  }
}
