// The host API of cuRAND and hipRAND.
//
// Both fill a buffer from many engines in turn, each engine on its own
// subsequence. That order is modelled here. The engines are the vendors' own,
// which their headers let an adapter run on the host.
//
// A run that draws any number writes one journal record of type "random". If
// GPUPORT_RESEED is 1, every seed is changed, so that a second run shows what
// depends on the sequence.

#ifndef GPUPORT_RUNTIME_HOST_RANDOM_H
#define GPUPORT_RUNTIME_HOST_RANDOM_H

#include "Runtime/Host/Streams.h"

#include <cstddef>

namespace gpuport::rt::host {

enum class Distribution { Bits, Uniform, Normal, LogNormal };

struct RandomRequest {
  Distribution Shape;
  bool IsDouble = false;
  double Mean = 0, Deviation = 1;
};

/// Room for any of the vendors' engines.
struct alignas(16) EngineState {
  unsigned char Bytes[80];
};

struct RandomAlgorithm {
  unsigned Engines;
  /// How many places in the sequence one turn of an engine stands for. With
  /// more than 1, each is a value, and a request may end within a turn.
  unsigned PlacesPerTurn;
  uint64_t DefaultSeed;
  /// Whether a new seed goes on from the place that the old one had reached.
  bool SeedKeepsPlace;
  /// Whether normal values can only be asked for in pairs.
  bool NeedsPairs;
  void (*Start)(EngineState &State, uint64_t Seed);
  void (*Skip)(EngineState &State, uint64_t Places);
  void (*NextSubsequence)(EngineState &State);
  /// Takes a turn, and says how many of the four \p Values it gave. They are
  /// standard normal ones for both normal distributions.
  unsigned (*Draw)(EngineState &State, const RandomRequest &What,
                   double *Values);
};

using GeneratorHandle = void *;

/// \p Algorithm must never be destroyed. With \p OnHost, the generator fills
/// host memory at once.
Status createGenerator(GeneratorHandle *Created,
                       const RandomAlgorithm &Algorithm, bool OnHost);
Status destroyGenerator(GeneratorHandle Generator);
Status checkGenerator(GeneratorHandle Generator);
Status setGeneratorSeed(GeneratorHandle Generator, uint64_t Seed);
Status setGeneratorOffset(GeneratorHandle Generator, uint64_t Offset);
Status setGeneratorStream(GeneratorHandle Generator, StreamHandle Stream);

/// InvalidValue means an odd count of what comes in pairs.
Status generate(GeneratorHandle Generator, void *To, size_t Count,
                const RandomRequest &What);

} // namespace gpuport::rt::host

#endif
