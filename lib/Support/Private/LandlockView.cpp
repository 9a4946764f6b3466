// The views that need no namespace. Landlock refuses every change outside the
// folders that are ours.

#include "Support/Error.h"
#include "Support/Files.h"
#include "Support/Private/FileView.h"
#include "Support/Private/Listing.h"
#include "Support/Signals.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>
#include <filesystem>
#include <linux/landlock.h>
#include <mutex>
#include <random>
#include <sys/syscall.h>
#include <thread>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace gpuport {
namespace {

class LandlockView : public FileView {
public:
  LandlockView(const PrivateFiles &Files, const std::string &Working)
      : Writable(Files.Shared) {
    Protection = FileProtection::Landlock;
    WorkingFolder = Working;
    Watch = {.AttributesOnlyBelow = Writable,
             .StopAtRefusal = true,
             .Disk = Files.Folder};
  }

  const char *enter() override;
  Expected<FileChanges> finish() override { return FileChanges(); }

protected:
  std::vector<std::string> Writable;
};

const char *LandlockView::enter() {
  if (Protection == FileProtection::None)
    return nullptr;
  constexpr uint64_t Reads = LANDLOCK_ACCESS_FS_EXECUTE |
                             LANDLOCK_ACCESS_FS_READ_FILE |
                             LANDLOCK_ACCESS_FS_READ_DIR;
  const uint64_t Changes = landlockFileRights() & ~Reads;
  landlock_ruleset_attr Handled = {.handled_access_fs = Changes};
  int Rules = syscall(SYS_landlock_create_ruleset, &Handled, sizeof Handled, 0);
  if (Rules < 0)
    return "use Landlock";
  auto Allow = [&](const char *Path, uint64_t Access) {
    landlock_path_beneath_attr Rule = {Access, open(Path, O_PATH | O_CLOEXEC)};
    return syscall(SYS_landlock_add_rule, Rules, LANDLOCK_RULE_PATH_BENEATH,
                   &Rule, 0) == 0;
  };
  for (const char *Device : HarmlessDevices)
    Allow(Device, LANDLOCK_ACCESS_FS_WRITE_FILE);
  for (const std::string &Folder : Writable)
    if (!Allow(Folder.c_str(), Changes))
      return "add a rule to Landlock";
  if (!dropPrivileges())
    return "drop privileges";
  return syscall(SYS_landlock_restrict_self, Rules, 0) ? "use Landlock"
                                                       : nullptr;
}

/// Programs print their working folder, so all copies of one folder stand at
/// one path while they are in use, and take turns there.
struct CopySite {
  std::mutex Turn;
  const uint64_t Number = std::random_device()();
};

CopySite &siteFor(const std::string &Working) {
  static std::mutex Lock;
  static std::map<std::string, CopySite> Sites;
  std::scoped_lock Guard(Lock);
  return Sites[Working];
}

class CopyView : public LandlockView {
public:
  CopyView(const PrivateFiles &Files, const std::string &Working,
           std::vector<std::string> MountPoints)
      : LandlockView(Files, Working), Files(Files), Real(Working),
        MountPoints(std::move(MountPoints)), Turn(siteFor(Working).Turn) {}
  CopyView(const CopyView &) = delete;
  ~CopyView() override {
    if (Root.empty())
      return;
    removePrivateFolder(Root);
    keepFolderOnSignal(Root);
  }

  Error fill();
  Expected<FileChanges> finish() override;

private:
  Error makeRoot();
  Error list(const std::string &Folder, Listing &Entries) const;
  Error copy(const std::string &Folder);
  void linkNeighbours();

