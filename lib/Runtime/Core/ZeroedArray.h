// An array that starts as zeros, and whose pages cost nothing until they are
// written.

#ifndef GPUPORT_RUNTIME_CORE_ZEROEDARRAY_H
#define GPUPORT_RUNTIME_CORE_ZEROEDARRAY_H

#include <cstdlib>
#include <memory>

namespace gpuport::rt {

/// Stops the program if there is no room.
void *allocateZeroed(size_t Count, size_t Size);

template <class T> class ZeroedArray {
public:
  ZeroedArray() = default;
  explicit ZeroedArray(size_t Count)
      : Elements(static_cast<T *>(allocateZeroed(Count, sizeof(T)))) {}

  T *data() const { return Elements.get(); }
  T &operator[](size_t Index) const { return Elements.get()[Index]; }

private:
  struct Free {
    void operator()(void *Memory) const { std::free(Memory); }
  };
  std::unique_ptr<T, Free> Elements;
};

} // namespace gpuport::rt

#endif
