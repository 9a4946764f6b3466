// For programs that are built twice: as the original, and with PORT defined.
#include "portable.h"
#include <vector>

#ifdef PORT
#define EITHER(original, port) port
#else
#define EITHER(original, port) original
#endif

constexpr int kCount = 256;

template <class T> T *upload(T value, int count = kCount) {
  // They are never freed, so that no two have one address.
  std::vector<T> &host = *new std::vector<T>(count, value);
  T *device;
  API(Malloc)(&device, count * sizeof(T));
  API(Memcpy)(device, host.data(), count * sizeof(T), API(MemcpyHostToDevice));
  return device;
}

// Gives `name` zeroed memory, runs the launch, and brings the result back.
#define RESULT(T, name, ...)                                                     \
  {                                                                              \
    T *name;                                                                     \
    static T host[kCount];                                                       \
    API(Malloc)(&name, sizeof host);                                             \
    API(Memset)(name, 0, sizeof host);                                           \
    __VA_ARGS__;                                                                 \
    API(Memcpy)(host, name, sizeof host, API(MemcpyDeviceToHost));               \
    API(Free)(name);                                                             \
  }

template <class Body> __global__ void each(Body body) { body(int(blockIdx.x * blockDim.x + threadIdx.x)); }

// A result whose element `out` is computed by these statements, for each index `i`.
#define EACH(T, name, ...) RESULT(T, name, each<<<EITHER(2, 4), EITHER(128, 64)>>>([=] __device__(int i) { T &out = name[i]; __VA_ARGS__; }))
