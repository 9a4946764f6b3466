#include "Runtime/Record/PrivateFiles.h"

#include "Runtime/Record/Interpose.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <dirent.h>
#include <fcntl.h>
#include <filesystem>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>

namespace gpuport::rt {
namespace {

namespace fs = std::filesystem;

enum class Intent {
  Read,
  /// Create, remove or rename the entry itself.
  ChangeEntry,
  /// Write, keeping what is there.
  Update,
  Overwrite,
};

const std::string *PrivateRoot = nullptr;
std::mutex MirrorLock;
/// std::filesystem comes back through the functions below.
thread_local bool Mirroring = false;

bool isBelow(std::string_view Path, std::string_view Folder) {
  return Path.starts_with(Folder) &&
         (Path.size() == Folder.size() || Path[Folder.size()] == '/');
}

bool isShared(std::string_view Path) {
  const char *Journal = getenv("GPUPORT_JOURNAL");
  return isBelow(Path, "/dev") || isBelow(Path, "/proc") ||
         isBelow(Path, "/sys") || (Journal && Path == Journal);
}

/// Makes \p Mirror a folder of links to the entries of \p Real.
void linkEntries(const fs::path &Real, const fs::path &Mirror) {
  std::error_code Problem, Ignored;
  fs::create_directory(Mirror, Ignored);
  for (fs::directory_iterator Entry(Real, Problem), End;
       !Problem && Entry != End; Entry.increment(Problem))
    fs::create_symlink(Entry->path(), Mirror / Entry->path().filename(),
                       Ignored);
}

/// Replaces the links on the way to \p Folder, an absolute path of the user's.
void ownFolder(const fs::path &Folder) {
  std::error_code Ignored;
  fs::path Mirror = *PrivateRoot;
  for (const fs::path &Name : Folder.relative_path()) {
    Mirror /= Name;
    if (!fs::is_symlink(Mirror, Ignored) || !fs::is_directory(Mirror, Ignored))
      continue;
    fs::path Real = fs::read_symlink(Mirror, Ignored);
    fs::remove(Mirror, Ignored);
    linkEntries(Real, Mirror);
  }
}

void ownFile(const fs::path &Mirror, bool KeepContents) {
  std::error_code Ignored;
  fs::file_status Target = fs::status(Mirror, Ignored);
  if (!fs::is_symlink(Mirror, Ignored) ||
      (fs::exists(Target) && !fs::is_regular_file(Target)))
    return;
  fs::path Real = fs::read_symlink(Mirror, Ignored);
  fs::remove(Mirror, Ignored);
  if (KeepContents)
    fs::copy_file(Real, Mirror, Ignored);
  else if (fs::exists(Target))
    close(creat(Mirror.c_str(), 0666));
}

std::string mirrorOf(const char *Path, Intent Purpose) {
  std::error_code Ignored;
  std::string Real = fs::absolute(Path, Ignored).lexically_normal();
  if (isBelow(Real, *PrivateRoot))
    Real.erase(0, PrivateRoot->size());
  if (Real.size() > 1 && Real.ends_with('/'))
    Real.pop_back();
  if (isShared(Real))
    return Path;
  std::string Mirror = *PrivateRoot + Real;
  // What mkstemp or another process made since the mirroring has no link.
  if (Purpose == Intent::Read)
    return fs::exists(Mirror, Ignored) ? Mirror : Path;
  ownFolder(fs::path(Real).parent_path());
  if (Purpose != Intent::ChangeEntry)
    ownFile(Mirror, Purpose == Intent::Update);
  return Mirror;
}

/// The path to use in place of the one that the program gave.
class Redirected {
public:
  Redirected(const char *Given, Intent Purpose) : Given(Given) {
    if (!PrivateRoot || Mirroring || !Given || !*Given)
      return;
    std::scoped_lock Guard(MirrorLock);
    Mirroring = true;
    Mirror = mirrorOf(Given, Purpose);
    Mirroring = false;
  }

