// Multiply matrices of three different sizes. With square ones, a mixed-up size
// goes unnoticed; here each row length has to be the right one.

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

// C (m x n) = A (m x k) times B (k x n). The grid has the shape of C.
__global__ void multiply(const float *a, const float *b, float *c, int m, int k,
                         int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < m && column < n) {
    float sum = 0;
    for (int i = 0; i < k; ++i)
      sum += a[row * k + i] * b[i * n + column];
    c[row * n + column] = sum;
  }
}

int main() {
  const int m = 70, k = 45, n = 83;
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

  dim3 block(32, 8);
  dim3 grid((n + block.x - 1) / block.x, (m + block.y - 1) / block.y);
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
  printf("(%d x %d) times (%d x %d)\n", m, k, k, n);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
