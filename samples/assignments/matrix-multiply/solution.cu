// c = a b, for row-major matrices in device memory: a has rows by inner elements,
// b has inner by columns, and c has rows by columns.

__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns) {
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows || column >= columns)
    return;
  float sum = 0;
  for (int k = 0; k < inner; ++k)
    sum += a[row * inner + k] * b[k * columns + column];
  c[row * columns + column] = sum;
}

void solve(const float *a, const float *b, float *c, int rows, int inner, int columns) {
  dim3 block(16, 16), grid((columns + 15) / 16, (rows + 15) / 16);
  multiply<<<grid, block>>>(a, b, c, rows, inner, columns);
}
