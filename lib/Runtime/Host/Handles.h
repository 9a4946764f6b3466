// The objects that a program holds by opaque pointer. A handle is a number that
// is never given twice, so a stale or mistaken one is told from a live one.

#ifndef GPUPORT_RUNTIME_HOST_HANDLES_H
#define GPUPORT_RUNTIME_HOST_HANDLES_H

#include "Runtime/Core/Process.h"
#include "Runtime/Host/Status.h"

#include <cstdint>
#include <map>
#include <utility>

namespace gpuport::rt::host {

inline void *newHandle() {
  return reinterpret_cast<void *>(process().LastHandle += 0x10);
}

template <typename T> class HandleTable {
public:
  void *add(T Object) {
    return Objects.emplace(newHandle(), std::move(Object)).first->first;
  }

  /// Adds \p Object, unless there is nowhere to put its handle.
  Status create(void **Handle, T Object) {
    return Handle ? give(Handle, add(std::move(Object))) : Status::InvalidValue;
  }

  /// Null unless \p Handle is live. The object never moves.
  T *find(const void *Handle) {
    auto Found = Objects.find(const_cast<void *>(Handle));
    return Found == Objects.end() ? nullptr : &Found->second;
  }

  bool erase(void *Handle) { return Objects.erase(Handle) != 0; }
  void clear() { Objects.clear(); }

  auto begin() { return Objects.begin(); }
  auto end() { return Objects.end(); }

private:
  std::map<void *, T> Objects;
};

} // namespace gpuport::rt::host

#endif