  const PrivateFiles &Files;
  const std::string Real;
  const std::vector<std::string> MountPoints;
  const std::scoped_lock<std::mutex> Turn;
  std::string Temporary;
  uint64_t MostBytes = 0;
  Listing Before;
};

Error CopyView::makeRoot() {
  std::error_code Problem;
  Temporary = fs::canonical(fs::temp_directory_path(Problem), Problem);
  std::string Site =
      formatv("{0}/gpuport-copy-{1:x-8}", Temporary, siteFor(Real).Number);
  haltIfEnding();
  if (Problem || mkdir(Site.c_str(), S_IRWXU) != 0)
    return usageError("cannot create a temporary folder: " +
                          (Problem ? Problem : errnoAsErrorCode()).message(),
                      "set TMPDIR to a folder that can be written");
  Root = Site;
  removeFolderOnSignal(Root);
  MostBytes = fs::space(Root, Problem).available / 8;
  for (const std::string &Folder : {Real, Temporary, std::string("/tmp")})
    if (fs::create_directories(Root + Folder, Problem); Problem)
      return usageError("cannot create a folder in '" + Root +
                        "': " + Problem.message());
  return Error::success();
}

/// Copies what is in the real \p Folder, as far as the user can read it.
Error CopyView::copy(const std::string &Folder) {
  std::error_code Unreadable, Problem;
  for (fs::directory_iterator Next(Folder, Unreadable), End;
       !Unreadable && Next != End; Next.increment(Unreadable)) {
    const std::string From = Next->path(), To = Root + From;
    struct stat Status = {};
    if (From == Root || From == Files.Folder ||
        lstat(From.c_str(), &Status) != 0)
      continue;
    InitialBytes += Status.st_blksize + Status.st_size;
    if (InitialBytes > MostBytes)
      return cannotTell(
          formatv("the program writes files, which here needs a copy of '{0}', "
                  "and that holds more than {1} MB",
                  Real, MostBytes >> 20),
          "run it in a smaller folder, or set TMPDIR to a larger disk");
    if (S_ISDIR(Status.st_mode)) {
      fs::create_directory(To, Problem);
      if (Error E = Problem ? Error::success() : copy(From))
        return E;
    } else if (S_ISLNK(Status.st_mode)) {
      fs::copy_symlink(From, To, Problem);
    } else if (S_ISREG(Status.st_mode) && access(From.c_str(), R_OK) == 0) {
      fs::copy_file(From, To, Problem);
    }
    // Another program may have removed it meanwhile.
    if (Problem && Problem != std::errc::no_such_file_or_directory)
      return usageError("cannot copy '" + From + "': " + Problem.message());
    const timespec Times[] = {Status.st_atim, Status.st_mtim};
    utimensat(AT_FDCWD, To.c_str(), Times, AT_SYMLINK_NOFOLLOW);
  }
  return Error::success();
}

/// Lets a path such as ../data reach the real files, which it can only read.
void CopyView::linkNeighbours() {
  for (fs::path Folder = Real; Folder.has_relative_path();) {
    Folder = Folder.parent_path();
    std::error_code Unreadable, Exists;
    for (fs::directory_iterator Next(Folder, Unreadable), End;
         !Unreadable && Next != End; Next.increment(Unreadable))
      if (Next->path() != Root)
        fs::create_symlink(Next->path(), Root + Next->path().string(), Exists);
  }
}

Error CopyView::list(const std::string &Folder, Listing &Entries) const {
  if (Error E = listPrivateFolder(Folder, "/", Entries))
    return E;
  std::erase_if(Entries, [&](const auto &Entry) {
    return any_of(MountPoints, [&](StringRef Point) {
      return isWithin(Point, Entry.first);
    });
  });
  return Error::success();
}

Error CopyView::fill() {
  if (Error E = makeRoot())
    return E;
  if (Error E = copy(Real))
    return E;
  if (!Files.BestEffort)
    linkNeighbours();
  WorkingFolder = Root + Real;
  Writable.push_back(Root);
  Watch = {.AttributesOnlyBelow = Writable, .Disk = Root};
  if (Error E = list(Root, Before))
    return E;
  // A change shows in a file's times only once the kernel's clock has ticked.
  if (timespec Tick = {};
      InitialBytes && clock_getres(CLOCK_REALTIME_COARSE, &Tick) == 0)
    std::this_thread::sleep_for(std::chrono::nanoseconds(Tick.tv_nsec));
  return Error::success();
}

Expected<FileChanges> CopyView::finish() {
  std::string Kept = joinPath(Files.Folder, "copy");
  chmod(Root.c_str(), S_IRWXU);
  if (rename(Root.c_str(), Kept.c_str()) != 0)
    return usageError("cannot move the program's files to '" + Kept +
                      "': " + errnoAsErrorCode().message());
  Listing After;
  if (Error E = list(Kept, After))
    return E;
  for (auto &[Path, Entry] : After)
    if (isWithin(Entry.Target, Root))
      Entry.Target.erase(0, Root.size());
  return changesBetween(Before, After, Real);
}

} // namespace

Expected<std::unique_ptr<FileView>>
makeReadOnlyView(const PrivateFiles &Files, const std::string &Working) {
  return std::make_unique<LandlockView>(Files, Working);
}

Expected<std::unique_ptr<FileView>>
makeCopyView(const PrivateFiles &Files, const std::string &Working,
             bool Guarded, std::vector<std::string> MountPoints) {
  auto View =
      std::make_unique<CopyView>(Files, Working, std::move(MountPoints));
  if (Error E = View->fill())
    return E;
  if (!Guarded) {
    View->Protection = FileProtection::None;
    View->Watch.reset();
  }
  return View;
}

} // namespace gpuport
