// usage: frontend-probe host|device cuda|hip FILE [CLANG FLAGS...]
// Compiles one side of a file, and prints its errors or else its LLVM IR.

#include "Frontend/Compile.h"
#include "Support/Error.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "llvm/IR/Module.h"

using namespace gpuport;
using namespace llvm;

int main(int Argc, char **Argv) {
  ExitOnError Check("error: ", static_cast<int>(ExitCode::Usage));
  std::vector<std::string> Args(Argv + 1, Argv + Argc);
  SourceFile File = Check(readSource(Args.at(2)));
  File.Lang = Args[1] == "hip" ? Language::Hip : Language::Cuda;
  CompileOptions Options{.Flags = {Args.begin() + 3, Args.end()}};
  clang::EmitLLVMOnlyAction Action;
  Diagnostics Found = Check(compile(
      File, Args[0] == "host" ? Side::Host : Side::Device, Options, Action));
  for (const Finding &Problem : Found.Errors)
    outs() << Problem.Where.File << ':' << Problem.Where.Line << ':'
           << Problem.Where.Column << ": " << Problem.Message << '\n';
  if (!Found.Errors.empty())
    return static_cast<int>(ExitCode::Problem);
  outs() << *Action.takeModule();
  return 0;
}
