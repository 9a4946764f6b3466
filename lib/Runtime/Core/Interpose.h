// The runtime comes before the C library in a program's link order, so its
// definition of a library function is the one that the program calls.

#ifndef GPUPORT_RUNTIME_CORE_INTERPOSE_H
#define GPUPORT_RUNTIME_CORE_INTERPOSE_H

#include <dlfcn.h>

/// The definition of the C function \p Name that ours hides.
#define GPUPORT_HIDDEN(Name)                                                   \
  [] {                                                                         \
    static auto *Found =                                                       \
        reinterpret_cast<decltype(&::Name)>(dlsym(RTLD_NEXT, #Name));          \
    return Found;                                                              \
  }()

#endif
