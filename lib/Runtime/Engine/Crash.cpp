#include "Runtime/Engine/Crash.h"

#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Monitor.h"
#include "Runtime/Core/Program.h"

#include <csignal>
#include <cstdio>
#include <cstring>
#include <unistd.h>

namespace gpuport::rt {
namespace {

thread_local constinit const Launch *Running = nullptr;

/// None of this is safe in a signal handler, but the program is lost anyway. If
/// it blocks on a lock, the alarm ends it.
void explainCrash(int Signal) {
  constexpr unsigned GraceSeconds = 5;
  alarm(GraceSeconds);
  std::fflush(stdout);
  abandonKernel();
  if (Running)
    report({.Check = "crash",
            .Where = Running->Op->Where,
            .Message = std::string("kernel ") + Running->Code->Name +
                       " crashed: " + strsignal(Signal),
            .Help = isChecked() ? "look for recursion without end, or a call "
                                  "through a bad function pointer"
                                : "run it with checks to find the line"});
  writeRepeatCounts();
  raise(Signal);
}

/// The handler needs a stack of its own when a thread has overrun its stack.
void provideSignalStack() {
  constexpr size_t Size = size_t{64} << 10;
  static thread_local char *Memory = nullptr;
  if (Memory)
    return;
  Memory = new char[Size];
  stack_t Stack = {.ss_sp = Memory, .ss_flags = 0, .ss_size = Size};
  sigaltstack(&Stack, nullptr);
}

[[gnu::constructor]] void installHandler() {
  provideSignalStack();
  struct sigaction Action = {};
  Action.sa_handler = explainCrash;
  Action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT})
    sigaction(Signal, &Action, nullptr);
}

} // namespace

KernelCrashScope::KernelCrashScope(const Launch &What) {
  provideSignalStack();
  Running = &What;
}

KernelCrashScope::~KernelCrashScope() { Running = nullptr; }

} // namespace gpuport::rt
