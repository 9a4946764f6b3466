#include "Support/Private/WriteWatcher.h"

#include "Support/Files.h"
#include "Support/Private/Listing.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"

#include <csignal>
#include <fcntl.h>
#include <filesystem>
#include <future>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
namespace fs = std::filesystem;

namespace gpuport {
namespace {

/// Reads up to \p Size bytes of a stopped thread's memory.
std::string peek(pid_t Thread, uint64_t Address, size_t Size,
                 bool UntilNull = false) {
  std::string Bytes;
  // Whole words never reach into the next page.
  size_t Skip = Address % sizeof(long);
  for (Address -= Skip; Bytes.size() < Size;
       Address += sizeof(long), Skip = 0) {
    errno = 0;
    long Word = ptrace(PTRACE_PEEKDATA, Thread, Address, nullptr);
    if (errno)
      break;
    Bytes.append(reinterpret_cast<char *>(&Word) + Skip, sizeof Word - Skip);
    if (size_t End = Bytes.find('\0'); UntilNull && End != std::string::npos)
      return Bytes.substr(0, End);
  }
  return Bytes.substr(0, Size);
}

std::string linkTarget(const std::string &Link) {
  std::error_code Ignored;
  return fs::read_symlink(Link, Ignored);
}

/// What a program writes there is a setting, and no result.
bool isKernelSetting(StringRef Path) {
  bool LeadsToFiles = Path.contains("/cwd/") || Path.contains("/root/");
  return (isWithin(Path, "/proc") && !LeadsToFiles) || isWithin(Path, "/sys");
}

} // namespace

struct WriteWatcher::PendingCall {
  pid_t Thread;
  const FileCall &Kind;
  std::array<uint64_t, 6> Arguments;

  int flags() const { return Kind.Flags < 0 ? 0 : Arguments[Kind.Flags]; }
  uint64_t value(int Index) const {
    return Arguments[Kind.firstValue() + Index];
  }

  /// The link in /proc that a path starts from, or nothing, and the rest of it.
  std::pair<std::string, std::string>
  parts(FileCall::FileArguments File) const {
    std::string Own = formatv("/proc/{0}/", Thread);
    std::string Path =
        File.Path < 0 ? "" : peek(Thread, Arguments[File.Path], PATH_MAX, true);
    if (StringRef Rest = Path; Rest.consume_front("/proc/self/")) {
      auto [First, Others] = Rest.split('/');
      if (First == "cwd" || First == "root")
        return {Own + First.str(), Others.str()};
      if (First == "fd")
        return {Own + "fd/" + Others.split('/').first.str(),
                Others.split('/').second.str()};
    }
    if (Path.starts_with('/'))
      return {"", Path};
    int Folder = File.Descriptor < 0 ? AT_FDCWD : Arguments[File.Descriptor];
    return {Own + (Folder == AT_FDCWD ? "cwd" : "fd/" + std::to_string(Folder)),
            Path};
  }

  /// The file's absolute path, as the program would give it.
  std::string path(FileCall::FileArguments File) const {
    auto [Start, Rest] = parts(File);
    std::string Path =
        fs::path(joinPath(linkTarget(Start), Rest)).lexically_normal();
    return Path.size() > 1 ? StringRef(Path).rtrim('/').str() : Path;
  }

  /// A path by which we reach the same file.
  std::string route(FileCall::FileArguments File) const {
    auto [Start, Rest] = parts(File);
    return Rest.empty() ? Start : joinPath(Start, Rest);
  }
};

WriteWatcher::WriteWatcher(const WatchPolicy &Policy)
    : Policy(Policy),
      Filter(makeFileCallFilter(Policy.AttributesOnlyBelow.has_value())),
      FreeAtStart(freeBytes()) {}

uint64_t WriteWatcher::freeBytes() const {
  std::error_code Ignored;
  fs::space_info Room = fs::space(Policy.Disk, Ignored);
  // A file system without a size has no end to meet.
  return Room.capacity ? Room.available : UINT64_MAX;
}

bool WriteWatcher::isDiskFull() const {
  uint64_t Part = FreeAtStart / 4;
  return MetDiskEnd ||
         (freeBytes() < FreeAtStart - Part && bytesBelow(Policy.Disk) > Part);
}

bool WriteWatcher::attach(pid_t Child) {
  Leader = Child;
  std::promise<int> Attached;
  std::future<int> Outcome = Attached.get_future();
  Tracer = std::thread([this, Attached = std::move(Attached)]() mutable {
    constexpr long Options = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP |
                             PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACECLONE |
                             PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK |
                             PTRACE_O_TRACEEXEC;
    int Problem = ptrace(PTRACE_SEIZE, Leader, nullptr, Options) ? errno : 0;
    Attached.set_value(Problem);
    if (!Problem)
      follow();
    Ended = true;
  });
  int Problem = Outcome.get();
  errno = Problem;
  return !Problem;
}

bool WriteWatcher::enter() {
  rlimit FileSize = {};
  getrlimit(RLIMIT_FSIZE, &FileSize);
  FileSize.rlim_cur = std::min<rlim_t>(FileSize.rlim_cur, FreeAtStart / 4);
  const sock_fprog Program = {static_cast<unsigned short>(Filter.size()),
                              Filter.data()};
  return setrlimit(RLIMIT_FSIZE, &FileSize) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &Program) == 0;
}

