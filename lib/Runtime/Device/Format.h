// printf's formatting, for arguments that the vendors pass each in their way.

#ifndef GPUPORT_RUNTIME_DEVICE_FORMAT_H
#define GPUPORT_RUNTIME_DEVICE_FORMAT_H

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gpuport::rt {

/// Gives the arguments in turn, and nothing once they have run out.
class FormatArguments {
public:
  virtual ~FormatArguments() = default;

  /// The bits of a number or pointer of 4 or 8 \p Bytes.
  virtual std::optional<uint64_t> nextNumber(unsigned Bytes) = 0;
  virtual const char *nextString() = 0;
};

struct Formatted {
  std::string Text;
  /// The same, but with all the digits of each float.
  std::string Exact;
};

/// A conversion that is unknown, %n included, is copied as it stands.
Formatted formatText(std::string_view Format, FormatArguments &Arguments);

} // namespace gpuport::rt

#endif
