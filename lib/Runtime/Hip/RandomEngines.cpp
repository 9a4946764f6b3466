// rocRAND's engines, from its device headers, in rocRAND's default ordering.

#include "Runtime/Adapter/Random.h"

#ifdef RAND
#include <rocrand/rocrand_normal.h>
#include <rocrand/rocrand_uniform.h>

namespace gpuport::adapter {
namespace {

template <typename Engine>
unsigned draw(EngineState &Held, const RandomRequest &What, double *Values) {
  auto *State = engineIn<Engine>(Held);
  if (What.Shape == Distribution::Bits)
    return drawn(Values, rocrand(State));
  if (What.Shape == Distribution::Uniform)
    return drawn(Values, What.IsDouble ? rocrand_uniform_double(State)
                                       : rocrand_uniform(State));
  return What.IsDouble ? drawnPair(Values, rocrand_normal_double2(State))
                       : drawnPair(Values, rocrand_normal2(State));
}

template <typename Engine>
constexpr RandomAlgorithm algorithmOf(unsigned Engines, uint64_t DefaultSeed) {
  return {
      .Engines = Engines,
      .PlacesPerTurn = 1,
      .DefaultSeed = DefaultSeed,
      .SeedKeepsPlace = false,
      .NeedsPairs = false,
      .Start =
          [](EngineState &State, uint64_t Seed) {
            rocrand_init(Seed, 0, 0, engineIn<Engine>(State));
          },
      .Skip = [](EngineState &State,
                 uint64_t Count) { skipahead(Count, engineIn<Engine>(State)); },
      .NextSubsequence =
          [](EngineState &State) {
            skipahead_subsequence(1, engineIn<Engine>(State));
          },
      .Draw = draw<Engine>};
}

} // namespace

const RandomAlgorithm Xorwow =
    algorithmOf<rocrand_state_xorwow>(131072, ROCRAND_XORWOW_DEFAULT_SEED);
const RandomAlgorithm Mrg32k3a =
    algorithmOf<rocrand_state_mrg32k3a>(131072, ROCRAND_MRG32K3A_DEFAULT_SEED);
const RandomAlgorithm Philox = algorithmOf<rocrand_state_philox4x32_10>(1, 0);

} // namespace gpuport::adapter
#endif
