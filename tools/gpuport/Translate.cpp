// gpuport [translate]: port files or folders to HIP, and lint the originals.

#include "Command.h"
#include "CompileFlags.h"
#include "Frontend/CompilerCommand.h"
#include "Lint/Lint.h"
#include "Support/Files.h"
#include "Translate/Project/Output.h"
#include "Translate/Project/Statistics.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace gpuport;
using namespace llvm;

namespace {

Expected<Outcome> translateInputs(ArrayRef<std::string> CompilerFlags);

Command Translate("translate", "Port CUDA to HIP (the default command)", R"(
EXAMPLES:
  gpuport add.cu -o add.cpp
  gpuport cuda/ -o hip/
  gpuport -p build -o hip/
  gpuport --examine cuda/
  gpuport add.cu --diff -- -std=c++20 -isystem vendor
)",
                  translateInputs);

/// The portability checks whose findings a port mends, or reports itself.
constexpr char MendedChecks[] = "-warp-size-assumption,-lane-mask-width,"
                                "-inline-ptx,-arch-macro,-unsupported-api";

const cl::sub Sub(Translate);
CompileFlags Flags(Translate);
cl::list<std::string> Inputs(cl::Positional, Sub,
                             cl::desc("FILE|FOLDER... [-- COMPILER FLAGS]"));
cl::opt<std::string> DatabasePath(
    "p", Sub, cl::value_desc("path"),
    cl::desc(
        "Take files and flags from this compile_commands.json, or its folder"));
cl::opt<std::string> Output("o", Sub, cl::value_desc("path"),
                            cl::desc("Write the port to this file or folder"));
cl::opt<std::string> OutputFolder("o-dir", Sub, cl::value_desc("folder"),
                                  cl::desc("Write the port to this folder"));
cl::opt<bool>
    InPlace("in-place", Sub,
            cl::desc("Replace the inputs, and keep each as NAME.prehip"));
cl::alias InPlaceAlias("inplace", cl::aliasopt(InPlace));
cl::opt<bool> NoBackup("no-backup", Sub,
                       cl::desc("With --in-place, keep no backup"));
cl::opt<bool> Diff("diff", Sub,
                   cl::desc("Print the changes, and write nothing"));
cl::opt<bool>
    Examine("examine", Sub,
            cl::desc("Sum up what a port would take, and write nothing"));
cl::opt<bool> NoOutput("no-output", Sub, cl::desc("Write nothing"));
cl::opt<std::string> Extension("extension", Sub, cl::value_desc("cpp|hip"),
                               cl::desc("What .cu files in a folder become"));
cl::opt<WarpMode>
    Warp("warp", Sub, cl::init(WarpMode::Emulate32),
         cl::desc("What becomes of a warp"),
         cl::values(
             clEnumValN(WarpMode::Emulate32, "32",
                        "It keeps 32 lanes on every GPU (default)"),
             clEnumValN(
                 WarpMode::Native, "native",
                 "It is the GPU's wavefront; places to review are reported")));
cl::opt<bool>
    LaunchMacro("hip-kernel-execution-syntax", Sub,
                cl::desc("Write launches as hipLaunchKernelGGL(...)"));
cl::opt<bool> LaunchChevrons("cuda-kernel-execution-syntax", Sub,
                             cl::desc("Keep launches as <<<...>>> (default)"));
cl::opt<std::string>
    Checks("checks", Sub, cl::value_desc("a,b,-c"), cl::init(MendedChecks),
           cl::desc("Choose the lints, as for 'gpuport lint'"));
cl::opt<bool> QuietWarnings("quiet-warnings", Sub,
                            cl::desc("Report errors only, and skip the lints"));
cl::opt<bool> Werror("werror", Sub,
                     cl::desc("Exit with 1 for any warning or lint"));
cl::opt<bool> PrintStats("print-stats", Sub, cl::desc("Print what was ported"));
cl::opt<bool> PrintStatsCsv("print-stats-csv", Sub,
                            cl::desc("Write the same to a CSV file"));
cl::opt<std::string>
    StatsFile("o-stats", Sub, cl::value_desc("file"),
              cl::desc("That file (default: the output or input, and .csv)"));
cl::opt<unsigned>
    Jobs("j", Sub, cl::Prefix, cl::value_desc("count"),
         cl::desc("Parse this many files at once (default: one per core)"));

bool writesFiles() { return !Diff && !Examine && !NoOutput; }

Error chooseDestination(ProjectRequest &Request) {
  if (Inputs.empty() && DatabasePath.empty())
    return usageError("no input",
                      "name a file or folder, or see 'gpuport --help'");
  if (InPlace + !Output.empty() + !OutputFolder.empty() > 1)
    return usageError("-o, --o-dir and --in-place exclude each other");
  bool IsOneFile = Inputs.size() == 1 && !sys::fs::is_directory(Inputs[0]);
  Request.Output = OutputFolder.empty() ? Output : OutputFolder;
  // What is only shown is shown as a change to the inputs.
  if (InPlace || (!writesFiles() && Request.Output.empty()))
    Request.Where = Destination::InPlace;
  else if (Request.Output.empty() || Request.Output == "-")
    Request.Where = Destination::Stream;
  else if (!IsOneFile || !OutputFolder.empty() ||
           sys::fs::is_directory(Output) || StringRef(Output).ends_with('/'))
    Request.Where = Destination::Folder;
  else
    Request.Where = Destination::File;
  if (Request.Where == Destination::Stream && !IsOneFile)
    return usageError("several files do not fit on standard output",
                      "add -o FOLDER, --in-place, --diff or --examine");
  if (!Extension.empty() && Extension != "cpp" && Extension != "hip")
    return usageError("--extension takes cpp or hip");
  Request.Extension = Extension.empty() ? "" : "." + Extension;
  return Error::success();
}

