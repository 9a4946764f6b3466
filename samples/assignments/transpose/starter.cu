// Writes the transpose of `in`, which has rows by columns elements, to `out`. Each
// block has 32 by 32 threads and takes one tile of `in`; blockIdx.x counts along
// its columns.

__global__ void transpose(const float *in, float *out, int rows, int columns) {
  // TODO: read and write whole rows, so that a warp's addresses are neighbours.
}
