// A transpose reads rows and writes columns, so one of the two is strided,
// unless a tile is turned round in shared memory. That has 32 banks, and a
// column of a tile 32 wide lies all in one of them. One word of padding spreads
// it out.
//
// The unpadded tile is meant to be flagged.

#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <vector>

#define CHECK(call) check((call), __LINE__)

static void check(hipError_t status, int line) {
  if (status != hipSuccess) {
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

constexpr int TILE = 32;

template <int PADDING>
__global__ void transpose(const float *in, float *out, int rows, int columns) {
  __shared__ float tile[TILE][TILE + PADDING];
  int column = blockIdx.x * TILE + threadIdx.x;
  int row = blockIdx.y * TILE + threadIdx.y;
  if (row < rows && column < columns)
    tile[threadIdx.y][threadIdx.x] = in[row * columns + column];
  __syncthreads();

  // The threads change roles, so that x again runs along a row, now of `out`.
  row = blockIdx.y * TILE + threadIdx.x;
  column = blockIdx.x * TILE + threadIdx.y;
  if (row < rows && column < columns)
    out[column * rows + row] = tile[threadIdx.x][threadIdx.y];
}

template <int PADDING>
static int count_wrong(const std::vector<float> &in, int rows, int columns) {
  const size_t bytes = in.size() * sizeof(float);
  float *d_in, *d_out;
  CHECK(hipMalloc(&d_in, bytes));
  CHECK(hipMalloc(&d_out, bytes));
  CHECK(hipMemcpy(d_in, in.data(), bytes, hipMemcpyHostToDevice));

  dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose<PADDING><<<grid, dim3(TILE, TILE)>>>(d_in, d_out, rows, columns);
  CHECK(hipGetLastError());

  std::vector<float> out(in.size());
  CHECK(hipMemcpy(out.data(), d_out, bytes, hipMemcpyDeviceToHost));
  CHECK(hipFree(d_in));
  CHECK(hipFree(d_out));

  int wrong = 0;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column)
      wrong += out[column * rows + row] != in[row * columns + column];
  return wrong;
}

int main() {
  const int rows = 104, columns = 152;
  std::vector<float> in(rows * columns);
  for (int i = 0; i < rows * columns; ++i)
    in[i] = i;
  int wrong = count_wrong<0>(in, rows, columns);
  wrong += count_wrong<1>(in, rows, columns);
  printf("%d x %d, without padding and with\n", rows, columns);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
