// Adds two vectors on the GPU. The argument is their length.
#include <cstdio>
#include <cstdlib>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    cudaError_t status = (call);                                               \
    if (status != cudaSuccess) {                                               \
      fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(status));  \
      exit(1);                                                                 \
    }                                                                          \
  } while (0)

__global__ void add(const float *a, const float *b, float *c, int n) {
  // TODO: add the elements at this thread's index, if there are any.
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 1000;
  std::vector<float> a(n), b(n), c(n);
  for (int i = 0; i < n; ++i) {
    a[i] = 0.5f * (i % 97) + 1;
    b[i] = i % 13 + 2;
  }

  // TODO: copy a and b to the GPU, launch add, copy c back, and free what you allocated.

  double sum = 0;
  for (float value : c)
    sum += value;
  printf("first %.1f last %.1f sum %.1f\n", c.front(), c.back(), sum);
}
