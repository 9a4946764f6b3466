// Draw a Julia set into julia.pgm, one thread for each pixel. There is much
// arithmetic and next to no input: the kind of work that a GPU is best at.
//
// Usage: julia_set [WIDTH]
//
// Timings differ from one real GPU to the next:
// gpuport-verify: ignore-lines ^time

#include <chrono>
#include <cmath>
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

static int size_argument(int argc, char **argv, int usual, int most) {
  long size = argc > 1 ? strtol(argv[1], nullptr, 10) : usual;
  if (size < 1 || size > most) {
    fprintf(stderr, "the size must be from 1 to %d\n", most);
    exit(EXIT_FAILURE);
  }
  return size;
}

template <typename Work> static double cpu_ms(Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  auto stop = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::milli>(stop - start).count();
}

// Runs `work` twice and times the second run: the first pays for start-up.
template <typename Work> static float gpu_ms(Work work) {
  hipEvent_t start, stop;
  CHECK(hipEventCreate(&start));
  CHECK(hipEventCreate(&stop));
  work();
  CHECK(hipEventRecord(start));
  work();
  CHECK(hipEventRecord(stop));
  CHECK(hipEventSynchronize(stop));
  float ms = 0;
  CHECK(hipEventElapsedTime(&ms, start, stop));
  CHECK(hipEventDestroy(start));
  CHECK(hipEventDestroy(stop));
  return ms;
}

// How long z = z * z + c takes to escape. The least change in rounding would
// change the picture, so fmaf says exactly where to round: a compiler may fuse
// a * b + c on one machine and not on another.
__host__ __device__ unsigned char escape_time(int column, int row,
                                              float pixel) {
  float re = fmaf(column, pixel, -1.6f), im = fmaf(row, pixel, -1.0f);
  int steps = 0;
  for (; steps < 255 && fmaf(re, re, im * im) < 4.0f; ++steps) {
    float next = fmaf(re, re, fmaf(-im, im, -0.8f));
    im = fmaf(2.0f * re, im, 0.156f);
    re = next;
  }
  return steps;
}

__global__ void draw(unsigned char *image, int width, int height, float pixel) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column < width && row < height)
    image[row * width + column] = escape_time(column, row, pixel);
}

static bool save(const char *name, const std::vector<unsigned char> &image,
                 int width, int height) {
  FILE *file = fopen(name, "wb");
  if (!file)
    return false;
  fprintf(file, "P5\n%d %d\n255\n", width, height);
  bool whole = fwrite(image.data(), 1, image.size(), file) == image.size();
  return fclose(file) == 0 && whole;
}

int main(int argc, char **argv) {
  const int width = size_argument(argc, argv, 403, 1 << 15);
  const int height = width * 5 / 8 + 1;
  const float pixel = 3.2f / width;
  std::vector<unsigned char> image(width * height), expected(image.size());

  unsigned char *d_image;
  CHECK(hipMalloc(&d_image, image.size()));
  dim3 block(32, 8);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  float gpu = gpu_ms([&] {
    draw<<<grid, block>>>(d_image, width, height, pixel);
    CHECK(hipGetLastError());
  });
  CHECK(
      hipMemcpy(image.data(), d_image, image.size(), hipMemcpyDeviceToHost));
  CHECK(hipFree(d_image));

  double cpu = cpu_ms([&] {
    for (int row = 0; row < height; ++row)
      for (int column = 0; column < width; ++column)
        expected[row * width + column] = escape_time(column, row, pixel);
  });
  if (!save("julia.pgm", image, width, height)) {
    perror("julia.pgm");
    return EXIT_FAILURE;
  }
  int wrong = image != expected;
  printf("wrote julia.pgm, %d x %d\n", width, height);
  printf("time on the CPU %9.3f ms\n", cpu);
  printf("time on the GPU %9.3f ms\n", gpu);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