void WriteWatcher::join() {
  if (Tracer.joinable())
    Tracer.join();
}

void WriteWatcher::follow() {
  constexpr int Traced = __WALL | __WNOTHREAD;
  for (siginfo_t Next = {};
       sys::RetryAfterSignal(-1, waitid, P_ALL, 0, &Next,
                             Traced | WEXITED | WNOWAIT) == 0;) {
    pid_t Thread = Next.si_pid;
    if (Thread == Leader && Next.si_code != CLD_TRAPPED)
      break;
    if (Next.si_code != CLD_TRAPPED) {
      waitpid(Thread, nullptr, Traced);
      Threads.erase(Thread);
      Pending.erase(Thread);
    } else if (siginfo_t Stop = {};
               waitid(P_PID, Thread, &Stop, Traced | WSTOPPED | WNOHANG) == 0 &&
               Stop.si_pid) {
      if (Thread != Leader)
        Threads.insert(Thread);
      resume(Thread, Stop.si_status);
    }
  }
  // One that has not been seen yet has never run, and dies when this thread
  // ends.
  for (pid_t Thread : Threads)
    kill(Thread, SIGKILL);
  // A process is reported only after its threads, so the order is the kernel's.
  while (!Threads.empty()) {
    std::erase_if(Threads, [](pid_t Thread) {
      int Status = 0;
      pid_t Found = waitpid(Thread, &Status, Traced | WNOHANG);
      return Found < 0 || (Found > 0 && !WIFSTOPPED(Status));
    });
    std::this_thread::yield();
  }
}

/// \p Status holds the signal in its low byte, and above that the event.
void WriteWatcher::resume(pid_t Thread, int Status) {
  int Signal = Status & 0xff, Event = Status >> 8;
  __ptrace_request Request = PTRACE_CONT;
  long Delivered = 0;
  if (Event == PTRACE_EVENT_SECCOMP) {
    if (beginCall(Thread))
      Request = PTRACE_SYSCALL;
  } else if (Event == PTRACE_EVENT_EXEC) {
    // A thread that executes a program takes on the id of its process.
    if (unsigned long Former = 0;
        ptrace(PTRACE_GETEVENTMSG, Thread, nullptr, &Former) == 0 &&
        pid_t(Former) != Thread)
      Threads.erase(Former);
  } else if (Event == PTRACE_EVENT_STOP && Signal != SIGTRAP) {
    Request = PTRACE_LISTEN;
  } else if (Signal == (SIGTRAP | 0x80)) {
    endCall(Thread);
  } else if (!Event) {
    Delivered = Signal;
    if (Signal == SIGXFSZ)
      MetDiskEnd = true;
  }
  ptrace(Request, Thread, nullptr, Delivered);
}

/// Returns whether the kernel is to execute the call.
bool WriteWatcher::beginCall(pid_t Thread) {
  user_regs_struct Registers = {};
  if (ptrace(PTRACE_GETREGS, Thread, nullptr, &Registers) != 0) {
    kill(Thread, SIGKILL);
    return false;
  }
  const FileCall *Kind = findFileCall(Registers.orig_rax);
  if (!Kind)
    return false;
  PendingCall Call = {Thread,
                      *Kind,
                      {Registers.rdi, Registers.rsi, Registers.rdx,
                       Registers.r10, Registers.r8, Registers.r9}};
  // The program may be about to remove what it could not finish.
  if (Kind->Effect == FileCall::Removes && freeBytes() == 0)
    MetDiskEnd = true;
  // Early versions of Landlock take this for reading.
  bool TruncatesUnseen =
      Kind->Effect == FileCall::Opens && (Call.flags() & O_TRUNC) &&
      !is_contained({O_WRONLY, O_RDWR}, Call.flags() & O_ACCMODE);
  if (!Policy.AttributesOnlyBelow ||
      !(Kind->setsAttributes() || TruncatesUnseen)) {
    Pending[Thread] = std::make_shared<PendingCall>(Call);
    return true;
  }
  int Problem = TruncatesUnseen ? EROFS : setAttributes(Call);
  noteFailure(Call, Problem);
  Registers.orig_rax = -1;
  Registers.rax = -Problem;
  if (ptrace(PTRACE_SETREGS, Thread, nullptr, &Registers) != 0)
    kill(Thread, SIGKILL);
  return false;
}

