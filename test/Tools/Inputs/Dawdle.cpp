// Preloaded into gpuport, this holds open the moments in which a signal is hard
// to handle: just after a fork, and between cleaning up and ending.

#include <csignal>
#include <cstdlib>
#include <dlfcn.h>
#include <unistd.h>

namespace {

[[gnu::constructor]] void spareChildren() { unsetenv("LD_PRELOAD"); }

template <typename Function> Function *hidden(const char *Name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, Name));
}

} // namespace

extern "C" pid_t fork() noexcept {
  pid_t Child = hidden<pid_t()>("fork")();
  if (Child > 0)
    usleep(300'000);
  return Child;
}

extern "C" int raise(int Signal) noexcept {
  sleep(2);
  return hidden<int(int)>("raise")(Signal);
}
