// Add two matrices with a two-dimensional grid. A matrix is stored row by row,
// so element (row, column) is at row * columns + column.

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

__global__ void add(const int *a, const int *b, int *c, int rows, int columns) {
  // x runs along a row, so that neighbouring threads touch neighbouring memory.
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) {
    int i = row * columns + column;
    c[i] = a[i] + b[i];
  }
}

int main() {
  const int rows = 67, columns = 131;
  const size_t bytes = rows * columns * sizeof(int);
  std::vector<int> a(rows * columns), b(a.size()), c(a.size());
  for (int i = 0; i < rows * columns; ++i) {
    a[i] = i / columns * 1000;
    b[i] = i % columns;
  }

  int *d_a, *d_b, *d_c;
  CHECK(hipMalloc(&d_a, bytes));
  CHECK(hipMalloc(&d_b, bytes));
  CHECK(hipMalloc(&d_c, bytes));
  CHECK(hipMemcpy(d_a, a.data(), bytes, hipMemcpyHostToDevice));
  CHECK(hipMemcpy(d_b, b.data(), bytes, hipMemcpyHostToDevice));

  dim3 block(32, 8);
  dim3 grid((columns + block.x - 1) / block.x, (rows + block.y - 1) / block.y);
  add<<<grid, block>>>(d_a, d_b, d_c, rows, columns);
  CHECK(hipGetLastError());

  CHECK(hipMemcpy(c.data(), d_c, bytes, hipMemcpyDeviceToHost));
  CHECK(hipFree(d_a));
  CHECK(hipFree(d_b));
  CHECK(hipFree(d_c));

  int wrong = 0;
  for (int i = 0; i < rows * columns; ++i)
    wrong += c[i] != a[i] + b[i];
  printf("%d x %d matrix, %u x %u blocks\n", rows, columns, grid.x, grid.y);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