void WriteWatcher::endCall(pid_t Thread) {
  auto Entry = Pending.extract(Thread);
  user_regs_struct Registers = {};
  if (!Entry || ptrace(PTRACE_GETREGS, Thread, nullptr, &Registers) != 0)
    return;
  const PendingCall &Call = *Entry.mapped();
  if (auto Result = static_cast<int64_t>(Registers.rax); Result < 0) {
    noteFailure(Call, -Result);
  } else if (!Failures.empty() && Call.Kind.Effect <= FileCall::Creates) {
    // As when mv copies what it could not rename.
    std::string Path = Call.path(Call.Kind.File);
    erase_if(Failures,
             [&](const FailedWrite &Failed) { return Failed.Path == Path; });
  }
}

bool WriteWatcher::isPrivate(StringRef Path) const {
  return any_of(*Policy.AttributesOnlyBelow,
                [&](StringRef Folder) { return isWithin(Path, Folder); });
}

/// Returns 0, or the value of errno.
int WriteWatcher::setAttributes(const PendingCall &Call) {
  bool KeepsLink = Call.Kind.KeepsLink || (Call.flags() & AT_SYMLINK_NOFOLLOW);
  KeepsLink &= !Call.parts(Call.Kind.File).second.empty();
  // The file is held from the test to the change, so no other can take its
  // place.
  int File = open(Call.route(Call.Kind.File).c_str(),
                  O_PATH | O_CLOEXEC | (KeepsLink ? O_NOFOLLOW : 0));
  if (File < 0)
    return errno;
  scope_exit Close([&] { close(File); });
  std::string Held = formatv("/proc/self/fd/{0}", File);
  if (!isPrivate(linkTarget(Held)))
    return EROFS;
  int Result = 0;
  if (Call.Kind.Effect == FileCall::SetsMode) {
    Result = chmod(Held.c_str(), Call.value(0) & ACCESSPERMS);
  } else if (Call.Kind.Effect == FileCall::SetsOwner) {
    Result = fchownat(File, "", Call.value(0), Call.value(1), AT_EMPTY_PATH);
  } else if (Call.Kind.Effect == FileCall::SetsSize) {
    Result = truncate(Held.c_str(), Call.value(0));
  } else if (Call.Kind.Effect == FileCall::SetsTimes) {
    timespec Times[2] = {};
    peek(Call.Thread, Call.value(0), sizeof Times)
        .copy(reinterpret_cast<char *>(Times), sizeof Times);
    Result =
        utimensat(AT_FDCWD, Held.c_str(), Call.value(0) ? Times : nullptr, 0);
  } else {
    return ENOTSUP;
  }
  return Result == 0 ? 0 : errno;
}

void WriteWatcher::noteFailure(const PendingCall &Call, int Problem) {
  if (Problem == ENOSPC || Problem == EDQUOT) {
    MetDiskEnd = true;
    return;
  }
  const FileCall &Kind = Call.Kind;
  bool HasSource = Kind.Source.Path >= 0;
  bool Denied = Problem == EACCES || Problem == EPERM;
  // These come from read-only mounts, and from what an overlay cannot do.
  bool IsOurs = is_contained({EROFS, EXDEV, EOVERFLOW, EBUSY, EIO}, Problem);
  if (Denied && Policy.AttributesOnlyBelow && !Kind.setsAttributes()) {
    auto IsOutside = [&](FileCall::FileArguments File) {
      std::error_code Ignored;
      return !isPrivate(
          fs::weakly_canonical(Call.route(File), Ignored).string());
    };
    IsOurs = IsOutside(Kind.File) || (HasSource && IsOutside(Kind.Source));
  }
  // Otherwise only a file that could not be written matters. Programs remove
  // what may not be there, and make folders that may be.
  bool Writes = Kind.Effect == FileCall::Opens
                    ? (Call.flags() & O_CREAT) != 0
                    : Kind.Number == uint32_t(SYS_creat);
  bool Lost =
      Writes &&
      (Denied ||
       is_contained({ENOENT, ENOTDIR, EISDIR, ENAMETOOLONG, ELOOP}, Problem));
  if (!IsOurs && !Lost)
    return;
  std::string Path = Call.path(Kind.File);
  constexpr size_t MostKept = 1000;
  if (isKernelSetting(Path) || Failures.size() >= MostKept)
    return;
  Failures.push_back({std::move(Path), Problem, IsOurs});
  if (IsOurs && Policy.StopAtRefusal)
    kill(Leader, SIGKILL);
}

} // namespace gpuport
