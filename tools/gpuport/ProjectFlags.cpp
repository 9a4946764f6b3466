#include "ProjectFlags.h"

#include "Project/Database.h"
#include "Project/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace gpuport {

ProjectFlags::ProjectFlags(cl::SubCommand &Owner)
    : Databases(
          "p", cl::sub(Owner), cl::value_desc("path"),
          cl::desc(
              "Take flags from this compile_commands.json, or its folder")),
      Excludes(
          "exclude", cl::sub(Owner), cl::value_desc("pattern"),
          cl::desc("Leave the files and folders of this name or path alone")),
      BuildCommand("build", cl::sub(Owner), cl::value_desc("command"),
                   cl::desc("Run this build in a copy of the folder, and take "
                            "flags from it")) {}

Expected<RecordedBuild> ProjectFlags::build(const ProjectSpec &Spec,
                                            StringRef Root,
                                            const Target &Gpu) const {
  BuildRequest Request{BuildCommand, Root.str(), Spec.Skipped, &Gpu};
  for (const auto &[Name, Value] : Spec.Settings)
    Request.Environment.push_back(join_items("=", Name, Value));
  errs() << "Building a copy of '" << Root << "' for " << Gpu.Name << ": "
         << BuildCommand << '\n';
  return recordBuild(Request);
}

Expected<RecordedBuild> ProjectFlags::addTo(ProjectSpec &Spec,
                                            const Target &Gpu) const {
  append_range(Spec.Excludes, Excludes);
  if (!Databases.empty() && !BuildCommand.empty())
    return usageError("-p and --build exclude each other");
  for (const std::string &Path : Databases) {
    Expected<Database> Known = readDatabase(Path);
    if (!Known)
      return Known.takeError();
    if (Spec.Inputs.empty())
      Spec.Inputs = {Known->Root};
    Spec.Given.Compilations.merge(Known->Builds.Compilations);
  }
  if (BuildCommand.empty())
    return RecordedBuild();
  if (Spec.Inputs.size() != 1 || !sys::fs::is_directory(Spec.Inputs.front()))
    return usageError("--build needs one folder, in which the command runs");
  Expected<RecordedBuild> Ran = build(Spec, Spec.Inputs.front(), Gpu);
  if (!Ran)
    return Ran;
  Spec.Given = Ran->Builds;
  if (Ran->Status == ExitCode::Fine && Spec.Given.Compilations.empty())
    return usageError(
        "'" + BuildCommand + "' compiled no file of '" + Spec.Inputs.front() +
            "'",
        "give the command that builds the project from its top folder");
  return Ran;
}

Error addCompilerFlags(ArrayRef<std::string> Words, CompileOptions &Options) {
  Expected<CompilerCommand> Given = parseCompilerCommand(Words);
  if (!Given)
    return Given.takeError();
  // Clang may know those that nvcc does not.
  append_range(Options.Flags,
               concat<const std::string>(Given->CompileFlags, Given->NvccMacros,
                                         Given->UnknownOptions));
  if (Options.CudaPath.empty())
    Options.CudaPath = Given->CudaPath;
  return Error::success();
}

} // namespace gpuport
