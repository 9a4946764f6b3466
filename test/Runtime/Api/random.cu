// cuRAND's host API gives an H100's sequences. Normal values pass through the
// GPU's approximate functions, so they are held to three decimals.
// RUN: gpuport run %s | diff %S/Inputs/random.h100 -

#include <cstdio>
#include <curand.h>
#include <vector>

constexpr size_t Count = 300000;

static void *device;

template <typename T> static void show(const char *name, const char *format, size_t count, curandStatus_t status) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  printf("  %s, status %d:", name, status);
  for (size_t i : {size_t(0), size_t(1), count / 2, count - 1})
    printf(format, values[i]);
  puts("");
}

int main() {
  cudaMalloc(&device, Count * sizeof(double));
  auto *bits = (unsigned *)device;
  auto *floats = (float *)device;
  auto *doubles = (double *)device;
  for (curandRngType_t type : {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_PHILOX4_32_10}) {
    printf("generator %d\n", type);
    curandGenerator_t g;
    curandCreateGenerator(&g, type);
    show<unsigned>("unseeded", " %u", 10, curandGenerate(g, bits, 10));
    curandSetPseudoRandomGeneratorSeed(g, 7);
    if (type != CURAND_RNG_PSEUDO_PHILOX4_32_10)
      show<unsigned>("seeded late", " %u", 10, curandGenerate(g, bits, 10));
    curandDestroyGenerator(g);
    curandCreateGenerator(&g, type);
    curandSetPseudoRandomGeneratorSeed(g, 1234);
    show<unsigned>("bits", " %u", Count, curandGenerate(g, bits, Count));
    show<float>("uniform", " %.9g", 5001, curandGenerateUniform(g, floats, 5001));
    show<float>("uniform", " %.9g", 7, curandGenerateUniform(g, floats, 7));
    show<float>("normal", " %.3f", 20000, curandGenerateNormal(g, floats, 20000, 1, 2));
    show<float>("normal", " %.3f", 10, curandGenerateNormal(g, floats, 10, 0, 1));
    show<double>("double", " %.17g", 9001, curandGenerateUniformDouble(g, doubles, 9001));
    show<double>("normal double", " %.9f", 9000, curandGenerateNormalDouble(g, doubles, 9000, 1, 2));
    show<float>("log-normal", " %.3f", 100, curandGenerateLogNormal(g, floats, 100, 0, 0.5f));
    curandSetPseudoRandomGeneratorSeed(g, 99);
    if (type != CURAND_RNG_PSEUDO_PHILOX4_32_10)
      show<unsigned>("reseeded", " %u", 10, curandGenerate(g, bits, 10));
    curandSetGeneratorOffset(g, 100003);
    show<unsigned>("offset", " %u", 5000, curandGenerate(g, bits, 5000));
    printf("  odd count: %d\n", curandGenerateNormal(g, floats, 3, 0, 1));
    curandDestroyGenerator(g);
  }
  cudaFree(device);
}
