// Threads, blocks and grids have three dimensions; memory has one. Each thread
// finds its cell of a box, and writes down where it is.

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

__global__ void label(int *box, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  // x changes fastest, then y, then z.
  if (x < width && y < height && z < depth)
    box[(z * height + y) * width + x] = z * 10000 + y * 100 + x;
}

int main() {
  const int width = 37, height = 11, depth = 7;
  std::vector<int> box(width * height * depth);
  int *d_box;
  CHECK(hipMalloc(&d_box, box.size() * sizeof(int)));

  dim3 block(32, 4, 2);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y,
            (depth + block.z - 1) / block.z);
  label<<<grid, block>>>(d_box, width, height, depth);
  CHECK(hipGetLastError());

  CHECK(hipMemcpy(box.data(), d_box, box.size() * sizeof(int),
                   hipMemcpyDeviceToHost));
  CHECK(hipFree(d_box));

  int wrong = 0, i = 0;
  for (int z = 0; z < depth; ++z)
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x)
        wrong += box[i++] != z * 10000 + y * 100 + x;
  printf("%u x %u x %u blocks; the last cell is %d\n", grid.x, grid.y, grid.z,
         box.back());
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
