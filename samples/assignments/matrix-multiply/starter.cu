// c = a b, for row-major matrices in device memory: a has rows by inner elements,
// b has inner by columns, and c has rows by columns.

__global__ void multiply(const float *a, const float *b, float *c, int rows, int inner, int columns) {
  // TODO: compute one element of c.
}

void solve(const float *a, const float *b, float *c, int rows, int inner, int columns) {
  // TODO: launch multiply with a thread for each element of c.
}
