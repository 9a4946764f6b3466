// Where code that AMD's optimiser has been through cannot go on.

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Monitor.h"

namespace gpuport::rt {

[[noreturn]] static void stopThread(const char *Check, const char *What,
                                    const char *Help) {
  const abi::Thread &Self = currentThread();
  report({.Check = Check,
          .Where = userSite(Self.Where),
          .Message = describeThread(Self.Index, Self.Group->Index) + What,
          .Help = Help});
  stopProgram(1);
}

extern "C" {

[[noreturn]] void __gpuport_unreachable() {
  stopThread("crash", " gets to code that AMD's optimiser took for unreachable",
             "look for a function that ends without returning its value, or a "
             "variable that is used before it is set");
}

[[noreturn]] void __gpuport_endless_loop() {
  stopThread("deadlock",
             " enters a loop that AMD's optimiser has left with no way out",
             "read a flag that another thread sets through a volatile pointer "
             "or an atomic, and keep counters from overflowing");
}
}

} // namespace gpuport::rt
