// What a program has once, however many devices it uses. Besides its members,
// the process owns as parts the address space, the journal, the record, the
// host's clocks and the vendor's conventions.

#ifndef GPUPORT_RUNTIME_CORE_PROCESS_H
#define GPUPORT_RUNTIME_CORE_PROCESS_H

#include "Runtime/Core/Parts.h"

#include <cstdint>
#include <mutex>

namespace gpuport::rt {

struct Process : PartOwner {
  /// Guards all of the runtime's state. Every entry from host code holds it.
  std::recursive_mutex Lock;
  /// The abi::ModuleFlags that all its modules have.
  uint32_t Mode = 0;
  int ExitStatus = 0;
  /// Whether an API call has failed, on any thread. NotReady is no failure.
  bool AnyCallFailed = false;
  /// Whether it has made such a stream, or has a call that could.
  bool MayHaveNonBlockingStreams = false;
  /// Smaller numbers name the default streams.
  uintptr_t LastHandle = 0x1000;
};

inline Process &process() {
  extern Process ThisProcess;
  return ThisProcess;
}

} // namespace gpuport::rt

#endif
