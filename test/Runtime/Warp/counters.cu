// What is the same in every block is counted once and multiplied. What depends on the block is not.
// RUN: same-on-fibers %t %s --profile
// RUN: FileCheck %s < %t.paths
// CHECK-COUNT-4: warps

__global__ void tiles(const float *in, float *out, int n) {
  __shared__ float tile[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    tile[x][y] = in[(blockIdx.y * 16 + y) * n + start + x + blockIdx.x];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += tile[y][k] * tile[x][k];
    __syncthreads();
  }
  out[(blockIdx.y * 16 + y) * n + blockIdx.x * 16 + x] = sum;
}

__global__ void afterBlockBranch(float *out) {
  __shared__ float data[2048];
  int stride = 1;
  if (blockIdx.x % 3 == 1)
    stride = 8;
  data[threadIdx.x * stride] = 1;
  out[blockIdx.x * 64 + threadIdx.x] = data[threadIdx.x * stride];
}

__global__ void loopByBlock(float *out) {
  __shared__ float data[2048];
  int stride = 1;
  for (unsigned turn = 0; turn < blockIdx.x % 4; ++turn) {
    data[threadIdx.x * stride] = turn;
    stride *= 2;
    __syncthreads();
  }
  data[threadIdx.x * stride] = 1;
  out[blockIdx.x * 64 + threadIdx.x] = data[threadIdx.x * stride];
}

__global__ void leavesEarly(float *out, int n) {
  __shared__ float data[128];
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i >= n)
    return;
  data[threadIdx.x * 2] = i;
  if (threadIdx.x % 2)
    out[i] = data[threadIdx.x * 2];
}

int main() {
  float *in, *out;
  cudaMalloc(&in, 1 << 16);
  cudaMalloc(&out, 1 << 16);
  cudaMemset(in, 0, 1 << 16);
  tiles<<<dim3(4, 4), dim3(16, 16)>>>(in, out, 64);
  afterBlockBranch<<<7, 64>>>(out);
  loopByBlock<<<7, 64>>>(out);
  leavesEarly<<<7, 64>>>(out, 300);
  cudaFree(in);
  cudaFree(out);
}
