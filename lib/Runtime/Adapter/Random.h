// The spelling of cuRAND or hipRAND. RAND is defined if the SDK has it.

#ifndef GPUPORT_RUNTIME_ADAPTER_RANDOM_H
#define GPUPORT_RUNTIME_ADAPTER_RANDOM_H

#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Host/Random.h"

#ifdef GPUPORT_WITHOUT_LIBRARIES
#elif defined(__HIP_PLATFORM_AMD__) && __has_include(<hiprand/hiprand.h>)
#include <hiprand/hiprand.h>
#define RAND(Name) hiprand##Name
#define RAND_CONSTANT(Name) HIPRAND_##Name
#elif !defined(__HIP_PLATFORM_AMD__) && __has_include(<curand.h>)
#include <curand.h>
#define RAND(Name) curand##Name
#define RAND_CONSTANT(Name) CURAND_##Name
#endif

namespace gpuport::adapter {

// Each vendor's folder defines these.
extern const RandomAlgorithm Xorwow, Mrg32k3a, Philox;

/// The vendor's engine that \p State holds.
template <typename Engine> Engine *engineIn(EngineState &State) {
  static_assert(sizeof(Engine) <= sizeof State);
  return reinterpret_cast<Engine *>(&State);
}

/// Stores the values of a turn, and says how many they are.
unsigned drawn(double *Values, auto... Each) {
  ((*Values++ = Each), ...);
  return sizeof...(Each);
}

unsigned drawnPair(double *Values, auto Pair) {
  return drawn(Values, Pair.x, Pair.y);
}

} // namespace gpuport::adapter

#endif
