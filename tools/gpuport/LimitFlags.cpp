#include "LimitFlags.h"

#include <unistd.h>

using namespace llvm;

namespace gpuport {

static unsigned halfOfMemoryInMegabytes() {
  return uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE) / 2 >> 20;
}

LimitFlags::LimitFlags(cl::SubCommand &Owner)
    : Seconds("timeout", cl::sub(Owner), cl::init(120),
              cl::value_desc("seconds"),
              cl::desc(
                  "Stop the program after this time (default: 120; 0: never)")),
      MemoryMegabytes(
          "max-memory", cl::sub(Owner), cl::init(halfOfMemoryInMegabytes()),
          cl::value_desc("MB"),
          cl::desc(
              "Stop it at this much memory (default: half of the machine's)")),
      OutputMegabytes("max-output", cl::sub(Owner), cl::init(64),
                      cl::value_desc("MB"),
                      cl::desc("Stop it at this much output (default: 64)")) {}

ProcessLimits LimitFlags::limits() const {
  return {Seconds, uint64_t{MemoryMegabytes} << 20,
          uint64_t{OutputMegabytes} << 20};
}

} // namespace gpuport
