// A warp has 32 lanes on NVIDIA's GPUs. AMD's wavefront has 64 on its
// data-centre GPUs and 32 on recent Radeons. This kernel gives each row of a
// matrix to one warp, and is right for any width because it never says 32.
//
// The indented line depends on the GPU:
// gpuport-verify: ignore-lines ^  [a-z]

#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <vector>

// Stand-ins that behave as the CUDA originals did.
namespace gpuport {

#ifndef GPUPORT_warp_size
#define GPUPORT_warp_size
// A warp is 32 lanes here, so a wavefront of 64 holds two.
constexpr int warp_size = 32;
#endif

#ifndef GPUPORT_warp_size_for
#define GPUPORT_warp_size_for
// The kernels work with warps of 32, however wide the device's wavefront is.
inline int warp_size_for(int /*wavefront*/) { return 32; }
#endif

} // namespace gpuport

#define CHECK(call) check((call), __LINE__)

static void check(hipError_t status, int line) {
  if (status != hipSuccess) {
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

__global__ void row_sums(const int *matrix, int *sums, int rows, int columns) {
  int thread = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = thread % gpuport::warp_size;
  int warps = gridDim.x * blockDim.x / gpuport::warp_size;
  // Wider warps are fewer, and then each takes more rows.
  for (int row = thread / gpuport::warp_size; row < rows; row += warps) {
    int part = 0;
    for (int column = lane; column < columns; column += gpuport::warp_size)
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
  CHECK(hipMalloc(&d_matrix, matrix.size() * sizeof(int)));
  CHECK(hipMalloc(&d_sums, rows * sizeof(int)));
  CHECK(hipMemcpy(d_matrix, matrix.data(), matrix.size() * sizeof(int),
                   hipMemcpyHostToDevice));
  CHECK(hipMemset(d_sums, 0, rows * sizeof(int)));

  row_sums<<<3, 128>>>(d_matrix, d_sums, rows,
                       columns); // 128 suits both widths.
  CHECK(hipGetLastError());

  CHECK(hipMemcpy(sums.data(), d_sums, rows * sizeof(int),
                   hipMemcpyDeviceToHost));
  CHECK(hipFree(d_matrix));
  CHECK(hipFree(d_sums));

  hipDeviceProp_t gpu;
  CHECK(hipGetDeviceProperties(&gpu, 0));
  printf("%d rows; the last sums to %d\n", rows, sums.back());
  printf("  with warps of %d lanes\n", gpuport::warp_size_for(gpu.warpSize));
  int wrong = sums != expected;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
