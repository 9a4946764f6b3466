// Send a rectangle out of a larger image, and put it back, in one call each
// way. A pitch is the distance between rows in bytes. The runtime picks one for
// the device so that every row starts well aligned.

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

__global__ void invert(unsigned char *patch, size_t pitch, int width,
                       int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    patch[y * pitch + x] = 255 - patch[y * pitch + x];
}

int main() {
  const int image_width = 301, image_height = 200;
  const int left = 40, top = 25, width = 133, height = 71;
  std::vector<unsigned char> image(image_width * image_height);
  for (size_t i = 0; i < image.size(); ++i)
    image[i] = i % 251;
  std::vector<unsigned char> expected = image;
  for (int y = top; y < top + height; ++y)
    for (int x = left; x < left + width; ++x)
      expected[y * image_width + x] = 255 - image[y * image_width + x];

  unsigned char *d_patch, *corner = &image[top * image_width + left];
  size_t pitch = 0;
  CHECK(hipMallocPitch((void **)&d_patch, &pitch, width, height));
  // To, its pitch, from, its pitch, the bytes in a row, and the rows.
  CHECK(hipMemcpy2D(d_patch, pitch, corner, image_width, width, height,
                     hipMemcpyHostToDevice));

  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  invert<<<grid, block>>>(d_patch, pitch, width, height);
  CHECK(hipGetLastError());

  CHECK(hipMemcpy2D(corner, image_width, d_patch, pitch, width, height,
                     hipMemcpyDeviceToHost));
  CHECK(hipFree(d_patch));

  printf("inverted %d x %d pixels of %d x %d\n", width, height, image_width,
         image_height);
  int wrong = image != expected;
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
