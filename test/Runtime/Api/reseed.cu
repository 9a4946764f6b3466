// GPUPORT_RESEED gives every generator another sequence, and the journal says
// once that the run drew numbers.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sed -f %S/Inputs/to-hip.sed %s > port.hip
// RUN: gpuport cc %s -o cuda && gpuport cc port.hip -o hip
// RUN: for side in cuda hip; do \
// RUN:   GPUPORT_JOURNAL=$side.journal ./$side > usual && GPUPORT_RESEED=1 ./$side > other && \
// RUN:   count 6 < other && not grep -Fxf usual other && \
// RUN:   GPUPORT_RESEED=0 ./$side | diff usual - && GPUPORT_RESEED=1 ./$side | diff other - && \
// RUN:   grep '"type":"random"' $side.journal | count 1 && \
// RUN:   GPUPORT_JOURNAL=idle ./$side idle && not grep -qs random idle || exit 1; done

#include <cstdio>
#include <curand.h>
#include <initializer_list>

int main(int argc, char **) {
  for (auto type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10})
    for (bool seeded : {false, true}) {
      curandGenerator_t generator;
      curandCreateGeneratorHost(&generator, type);
      if (seeded)
        curandSetPseudoRandomGeneratorSeed(generator, 7);
      unsigned value;
      if (argc == 1 && curandGenerate(generator, &value, 1) == CURAND_STATUS_SUCCESS)
        printf("%u\n", value);
      curandDestroyGenerator(generator);
    }
}
