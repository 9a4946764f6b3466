#include "Support/Signals.h"

#include "Support/Error.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace gpuport {
namespace {

/// A handler can take no lock, so it reads these slots as they are.
std::array<std::atomic<char *>, 1024> Folders;
std::mutex FoldersLock;
std::array<std::atomic<pid_t>, 1024> Children;

void replaceChild(pid_t Old, pid_t New) {
  for (std::atomic<pid_t> &Slot : Children)
    if (pid_t Held = Old; Slot.compare_exchange_strong(Held, New))
      return;
}

void cleanUp() {
  for (std::atomic<pid_t> &Slot : Children)
    if (pid_t Child = Slot.exchange(0))
      kill(Child, SIGKILL);
  for (std::atomic<char *> &Slot : Folders) {
    const char *Path = Slot.exchange(nullptr);
    if (!Path)
      continue;
    // Walking a folder allocates, which a handler may not do.
    pid_t Child = _Fork();
    if (Child == 0) {
      execl("/bin/rm", "rm", "-rf", "--", Path, nullptr);
      _exit(1);
    }
    waitpid(Child, nullptr, 0);
  }
}

void onInterrupt() {
  cleanUp();
  // LLVM has put the default action back.
  raise(SIGINT);
}

void onBrokenPipe() {
  cleanUp();
  raise(SIGPIPE);
}

[[noreturn]] void onCrash(void *Message) {
  cleanUp();
  sys::PrintStackTrace(errs());
  errs() << static_cast<const char *>(Message);
  _exit(static_cast<int>(ExitCode::CannotTell));
}

void onFatalError(void *, const char *Reason, bool) {
  errs() << "LLVM: " << Reason << '\n';
  abort();
}

} // namespace

void installSignalHandlers(const char *CrashMessage) {
  sys::SetOneShotPipeSignalFunction(onBrokenPipe);
  sys::SetInterruptFunction(onInterrupt);
  sys::AddSignalHandler(onCrash, const_cast<char *>(CrashMessage));
  install_fatal_error_handler(onFatalError);
}

void removeFolderOnSignal(StringRef Path) {
  std::lock_guard Guard(FoldersLock);
  for (std::atomic<char *> &Slot : Folders)
    if (!Slot)
      return Slot.store(strndup(Path.data(), Path.size()));
}

void keepFolderOnSignal(StringRef Path) {
  std::lock_guard Guard(FoldersLock);
  for (std::atomic<char *> &Slot : Folders)
    if (const char *Held = Slot; Held && Path == Held)
      return free(Slot.exchange(nullptr));
}

void killOnSignal(pid_t Child) { replaceChild(0, Child); }

void spareOnSignal(pid_t Child) { replaceChild(Child, 0); }

} // namespace gpuport
