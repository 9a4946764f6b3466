// Calls solve on an image whose width and height are the arguments.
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

void solve(const float *image, const float *filter, float *out, int width, int height);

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
  int width = atoi(argv[1]), height = atoi(argv[2]);
  float *image = upload(width * height, 1), *filter = upload(5 * 5, 2);
  float *out = upload(width * height, 3);
  solve(image, filter, out, width, height);
  report(out, width * height);
  CHECK(cudaFree(image));
  CHECK(cudaFree(filter));
  CHECK(cudaFree(out));
}
