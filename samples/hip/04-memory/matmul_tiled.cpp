// Multiply matrices tile by tile. A block copies one tile of A and one of B to
// shared memory, and each value that it loaded is then used TILE times.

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

constexpr int TILE = 16;

// C (m x n) = A (m x k) times B (k x n).
__global__ void multiply(const float *a, const float *b, float *c, int m, int k,
                         int n) {
  __shared__ float a_tile[TILE][TILE];
  __shared__ float b_tile[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * TILE + x;
  int row = blockIdx.y * TILE + y;

  float sum = 0;
  for (int first = 0; first < k; first += TILE) {
    // Threads outside the matrix load zeros. They must not return early: the
    // others need their part of the tile.
    a_tile[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
    b_tile[y][x] =
        first + y < k && column < n ? b[(first + y) * n + column] : 0;
    __syncthreads(); // The tiles are complete.

    for (int i = 0; i < TILE; ++i)
      sum += a_tile[y][i] * b_tile[i][x];
    __syncthreads(); // Everyone has finished with them.
  }
  if (row < m && column < n)
    c[row * n + column] = sum;
}

int main() {
  const int m = 70, k = 45, n = 83;
  // Small whole numbers add up exactly, in any order.
  std::vector<float> a(m * k), b(k * n), c(m * n);
  for (int i = 0; i < m * k; ++i)
    a[i] = i % 7 - 3;
  for (int i = 0; i < k * n; ++i)
    b[i] = i % 11 - 4;

  float *d_a, *d_b, *d_c;
  CHECK(hipMalloc(&d_a, m * k * sizeof(float)));
  CHECK(hipMalloc(&d_b, k * n * sizeof(float)));
  CHECK(hipMalloc(&d_c, m * n * sizeof(float)));
  CHECK(
      hipMemcpy(d_a, a.data(), m * k * sizeof(float), hipMemcpyHostToDevice));
  CHECK(
      hipMemcpy(d_b, b.data(), k * n * sizeof(float), hipMemcpyHostToDevice));

  dim3 block(TILE, TILE);
  dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
  multiply<<<grid, block>>>(d_a, d_b, d_c, m, k, n);
  CHECK(hipGetLastError());

  CHECK(
      hipMemcpy(c.data(), d_c, m * n * sizeof(float), hipMemcpyDeviceToHost));
  CHECK(hipFree(d_a));
  CHECK(hipFree(d_b));
  CHECK(hipFree(d_c));

  int wrong = 0;
  for (int row = 0; row < m; ++row)
    for (int column = 0; column < n; ++column) {
      float sum = 0;
      for (int i = 0; i < k; ++i)
        sum += a[row * k + i] * b[i * n + column];
      wrong += c[row * n + column] != sum;
    }
  printf("(%d x %d) times (%d x %d) in tiles of %d\n", m, k, k, n, TILE);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
