#include "Runtime/Core/HostWindows.h"

constinit std::atomic<uint64_t> __gpuport_host_epoch = 0;

thread_local constinit gpuport::rt::HostWindow
    __gpuport_host_windows[gpuport::rt::HostWindowCount] = {};
