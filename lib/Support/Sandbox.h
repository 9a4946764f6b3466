// Running a program that is not trusted: no network, no view of files but those
// named, and no way to start processes or to fill the disk.

#ifndef GPUPORT_SUPPORT_SANDBOX_H
#define GPUPORT_SUPPORT_SANDBOX_H

#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace gpuport {

struct Sandbox {
  static constexpr unsigned MostThreads = 128;

  /// If false, the system-call filter and Landlock alone confine it, as far as
  /// the kernel has them.
  bool UseBubblewrap = true;
  /// Absolute paths, beside the system's programs and libraries.
  std::vector<std::string> ReadOnly, Writable;
  /// Folders that stay hidden even if they are inside a visible one. Only
  /// bubblewrap can do that.
  std::vector<std::string> Hidden;
  /// For a compiler, which runs others.
  bool MayStartProcesses = false;
  /// What the writable folders may hold together.
  uint64_t DiskBytes = uint64_t{256} << 20;
  /// Set by runProcess for a request with private files: a writable folder that
  /// holds stand-ins for /tmp and for the working folder, under their paths.
  std::string PrivateRoot;
};

/// Succeeds if bubblewrap can make a sandbox here, and otherwise says why not.
llvm::Error probeBubblewrap();

/// Whether this kernel can hide files from a process without bubblewrap.
bool hasLandlock();

/// The rights over files that are left to a Landlock ruleset of ours.
uint64_t landlockFileRights();

/// A Sandbox made ready for one process. Only runProcess needs it.
class Confinement {
public:
  static llvm::Expected<Confinement> prepare(const Sandbox &Wanted);

  /// Changes the command and environment into those to execute.
  void wrap(std::vector<std::string> &Command,
            std::vector<std::string> &Environment,
            const std::string &WorkingFolder) const;
  /// Called in the child, between fork and exec.
  bool enter() const;

  /// The signal that \p ExitStatus stands for, or 0.
  int signalIn(int ExitStatus) const;
  bool isDiskFull() const;
  /// A link or a pipe that the program left must not be followed by us.
  void removeSpecialFiles() const;

private:
  struct Resources;

  Confinement(const Sandbox &Wanted, std::shared_ptr<Resources> Held)
      : Wanted(&Wanted), Held(std::move(Held)) {}

  const Sandbox *Wanted;
  std::shared_ptr<Resources> Held;
};

} // namespace gpuport

#endif
