// Filter an image three ways. Each output pixel is a weighted sum of the 5 x 5
// pixels around it, and pixels outside the image count as zero.
//
// Usage: convolution [WIDTH]
//
// Timings differ from one real GPU to the next:
// gpuport-verify: ignore-lines ^time

#include <chrono>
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

constexpr int RADIUS = 2, SPAN = 2 * RADIUS + 1;
constexpr int BLOCK_X = 32, BLOCK_Y = 16;

__constant__ float constant_filter[SPAN * SPAN];

__host__ __device__ float pixel(const float *image, int x, int y, int width,
                                int height) {
  return x >= 0 && x < width && y >= 0 && y < height ? image[y * width + x] : 0;
}

__host__ __device__ float weighted_sum(const float *image, const float *filter,
                                       int x, int y, int width, int height) {
  float sum = 0;
  for (int j = 0; j < SPAN; ++j)
    for (int i = 0; i < SPAN; ++i)
      sum += filter[j * SPAN + i] *
             pixel(image, x + i - RADIUS, y + j - RADIUS, width, height);
  return sum;
}

// 1. Each thread reads 25 weights and 25 pixels from global memory.
__global__ void naive(const float *in, const float *filter, float *out,
                      int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[y * width + x] = weighted_sum(in, filter, x, y, width, height);
}

// 2. All lanes want the same weight at once, which constant memory is made for.
__global__ void constant(const float *in, float *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[y * width + x] = weighted_sum(in, constant_filter, x, y, width, height);
}

// 3. The block loads its pixels once, with a halo of RADIUS all round.
__global__ void tiled(const float *in, float *out, int width, int height) {
  constexpr int TILE_X = BLOCK_X + 2 * RADIUS, TILE_Y = BLOCK_Y + 2 * RADIUS;
  __shared__ float tile[TILE_Y][TILE_X];
  int left = blockIdx.x * BLOCK_X, top = blockIdx.y * BLOCK_Y;
  for (int j = threadIdx.y; j < TILE_Y; j += BLOCK_Y)
    for (int i = threadIdx.x; i < TILE_X; i += BLOCK_X)
      tile[j][i] =
          pixel(in, left + i - RADIUS, top + j - RADIUS, width, height);
  __syncthreads();

  int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x < width && y < height) {
    float sum = 0;
    for (int j = 0; j < SPAN; ++j)
      for (int i = 0; i < SPAN; ++i)
        sum += constant_filter[j * SPAN + i] *
               tile[threadIdx.y + j][threadIdx.x + i];
    out[y * width + x] = sum;
  }
}

int main(int argc, char **argv) {
  const int width = size_argument(argc, argv, 136, 1 << 14);
  const int height = width * 3 / 4 + 1;
  const size_t bytes = size_t(width) * height * sizeof(float);
  // Sixteenths of small whole numbers add up exactly.
  std::vector<float> in(width * height), out(in.size()), expected(in.size());
  for (int i = 0; i < width * height; ++i)
    in[i] = i % 251;
  float filter[SPAN * SPAN];
  for (int i = 0; i < SPAN * SPAN; ++i)
    filter[i] = (i % 7 - 2) / 16.0f;
  double cpu = cpu_ms([&] {
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x)
        expected[y * width + x] =
            weighted_sum(in.data(), filter, x, y, width, height);
  });
  printf("%d x %d pixels\n", width, height);
  printf("time on the CPU %9.3f ms\n", cpu);

  float *d_in, *d_filter, *d_out;
  CHECK(hipMalloc(&d_in, bytes));
  CHECK(hipMalloc(&d_filter, sizeof filter));
  CHECK(hipMalloc(&d_out, bytes));
  CHECK(hipMemcpy(d_in, in.data(), bytes, hipMemcpyHostToDevice));
  CHECK(hipMemcpy(d_filter, filter, sizeof filter, hipMemcpyHostToDevice));
  CHECK(hipMemcpyToSymbol(constant_filter, filter, sizeof filter));

  int wrong = 0;
  auto measure = [&](const char *name, auto launch) {
    CHECK(hipMemset(d_out, 0, bytes));
    printf("time %-10s %9.3f ms\n", name, gpu_ms(launch));
    CHECK(hipMemcpy(out.data(), d_out, bytes, hipMemcpyDeviceToHost));
    wrong += out != expected;
  };
  dim3 block(BLOCK_X, BLOCK_Y);
  dim3 grid((width + BLOCK_X - 1) / BLOCK_X, (height + BLOCK_Y - 1) / BLOCK_Y);
  measure("naive", [&] {
    naive<<<grid, block>>>(d_in, d_filter, d_out, width, height);
    CHECK(hipGetLastError());
  });
  measure("constant", [&] {
    constant<<<grid, block>>>(d_in, d_out, width, height);
    CHECK(hipGetLastError());
  });
  measure("tiled", [&] {
    tiled<<<grid, block>>>(d_in, d_out, width, height);
    CHECK(hipGetLastError());
  });

  CHECK(hipFree(d_in));
  CHECK(hipFree(d_filter));
  CHECK(hipFree(d_out));
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