Error addCompilerFlags(ArrayRef<std::string> Words, CompileOptions &Options) {
  Expected<CompilerCommand> Given = parseCompilerCommand(Words);
  if (!Given)
    return Given.takeError();
  // Clang may know those that nvcc does not.
  append_range(Options.Flags, concat<const std::string>(Given->CompileFlags,
                                                        Given->UnknownOptions));
  if (Options.CudaPath.empty())
    Options.CudaPath = Given->CudaPath;
  return Error::success();
}

Expected<ProjectRequest> makeRequest(ArrayRef<std::string> CompilerFlags) {
  ProjectRequest Request{
      .Inputs = {Inputs.begin(), Inputs.end()},
      .Database = DatabasePath,
      .Compile = Flags.options(),
      .Translate = {.Warp = Warp,
                    .LaunchMacro = LaunchMacro && !LaunchChevrons},
      .Jobs = Jobs};
  if (Error E = chooseDestination(Request))
    return E;
  if (Error E = addCompilerFlags(CompilerFlags, Request.Compile))
    return E;
  Expected<LintOptions> Lints = lintOptionsFor(
      Inputs.empty()                     ? DatabasePath
      : sys::fs::is_directory(Inputs[0]) ? joinPath(Inputs[0], "any.cu")
                                         : Inputs[0],
      QuietWarnings ? "-all" : Checks.getValue());
  if (!Lints)
    return Lints.takeError();
  Lints->IsForPort = true;
  // Its errors are the port's own.
  Lints->Disabled.erase("resource-limit");
  Request.Translate.Inspect = [Options = *Lints](clang::ASTContext &Unit,
                                                 clang::Preprocessor &) {
    return lintUnit(Unit, Options);
  };
  return Request;
}

Error deliver(const ProjectRequest &Request, const ProjectPort &Port) {
  if (Diff) {
    Expected<std::string> Changes = renderDiff(Port);
    if (!Changes)
      return Changes.takeError();
    outs() << *Changes;
  }
  if (Examine)
    outs() << renderStatistics(Port);
  if (writesFiles() && Request.Where == Destination::Stream)
    outs() << *Port.Files.front().Text;
  else if (writesFiles())
    if (Error E = writePort(Port, !NoBackup))
      return E;
  if (!PrintStatsCsv && StatsFile.empty())
    return Error::success();
  StringRef Stem =
      Request.Output.empty() ? Port.Files.front().From : Request.Output;
  return writeFile(StatsFile.empty() ? (Stem.rtrim('/') + ".csv").str()
                                     : StatsFile,
                   renderStatisticsCsv(Port));
}

std::string summarise(const ProjectRequest &Request, const ProjectPort &Port) {
  if (PrintStats && !Examine)
    return renderStatistics(Port);
  if (!writesFiles() || Port.Files.size() == 1 || QuietWarnings)
    return "";
  std::string Text;
  if (Request.Where == Destination::File) {
    for (const OutputFile &Header : drop_begin(Port.Files))
      Text +=
          formatv("Also wrote {0}, the port of {1}.\n", Header.To, Header.From);
    return Text;
  }
  return formatv("Files changed: {0} of {1}. Places to port by hand: {2}.\n",
                 count_if(Port.Files, std::mem_fn(&OutputFile::isChanged)),
                 Port.Files.size(),
                 count_if(Port.Findings, [](const Finding &F) {
                   return F.Level == Severity::Error;
                 }));
}

Expected<Outcome> translateInputs(ArrayRef<std::string> CompilerFlags) {
  Expected<ProjectRequest> Request = makeRequest(CompilerFlags);
  if (!Request)
    return Request.takeError();
  Expected<ProjectPort> Port = portProject(*Request);
  if (!Port)
    return Port.takeError();
  if (Error E = deliver(*Request, *Port))
    return E;

  Outcome Result{.Findings = Port->Findings,
                 .Summary = summarise(*Request, *Port)};
  append_range(Result.Findings, Port->Inspection);
  sortFindings(Result.Findings);
  if (QuietWarnings)
    erase_if(Result.Findings,
             [](const Finding &F) { return F.Level < Severity::Error; });
  if (hasFindingAtLeast(Port->Findings, Severity::Error) ||
      (Werror && hasFindingAtLeast(Result.Findings, Severity::Warning)))
    Result.setStatus(ExitCode::Problem);
  Result.Fields["files"] = filesToJson(*Port);
  return Result;
}

} // namespace
