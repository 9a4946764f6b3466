// gpuport [translate]: port files or folders to HIP, and lint the originals.

#include "Command.h"
#include "CompileFlags.h"
#include "HipifyFlags.h"
#include "Lint/Lint.h"
#include "PortSummary.h"
#include "Project/Paths.h"
#include "ProjectFlags.h"
#include "Support/Files.h"
#include "Translate/Project/BuildCheck.h"
#include "Translate/Project/Output.h"
#include "Translate/Project/Statistics.h"
#include "llvm/Support/FileSystem.h"

using namespace gpuport;
using namespace llvm;

namespace {

Expected<Outcome> translateInputs(ArrayRef<std::string> CompilerFlags);

Command Translate("translate", "Port CUDA to HIP (the default command)", R"(
EXAMPLES:
  gpuport add.cu -o add.cpp
  gpuport cuda/ -o hip/
  gpuport -p build -o hip/
  gpuport cuda/ -o hip/ --build=make --exclude=third_party
  gpuport cuda/ --in-place --single-source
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
ProjectFlags Project(Translate);
HipifyFlags Hipify(Translate);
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
cl::opt<bool>
    Force("force", Sub,
          cl::desc("Overwrite files of the port that were edited by hand"));
cl::opt<bool> SingleSource(
    "single-source", Sub,
    cl::desc("Keep one tree that builds as CUDA, and with USE_HIP as HIP"));
cl::opt<bool> InlineSupport(
    "inline-support", Sub,
    cl::desc(
        "Put support code into each file of a folder, not into one header"));
cl::opt<bool>
    Verbose("v", Sub,
            cl::desc("Name each file as it is parsed, and show every lint"));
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
  if (Inputs.empty() && Project.Databases.empty())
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
  if (SingleSource &&
      (Request.Where == Destination::Stream || !Extension.empty()))
    return usageError(
        "--single-source keeps the files' names, and adds a header",
        "use --in-place or -o, and no --extension");
  if (!Extension.empty() && Extension != "cpp" && Extension != "hip")
    return usageError("--extension takes cpp or hip");
  Request.Extension = Extension.empty() ? "" : "." + Extension;
  return Error::success();
}

Expected<ProjectRequest> makeRequest(ArrayRef<std::string> CompilerFlags) {
  ProjectRequest Request{
      .Spec = {.Inputs = {Inputs.begin(), Inputs.end()},
               .Compile = Flags.options()},
      .Translate = {.Warp = Warp,
                    .LaunchMacro = LaunchMacro && !LaunchChevrons,
                    .SharedSupport = !InlineSupport,
                    .SingleSource = SingleSource},
      .Jobs = Jobs};
  if (Error E = chooseDestination(Request))
    return E;
  Request.Spec.Skipped = Request.Output;
  if (Error E = Hipify.addTo(Request.Spec))
    return E;
  if (Error E = addCompilerFlags(CompilerFlags, Request.Spec.Compile))
    return E;
  if (!QuietWarnings || Verbose)
    Request.Starting = progressPrinter(Verbose);
  Expected<LintOptions> Lints = lintOptionsFor(
      Inputs.empty()                     ? Project.Databases[0]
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

Error deliver(const ProjectRequest &Request, ProjectPort &Port) {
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
    if (Error E = writePort(Port, {Request.Where, !NoBackup, Force}))
      return E;
  if (!PrintStatsCsv && StatsFile.empty())
    return Error::success();
  StringRef Stem =
      Request.Output.empty() ? Port.Files.front().From : Request.Output;
  return writeFile(StatsFile.empty() ? (Stem.rtrim('/') + ".csv").str()
                                     : StatsFile,
                   renderStatisticsCsv(Port));
}

/// Runs the user's build on the port, as it now is on disk.
Expected<ExitCode> proveBuild(const ProjectRequest &Request,
                              ProjectPort &Port) {
  ProjectSpec Spec;
  if (SingleSource)
    Spec.Settings["USE_HIP"] = "1";
  Expected<RecordedBuild> Built =
      Project.build(Spec, shortPath(Port.Root), defaultTarget(Language::Hip));
  if (!Built)
    return Built.takeError();
  append_range(Port.Findings,
               Built->Status == ExitCode::Fine
                   ? compareBuilds(Request.Spec.Given, Built->Builds, Port)
                   : Built->Findings);
  return Built->Status;
}

std::string summarise(const ProjectRequest &Request, const ProjectPort &Port) {
  if (PrintStats && !Examine)
    return renderStatistics(Port);
  if (!writesFiles() || Port.Files.size() == 1 || QuietWarnings)
    return "";
  return Request.Where == Destination::File ? listHeaders(Port)
                                            : countChanges(Port);
}

Expected<Outcome> translateInputs(ArrayRef<std::string> CompilerFlags) {
  Expected<ProjectRequest> Request = makeRequest(CompilerFlags);
  if (!Request)
    return Request.takeError();
  Expected<RecordedBuild> Original =
      Project.addTo(Request->Spec, defaultTarget(Language::Cuda));
  if (!Original)
    return Original.takeError();
  Expected<ProjectPort> Port = portProject(*Request);
  if (!Port)
    return Port.takeError();
  if (Error E = deliver(*Request, *Port))
    return E;
  append_range(Port->Findings, Original->Findings);
  ExitCode OfBuilds = Original->Status;
  bool Proves = !Project.BuildCommand.empty() && writesFiles() &&
                OfBuilds == ExitCode::Fine;
  if (Proves)
    if (Error E = proveBuild(*Request, *Port).moveInto(OfBuilds))
      return E;

  Outcome Result{.Findings = Port->Findings,
                 .Summary = summarise(*Request, *Port)};
  if (Proves && OfBuilds == ExitCode::Fine)
    Result.Summary += "The ported build works for gfx942.\n";
  append_range(Result.Findings, Port->Inspection);
  sortFindings(Result.Findings);
  if (QuietWarnings)
    erase_if(Result.Findings,
             [](const Finding &F) { return F.Level < Severity::Error; });
  size_t Errors =
      std::ranges::count(Port->Findings, Severity::Error, &Finding::Level);
  if (Errors > (OfBuilds == ExitCode::CannotTell) ||
      (Werror && hasFindingAtLeast(Result.Findings, Severity::Warning)))
    Result.setStatus(ExitCode::Problem);
  else
    Result.setStatus(OfBuilds);
  Result.Fields["files"] = filesToJson(*Port);
  bool IsProject = any_of(Request->Spec.Inputs, [](StringRef Input) {
    return sys::fs::is_directory(Input);
  });
  if (IsProject && !QuietWarnings && !Verbose && !Werror &&
      Checks.getNumOccurrences() == 0) {
    outs().flush();
    printByWeight(errs(), Port->Findings);
    Result.PrintFindings = false;
    Result.Summary +=
        countLints(Port->Inspection, Request->Spec.Inputs.front());
  }
  return Result;
}

} // namespace
