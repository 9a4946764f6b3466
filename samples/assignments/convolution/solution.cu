// out[y][x] is the sum of filter[j][i] * image[y + j - 2][x + i - 2] over a 5 by 5
// filter. Pixels outside the image count as zero. All three are in device memory.

constexpr int kRadius = 2, kSide = 2 * kRadius + 1;
constexpr int kTileWidth = 32, kTileHeight = 8;

__global__ void convolve(const float *image, const float *filter, float *out, int width, int height) {
  __shared__ float tile[kTileHeight + 2 * kRadius][kTileWidth + 2 * kRadius];
  int left = blockIdx.x * kTileWidth, top = blockIdx.y * kTileHeight;
  for (int j = threadIdx.y; j < kTileHeight + 2 * kRadius; j += kTileHeight)
    for (int i = threadIdx.x; i < kTileWidth + 2 * kRadius; i += kTileWidth) {
      int x = left + i - kRadius, y = top + j - kRadius;
      bool inside = x >= 0 && x < width && y >= 0 && y < height;
      tile[j][i] = inside ? image[y * width + x] : 0;
    }
  __syncthreads();

  int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= width || y >= height)
    return;
  float sum = 0;
  for (int j = 0; j < kSide; ++j)
    for (int i = 0; i < kSide; ++i)
      sum += filter[j * kSide + i] * tile[threadIdx.y + j][threadIdx.x + i];
  out[y * width + x] = sum;
}

void solve(const float *image, const float *filter, float *out, int width, int height) {
  dim3 block(kTileWidth, kTileHeight);
  dim3 grid((width + kTileWidth - 1) / kTileWidth, (height + kTileHeight - 1) / kTileHeight);
  convolve<<<grid, block>>>(image, filter, out, width, height);
}
