// out[y][x] is the sum of filter[j][i] * image[y + j - 2][x + i - 2] over a 5 by 5
// filter. Pixels outside the image count as zero. All three are in device memory.

constexpr int kRadius = 2, kSide = 2 * kRadius + 1;
constexpr int kTileWidth = 32, kTileHeight = 8;

__global__ void convolve(const float *image, const float *filter, float *out, int width, int height) {
  // TODO: load the block's tile and its halo into shared memory, then compute from there.
}

void solve(const float *image, const float *filter, float *out, int width, int height) {
  dim3 block(kTileWidth, kTileHeight);
  dim3 grid((width + kTileWidth - 1) / kTileWidth, (height + kTileHeight - 1) / kTileHeight);
  convolve<<<grid, block>>>(image, filter, out, width, height);
}
