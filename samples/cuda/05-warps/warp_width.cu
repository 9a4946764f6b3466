// A warp has 32 lanes on NVIDIA's GPUs. AMD's wavefront has 64 on its
// data-centre GPUs and 32 on recent Radeons. This kernel gives each row of a
// matrix to one warp, and is right for any width because it never says 32.
//
// The indented line depends on the GPU:
// gpuport-verify: ignore-lines ^  [a-z]

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

#define CHECK(call) check((call), __LINE__)

static void check(cudaError_t status, int line) {
  if (status != cudaSuccess) {
    fprintf(stderr, "line %d: %s\n", line, cudaGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

__global__ void row_sums(const int *matrix, int *sums, int rows, int columns) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = thread % warpSize;
  int warps = gridDim.x * blockDim.x / warpSize;
  // Wider warps are fewer, and then each takes more rows.
  for (int row = thread / warpSize; row < rows; row += warps) {
    int part = 0;
    for (int column = lane; column < columns; column += warpSize)
      part += matrix[row * columns + column];
    atomicAdd(&sums[row], part);
  }
}

int main() {
  const int rows = 37, columns = 211;
  std::vector<int> matrix(rows * columns), sums(rows), expected(rows);
  for (int i = 0; i < rows * columns; ++i) {
    matrix[i] = i % 53;
    expected[i / columns] += matrix[i];
  }

  int *d_matrix, *d_sums;
  CHECK(cudaMalloc(&d_matrix, matrix.size() * sizeof(int)));
  CHECK(cudaMalloc(&d_sums, rows * sizeof(int)));
  CHECK(cudaMemcpy(d_matrix, matrix.data(), matrix.size() * sizeof(int),
                   cudaMemcpyHostToDevice));
  CHECK(cudaMemset(d_sums, 0, rows * sizeof(int)));

  row_sums<<<3, 128>>>(d_matrix, d_sums, rows,
                       columns); // 128 suits both widths.
  CHECK(cudaGetLastError());

  CHECK(cudaMemcpy(sums.data(), d_sums, rows * sizeof(int),
                   cudaMemcpyDeviceToHost));
  CHECK(cudaFree(d_matrix));
  CHECK(cudaFree(d_sums));

  cudaDeviceProp gpu;
  CHECK(cudaGetDeviceProperties(&gpu, 0));
  printf("%d rows; the last sums to %d\n", rows, sums.back());
  printf("  with warps of %d lanes\n", gpu.warpSize);
  int wrong = sums != expected;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
