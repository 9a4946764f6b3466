// Runs the named passes of the lowering on a file of IR, and prints the result.
//
// usage: run-passes FILE TARGET checked|unchecked|profiled PASS...

#include "Lowering/Passes.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;
using namespace gpuport;

int main(int Count, char **Words) {
  ExitOnError Check("run-passes: ");
  if (Count < 5)
    Check(createStringError("too few arguments"));
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Words[1], Problem, Context);
  if (!M) {
    Problem.print(Words[0], errs());
    return 1;
  }
  StringRef Mode = Words[3];
  LoweringOptions Options = {.Gpu = findTarget(Words[2]),
                             .Check = Mode != "unchecked",
                             .Profile = Mode == "profiled"};
  if (!Options.Gpu)
    Check(createStringError("there is no such target"));
  Optimizer Opt = Check(Optimizer::create(Triple(sys::getProcessTriple())));
  DeviceCode Code(*M, Options, Opt);
  auto Find = [&](StringRef Name) {
    const DevicePass *Found = find_if(
        devicePasses(), [&](const DevicePass &P) { return P.Name == Name; });
    if (Found == devicePasses().end())
      Check(createStringError("there is no pass called " + Name));
    return Found;
  };
  // "..NAME" stands for every pass up to that one.
  for (StringRef Name : ArrayRef(Words + 4, Words + Count)) {
    bool IsRange = Name.consume_front("..");
    const DevicePass *Last = Find(Name);
    Check(runPasses(Code, {IsRange ? devicePasses().begin() : Last, Last + 1}));
  }
  outs() << *M;
}
