#include "Runtime/Core/Thread.h"

thread_local constinit gpuport::abi::Thread *__gpuport_thread = nullptr;

namespace gpuport::rt {

void failThread(KernelStatus Why) {
  failKernel(Why);
  threads().exitThread();
  __builtin_unreachable();
}

static std::string describeIndex(abi::Dim3 Index) {
  return '(' + std::to_string(Index.X) + ',' + std::to_string(Index.Y) + ',' +
         std::to_string(Index.Z) + ')';
}

std::string describeThread(abi::Dim3 Thread, abi::Dim3 Block) {
  return "thread " + describeIndex(Thread) + " of block " +
         describeIndex(Block);
}

} // namespace gpuport::rt
