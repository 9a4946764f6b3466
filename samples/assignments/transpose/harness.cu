// Launches the kernel on a matrix whose rows and columns are the arguments.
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

__global__ void transpose(const float *in, float *out, int rows, int columns);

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
  int rows = atoi(argv[1]), columns = atoi(argv[2]);
  float *in = upload(rows * columns, 1), *out = upload(rows * columns, 2);
  dim3 grid((columns + 31) / 32, (rows + 31) / 32);
  transpose<<<grid, dim3(32, 32)>>>(in, out, rows, columns);
  report(out, rows * columns);
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
}