  operator const char *() const {
    return Mirror.empty() ? Given : Mirror.c_str();
  }

private:
  const char *Given;
  std::string Mirror;
};

Intent intentOfMode(const char *Mode) {
  if (Mode[0] == 'w')
    return Intent::Overwrite;
  return Mode[0] == 'a' || strchr(Mode, '+') ? Intent::Update : Intent::Read;
}

Intent intentOfFlags(int Flags) {
  if (Flags & O_TRUNC)
    return Intent::Overwrite;
  return Flags & (O_ACCMODE | O_CREAT) ? Intent::Update : Intent::Read;
}

} // namespace

bool makeFilesPrivate(const std::string &Root) {
  std::error_code Problem;
  fs::path Working = fs::current_path(Problem);
  linkEntries("/", Root);
  fs::path Canonical = fs::canonical(Root, Problem);
  if (Problem)
    return false;
  PrivateRoot = new std::string(Canonical);
  Mirroring = true;
  ownFolder(Working);
  // A folder on the way may be one that can be entered but not listed.
  fs::path Mirror = *PrivateRoot / Working.relative_path();
  if (fs::create_directories(Mirror, Problem))
    linkEntries(Working, Mirror);
  Mirroring = false;
  return chdir(Mirror.c_str()) == 0;
}

} // namespace gpuport::rt

using namespace gpuport::rt;

// NOLINTBEGIN(readability-identifier-naming): these are the C library's names.
extern "C" {

FILE *fopen(const char *Path, const char *Mode) {
  return GPUPORT_HIDDEN(fopen)(Redirected(Path, intentOfMode(Mode)), Mode);
}

FILE *freopen(const char *Path, const char *Mode, FILE *Stream) {
  return GPUPORT_HIDDEN(freopen)(Redirected(Path, intentOfMode(Mode)), Mode,
                                 Stream);
}

int open(const char *Path, int Flags, ...) {
  va_list Rest;
  va_start(Rest, Flags);
  bool Creates = (Flags & O_CREAT) || (Flags & O_TMPFILE) == O_TMPFILE;
  mode_t Mode = Creates ? va_arg(Rest, mode_t) : 0;
  va_end(Rest);
  return GPUPORT_HIDDEN(open)(Redirected(Path, intentOfFlags(Flags)), Flags,
                              Mode);
}

int creat(const char *Path, mode_t Mode) {
  return open(Path, O_CREAT | O_WRONLY | O_TRUNC, Mode);
}

[[gnu::alias("fopen")]] FILE *fopen64(const char *, const char *);
[[gnu::alias("freopen")]] FILE *freopen64(const char *, const char *, FILE *);
[[gnu::alias("open")]] int open64(const char *, int, ...);

int truncate(const char *Path, off_t Size) noexcept {
  return GPUPORT_HIDDEN(truncate)(Redirected(Path, Intent::Update), Size);
}

int mkdir(const char *Path, mode_t Mode) noexcept {
  return GPUPORT_HIDDEN(mkdir)(Redirected(Path, Intent::ChangeEntry), Mode);
}

int remove(const char *Path) noexcept {
  return GPUPORT_HIDDEN(remove)(Redirected(Path, Intent::ChangeEntry));
}

int unlink(const char *Path) noexcept {
  return GPUPORT_HIDDEN(unlink)(Redirected(Path, Intent::ChangeEntry));
}

int rmdir(const char *Path) noexcept {
  return GPUPORT_HIDDEN(rmdir)(Redirected(Path, Intent::ChangeEntry));
}

int rename(const char *From, const char *To) noexcept {
  return GPUPORT_HIDDEN(rename)(Redirected(From, Intent::Update),
                                Redirected(To, Intent::ChangeEntry));
}

int stat(const char *Path, struct stat *Status) noexcept {
  return GPUPORT_HIDDEN(stat)(Redirected(Path, Intent::Read), Status);
}

int access(const char *Path, int Mode) noexcept {
  return GPUPORT_HIDDEN(access)(Redirected(Path, Intent::Read), Mode);
}

DIR *opendir(const char *Path) {
  return GPUPORT_HIDDEN(opendir)(Redirected(Path, Intent::Read));
}
}
// NOLINTEND(readability-identifier-naming)
