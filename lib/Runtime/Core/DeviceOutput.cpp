#include "Runtime/Core/DeviceOutput.h"

#include "Runtime/Core/Device.h"

#include <cstdio>
#include <string>

namespace gpuport::rt {
namespace {

struct PendingOutput {
  std::string Standard, Error;
  PrintSink *Sink = nullptr;

  std::string &operator[](OutputStream To) {
    return To == OutputStream::Standard ? Standard : Error;
  }
};

PendingOutput &pending() { return currentDevice().part<PendingOutput>(); }

} // namespace

void writeDeviceOutput(const abi::Thread &Printer, OutputStream To,
                       std::string_view Text, std::string_view Exact) {
  PendingOutput &Pending = pending();
  if (To == OutputStream::Standard && Pending.Sink)
    return Pending.Sink->print(Printer, Text, Exact);
  // A kernel that prints without end must meet the limit on output, and not the
  // one on memory.
  constexpr size_t MostPending = size_t{1} << 20;
  Pending[To] += Text;
  if (Pending[To].size() > MostPending)
    flushDeviceOutput();
}

void flushDeviceOutput() {
  PendingOutput &Pending = pending();
  if (Pending.Sink)
    Pending.Sink->flushPrints();
  for (OutputStream To : {OutputStream::Standard, OutputStream::Error}) {
    std::string &Text = Pending[To];
    if (Text.empty())
      continue;
    std::fwrite(Text.data(), 1, Text.size(),
                To == OutputStream::Standard ? stdout : stderr);
    Text.clear();
  }
}

void divertDeviceOutput(PrintSink &To) { pending().Sink = &To; }

} // namespace gpuport::rt
