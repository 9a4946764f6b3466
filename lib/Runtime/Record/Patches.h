// Gives a recorded program's host code other results than its device computed,
// so that a comparison can see what the output makes of them. Format.h
// describes the file that lists them.

#ifndef GPUPORT_RUNTIME_RECORD_PATCHES_H
#define GPUPORT_RUNTIME_RECORD_PATCHES_H

#include "Runtime/Core/Memory.h"
#include "Runtime/Record/Format.h"

#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace gpuport::rt {

class Patches {
public:
  /// There are none if \p Path does not exist.
  explicit Patches(const std::string &Path);

  bool empty() const { return Parts.empty(); }

  /// Changes what \p Copy has just brought to the host.
  void applyToCopy(const record::Result &Copy) const;
  /// Changes managed or mapped memory, as the device left it at \p Moment.
  void applyInPlace(const Allocation &Memory, uint64_t Moment) const;

private:
  /// A buffer, whether the result is copied, and the result's moment.
  using Key = std::tuple<uint64_t, bool, uint64_t>;

  /// \p Target holds \p Size bytes of the buffer, from \p Offset on.
  void apply(Key Which, char *Target, uint64_t Offset, uint64_t Size) const;

  /// An offset, and the bytes from there on.
  std::map<Key, std::vector<std::pair<uint64_t, std::string>>> Parts;
};

} // namespace gpuport::rt

#endif
