// Calls solve on matrices whose three sizes are the arguments.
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

void solve(const float *a, const float *b, float *c, int rows, int inner, int columns);

// Small multiples of a half, so that sums are exact in any order.
static float *upload(int count, unsigned seed) {
  std::vector<float> values(count);
  for (float &value : values)
    value = 0.5f * ((seed = seed * 1664525 + 1013904223) >> 28);
  float *device;
  CHECK(cudaMalloc(&device, count * sizeof(float)));
  CHECK(cudaMemcpy(device, values.data(), count * sizeof(float), cudaMemcpyHostToDevice));
  return device;
}

static void report(const float *device, int count) {
  std::vector<float> values(count);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(values.data(), device, count * sizeof(float), cudaMemcpyDeviceToHost));
  printf("first %g last %g\n", values.front(), values.back());
}

int main(int, char **argv) {
  int rows = atoi(argv[1]), inner = atoi(argv[2]), columns = atoi(argv[3]);
  float *a = upload(rows * inner, 1), *b = upload(inner * columns, 2);
  float *c = upload(rows * columns, 3);
  solve(a, b, c, rows, inner, columns);
  report(c, rows * columns);
  CHECK(cudaFree(a));
  CHECK(cudaFree(b));
  CHECK(cudaFree(c));
}
