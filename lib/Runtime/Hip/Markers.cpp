// ROCTx's markers, which do nothing unless AMD's profiler is attached. Those of
// NVTX are whole in its headers.

#include <atomic>
#include <cstdint>

namespace gpuport::adapter {
namespace {

thread_local int OpenRanges = 0;
std::atomic<uint64_t> LastRange;

} // namespace

extern "C" {

void roctxMarkA(const char *) {}

// These two give the depth of the range, and -1 if there is none to end.
int roctxRangePushA(const char *) { return OpenRanges++; }

int roctxRangePop() { return OpenRanges > 0 ? --OpenRanges : -1; }

uint64_t roctxRangeStartA(const char *) { return ++LastRange; }

void roctxRangeStop(uint64_t) {}
}

} // namespace gpuport::adapter
