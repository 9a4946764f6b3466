// The system calls that change files, and a filter that stops a process at each
// of them for its tracer. The numbers and conventions are those of x86-64.

#ifndef GPUPORT_SUPPORT_PRIVATE_FILECALLS_H
#define GPUPORT_SUPPORT_PRIVATE_FILECALLS_H

#include <cstdint>
#include <linux/filter.h>
#include <vector>

namespace gpuport {

struct FileCall {
  enum EffectKind : uint8_t {
    /// Only with flags that ask to write.
    Opens,
    Creates,
    Removes,
    /// Landlock guards none of the following, or not in all its versions.
    SetsMode,
    SetsOwner,
    SetsTimes,
    SetsSize,
    SetsOther,
  };
  /// The positions of the two arguments that name a file. -1 stands for the
  /// working folder, and for no path: the descriptor is then the file itself.
  struct FileArguments {
    int8_t Descriptor = -1, Path = -1;
  };

  uint32_t Number;
  EffectKind Effect;
  FileArguments File;
  /// The position of the flags of an open, or of the AT_ flags.
  int8_t Flags = -1;
  /// The old name, for a rename or a hard link.
  FileArguments Source;
  /// Whether it acts on a symbolic link itself, whatever its flags.
  bool KeepsLink = false;

  bool setsAttributes() const { return Effect >= SetsMode; }
  /// The position of the first argument after those that name the file.
  int firstValue() const { return (File.Path < 0 ? 0 : File.Path) + 1; }
};

/// Null if \p Number is none of them.
const FileCall *findFileCall(uint64_t Number);

/// Besides stopping at those calls, the filter hides the ways around them, such
/// as io_uring and calls that are newer than the table. \p ForLandlock also
/// refuses what would change a file through a descriptor opened for reading.
std::vector<sock_filter> makeFileCallFilter(bool ForLandlock);

} // namespace gpuport

#endif
