// cuRAND's engines, from its device header, in cuRAND's default ordering.

#include "Runtime/Adapter/Random.h"

#ifdef RAND
#include <cmath>
#include <curand_kernel.h>

namespace gpuport::adapter {
namespace {

unsigned drawnFour(double *Values, auto Four) {
  return drawn(Values, Four.x, Four.y, Four.z, Four.w);
}

template <typename Engine>
unsigned draw(Engine *State, const RandomRequest &What, double *Values) {
  if (What.Shape == Distribution::Bits)
    return drawn(Values, curand(State));
  if (What.Shape == Distribution::Uniform)
    return drawn(Values, What.IsDouble ? curand_uniform_double(State)
                                       : curand_uniform(State));
  return What.IsDouble ? drawnPair(Values, curand_normal2_double(State))
                       : drawnPair(Values, curand_normal2(State));
}

unsigned draw(curandStatePhilox4_32_10 *State, const RandomRequest &What,
              double *Values) {
  if (What.Shape == Distribution::Bits)
    return drawnFour(Values, curand4(State));
  if (What.Shape == Distribution::Uniform)
    return What.IsDouble ? drawnFour(Values, curand_uniform4_double(State))
                         : drawnFour(Values, curand_uniform4(State));
  return What.IsDouble ? drawnFour(Values, curand_normal4_double(State))
                       : drawnFour(Values, curand_normal4(State));
}

template <typename Engine>
constexpr RandomAlgorithm algorithmOf(unsigned Engines, unsigned Places) {
  return {
      .Engines = Engines,
      .PlacesPerTurn = Places,
      .DefaultSeed = 0,
      .SeedKeepsPlace = true,
      .NeedsPairs = Places == 1,
      .Start =
          [](EngineState &State, uint64_t Seed) {
            curand_init(Seed, 0, 0, engineIn<Engine>(State));
          },
      .Skip = [](EngineState &State,
                 uint64_t Count) { skipahead(Count, engineIn<Engine>(State)); },
      .NextSubsequence =
          [](EngineState &State) {
            if constexpr (std::is_same_v<Engine, curandStateMRG32k3a>)
              skipahead_subsequence(1, engineIn<Engine>(State));
            else
              skipahead_sequence(1, engineIn<Engine>(State));
          },
      .Draw =
          [](EngineState &State, const RandomRequest &What, double *Out) {
            return draw(engineIn<Engine>(State), What, Out);
          }};
}

} // namespace

const RandomAlgorithm Xorwow = algorithmOf<curandStateXORWOW>(4096, 1);
const RandomAlgorithm Mrg32k3a = algorithmOf<curandStateMRG32k3a>(81920, 1);
const RandomAlgorithm Philox = algorithmOf<curandStatePhilox4_32_10>(65536, 4);

} // namespace gpuport::adapter
#endif
