// Writes the transpose of `in`, which has rows by columns elements, to `out`. Each
// block has 32 by 32 threads and takes one tile of `in`; blockIdx.x counts along
// its columns.

__global__ void transpose(const float *in, float *out, int rows, int columns) {
  __shared__ float tile[32][33];
  int left = blockIdx.x * 32, top = blockIdx.y * 32;
  int x = threadIdx.x, y = threadIdx.y;
  if (top + y < rows && left + x < columns)
    tile[y][x] = in[(top + y) * columns + left + x];
  __syncthreads();
  if (left + y < columns && top + x < rows)
    out[(left + y) * rows + top + x] = tile[x][y];
}
