#include "Runtime/Host/HostThread.h"

namespace gpuport::rt::host {

HostThread &hostThread() {
  static thread_local constinit HostThread Own;
  return Own;
}

} // namespace gpuport::rt::host
