// ROCTx's markers, which do nothing unless AMD's profiler is attached. Those of
// NVTX are whole in its headers.

#include "Runtime/Core/Process.h"
#include "Runtime/Host/HostThread.h"

#include <atomic>
#include <cstdint>

namespace gpuport::adapter {
namespace {

struct RangeNumbers {
  std::atomic<uint64_t> Last;
};

int &openRanges() { return rt::host::hostThread().OpenRanges; }

} // namespace

extern "C" {

void roctxMarkA(const char *) {}

// These two give the depth of the range, and -1 if there is none to end.
int roctxRangePushA(const char *) { return openRanges()++; }

int roctxRangePop() { return openRanges() > 0 ? --openRanges() : -1; }

uint64_t roctxRangeStartA(const char *) {
  return ++rt::process().part<RangeNumbers>().Last;
}

void roctxRangeStop(uint64_t) {}
}

} // namespace gpuport::adapter
