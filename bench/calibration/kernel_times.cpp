// Records how long each kernel of any CUDA program runs, as a profiler would.
// Build it as a shared library with -lcupti, and name that in
// CUDA_INJECTION64_PATH. It writes one line a launch to the file in
// KERNEL_TIMES: symbol, grid, block, registers and nanoseconds.

#include <cupti.h>

#include <cstdio>
#include <cstdlib>

static FILE *Output;

static void CUPTIAPI lend(uint8_t **Buffer, size_t *Size, size_t *MostRecords) {
  *Size = 1 << 22;
  *Buffer = static_cast<uint8_t *>(std::malloc(*Size));
  *MostRecords = 0;
}

static void CUPTIAPI drain(CUcontext, uint32_t, uint8_t *Buffer, size_t,
                           size_t Used) {
  CUpti_Activity *Record = nullptr;
  while (cuptiActivityGetNextRecord(Buffer, Used, &Record) == CUPTI_SUCCESS) {
    const auto &K = *reinterpret_cast<CUpti_ActivityKernel9 *>(Record);
    std::fprintf(Output, "%s %d,%d,%d %d,%d,%d %d %llu\n", K.name, K.gridX,
                 K.gridY, K.gridZ, K.blockX, K.blockY, K.blockZ,
                 K.registersPerThread,
                 static_cast<unsigned long long>(K.end - K.start));
  }
  std::fflush(Output);
  std::free(Buffer);
}

extern "C" int InitializeInjection() {
  const char *Path = std::getenv("KERNEL_TIMES");
  Output = Path ? std::fopen(Path, "w") : stderr;
  if (!Output)
    return 0;
  cuptiActivityRegisterCallbacks(lend, drain);
  cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  std::atexit([] { cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); });
  return 1;
}
