#include "Support/Private/PrivateRun.h"

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Private/Listing.h"
#include "llvm/ADT/StringExtras.h"

#include <filesystem>

using namespace llvm;
namespace fs = std::filesystem;

namespace gpuport {

char ViewRefused::ID;

namespace {

/// The real path of the nearest folder that exists, from \p Path upwards.
std::string nearestFolder(fs::path Path) {
  std::error_code Ignored;
  Path = fs::weakly_canonical(Path, Ignored);
  while (Path.has_relative_path() && !fs::is_directory(Path, Ignored))
    Path = Path.parent_path();
  return Path;
}

class PrivateRun {
public:
  PrivateRun(const ProcessRequest &Request, RunInView Run)
      : Request(Request), Files(*Request.Private), Run(Run) {}

  Expected<ProcessResult> run();

private:
  using ViewMaker = function_ref<Expected<std::unique_ptr<FileView>>()>;

  Error resolvePaths();
  Error attempt(ViewMaker Make);
  Error attemptCopy(bool Guarded);
  Error attemptOverlays();
  Error attemptLandlock();
  std::vector<std::string> refusedPaths() const;

  const ProcessRequest &Request;
  PrivateFiles Files;
  RunInView Run;
  std::string Working, Temporary;
  /// Of the last attempt that started.
  std::optional<ProcessResult> Result;
  /// Why the others did not.
  std::vector<std::string> Refusals;
};

Error PrivateRun::resolvePaths() {
  std::error_code Problem;
  std::string Given =
      Request.WorkingFolder.empty() ? "." : Request.WorkingFolder;
  Working = fs::canonical(Given, Problem);
  if (Problem)
    return usageError("cannot enter '" + Given + "': " + Problem.message());
  Temporary = nearestFolder(fs::temp_directory_path(Problem));
  Files.Folder = fs::weakly_canonical(absolutePath(Files.Folder), Problem);
  for (std::string &Folder : Files.Shared) {
    Folder = fs::weakly_canonical(absolutePath(Folder), Problem);
    assert(!isWithin(Files.Folder, Folder) && "it could swap our folders");
  }
  return Error::success();
}

/// Leaves Result as it is if the kernel refuses the view.
Error PrivateRun::attempt(ViewMaker Make) {
  if (Result)
    if (Error E = Request.BeforeRestart())
      return E;
  removePrivateFolder(Files.Folder);
  if (std::error_code Problem; !fs::create_directories(Files.Folder, Problem))
    return usageError("cannot create '" + Files.Folder +
                      "': " + Problem.message());
  std::unique_ptr<FileView> View;
  if (Error E = Make().moveInto(View))
    return E;
  // No mark may depend on how much room the disk happens to have.
  if (Files.BestEffort && View->Watch)
    View->Watch->Disk.clear();

  ProcessRequest Inner = Request;
  bool HasMounts = Inner.Confined && Inner.Confined->UseBubblewrap;
  if (!HasMounts)
    Inner.WorkingFolder = View->WorkingFolder;
  if (Inner.Confined) {
    Inner.Confined->PrivateRoot = View->Root;
    Inner.Confined->DiskBytes += View->InitialBytes;
  }
  if (!View->Root.empty() && !HasMounts)
    append_values(Inner.Environment, "TMPDIR=" + View->Root + Temporary,
                  "PWD=" + View->WorkingFolder);
  Expected<ProcessResult> Ran = Run(Inner, *View);
  Result.reset();
  if (!Ran)
    return handleErrors(Ran.takeError(), [&](const ViewRefused &Refusal) {
      Refusals.push_back(Refusal.message());
    });
  Result = std::move(*Ran);
  Result->Protection = View->Protection;
  for (FailedWrite &Failed : Result->FailedWrites)
    if (!View->Root.empty() && isWithin(Failed.Path, View->Root))
      Failed.Path.erase(0, View->Root.size());
  return View->finish().moveInto(Result->Changes);
}

/// What the last run could not change through the fault of its view, if it can
/// be started again.
std::vector<std::string> PrivateRun::refusedPaths() const {
  std::vector<std::string> Paths;
  if (Result && Request.BeforeRestart)
    for (const FailedWrite &Failed : Result->FailedWrites)
      if (Failed.IsDueToProtection)
        Paths.push_back(Failed.Path);
  return Paths;
}

Error PrivateRun::attemptCopy(bool Guarded) {
  std::vector<std::string> MountPoints;
  if (const std::optional<Sandbox> &Walls = Request.Confined;
      Walls && Walls->UseBubblewrap)
    for (const std::string &Path : concat<const std::string>(
             Walls->ReadOnly, Walls->Writable, Walls->Hidden))
      MountPoints.push_back(Path);
  return attempt(
      [&] { return makeCopyView(Files, Working, Guarded, MountPoints); });
}

/// An overlay for every folder of the machine would take too long to mount, so
/// it begins with the usual ones, and adds those that the program asks for.
Error PrivateRun::attemptOverlays() {
  constexpr int MostAttempts = 8;
  std::vector<std::string> Wanted = {Temporary, nearestFolder("/tmp")};
  for (int Attempt = 0; Attempt < MostAttempts; ++Attempt) {
    if (Error E =
            attempt([&] { return makeOverlayView(Files, Working, Wanted); }))
      return E;
    size_t Known = Wanted.size();
    for (const std::string &Path : refusedPaths())
      if (std::string Folder = nearestFolder(Path);
          Folder != Working && !is_contained(Wanted, Folder))
        Wanted.push_back(std::move(Folder));
    if (Wanted.size() == Known)
      break;
  }
  return Error::success();
}

/// Most programs write nothing, and need no copy.
Error PrivateRun::attemptLandlock() {
  if (Request.BeforeRestart && !Files.BestEffort) {
    if (Error E = attempt([&] { return makeReadOnlyView(Files, Working); }))
      return E;
    if (refusedPaths().empty())
      return Error::success();
  }
  return attemptCopy(/*Guarded=*/true);
}

Expected<ProcessResult> PrivateRun::run() {
  if (Error E = resolvePaths())
    return E;
  if (!Request.Confined)
    if (Error E = attemptOverlays())
      return E;
  // A copy can do what an overlay cannot, such as renaming a folder.
  if (hasLandlock() && any_of(refusedPaths(), [&](StringRef Path) {
        return isWithin(Path, Working);
      }))
    if (Error E = attemptCopy(/*Guarded=*/true))
      return E;
  if (!Result && !(Request.Confined && Request.Confined->UseBubblewrap))
    if (Error E = attemptLandlock())
      return E;
  if (!Result && Files.BestEffort)
    if (Error E = attemptCopy(/*Guarded=*/false))
      return E;
  if (!Result) {
    Refusals.erase(unique(Refusals), Refusals.end());
    return usageError(
        "this system gives no way to protect your files from the program: " +
            join(Refusals, ", and "),
        "allow user namespaces, or use a kernel with Landlock (Linux 5.13 or "
        "later); both ways need ptrace");
  }

  if (Files.BestEffort)
    Result->FailedWrites.clear();
  if (!Result->FailedWrites.empty() &&
      is_contained({ProcessResult::Exited, ProcessResult::Signalled},
                   Result->Ending))
    Result->Ending = ProcessResult::WriteFailed;
  return std::move(*Result);
}

} // namespace

Expected<ProcessResult> runPrivately(const ProcessRequest &Request,
                                     RunInView Run) {
  assert((!Request.Confined || Request.Private->BestEffort) &&
         "a sandbox refuses writes without telling us");
  return PrivateRun(Request, Run).run();
}

} // namespace gpuport
