#include "Runtime/Core/DeviceOutput.h"

#include "Runtime/Engine/Lanes.h"
#include "Runtime/Record/Recorder.h"

#include <cstdio>
#include <string>

namespace gpuport::rt {

static std::string &pending(OutputStream To) {
  static auto *Buffers = new std::string[2];
  return Buffers[static_cast<int>(To)];
}

void writeDeviceOutput(OutputStream To, std::string_view Text,
                       std::string_view Exact) {
  if (To == OutputStream::Standard &&
      recordDevicePrint(currentThread(), Text, Exact))
    return;
  // A kernel that prints without end must meet the limit on output, and not the
  // one on memory.
  constexpr size_t MostPending = size_t{1} << 20;
  pending(To) += Text;
  if (pending(To).size() > MostPending)
    flushDeviceOutput();
}

void flushDeviceOutput() {
  recordDeviceFlush();
  for (OutputStream To : {OutputStream::Standard, OutputStream::Error}) {
    std::string &Text = pending(To);
    if (Text.empty())
      continue;
    std::fwrite(Text.data(), 1, Text.size(),
                To == OutputStream::Standard ? stdout : stderr);
    Text.clear();
  }
}

} // namespace gpuport::rt
