// hipRAND's host API gives the sequences of rocRAND 6.4's own generators, which
// printed the expected output when they were run on a CPU.
// RUN: gpuport run %s | diff %S/Inputs/random.rocrand -

#include <hip/hip_runtime.h>
#include <hiprand/hiprand.h>

#include <cstdio>
#include <vector>

constexpr size_t Count = 300000;

static void *device;

template <typename T> static void show(const char *name, const char *format, size_t count, int status) {
  std::vector<T> values(count);
  hipMemcpy(values.data(), device, count * sizeof(T), hipMemcpyDeviceToHost);
  printf("  %s, status %d:", name, status);
  for (size_t i : {size_t(0), size_t(1), count / 2, count - 1})
    printf(format, values[i]);
  puts("");
}

int main() {
  hipMalloc(&device, Count * sizeof(double));
  auto *bits = (unsigned *)device;
  auto *floats = (float *)device;
  auto *doubles = (double *)device;
  for (auto type : {HIPRAND_RNG_PSEUDO_DEFAULT, HIPRAND_RNG_PSEUDO_MRG32K3A, HIPRAND_RNG_PSEUDO_PHILOX4_32_10}) {
    puts("generator");
    hiprandGenerator_t g;
    hiprandCreateGenerator(&g, type);
    show<unsigned>("unseeded", " %u", 10, hiprandGenerate(g, bits, 10));
    hiprandSetPseudoRandomGeneratorSeed(g, 1234);
    show<unsigned>("bits", " %u", Count, hiprandGenerate(g, bits, Count));
    show<float>("uniform", " %.9g", 5001, hiprandGenerateUniform(g, floats, 5001));
    show<float>("normal", " %.3f", 20000, hiprandGenerateNormal(g, floats, 20000, 1, 2));
    show<float>("odd", " %.3f", 3, hiprandGenerateNormal(g, floats, 3, 0, 1));
    show<double>("double", " %.17g", 9001, hiprandGenerateUniformDouble(g, doubles, 9001));
    show<double>("normal double", " %.9f", 9000, hiprandGenerateNormalDouble(g, doubles, 9000, 1, 2));
    show<float>("log-normal", " %.3f", 100, hiprandGenerateLogNormal(g, floats, 100, 0, 0.5f));
    hiprandSetGeneratorOffset(g, 200003);
    show<unsigned>("offset", " %u", 5000, hiprandGenerate(g, bits, 5000));
    hiprandDestroyGenerator(g);
  }
  hipFree(device);
}
