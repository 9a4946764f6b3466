// Reads of unwritten global memory are reported on warps as they are on fibers: the same first read, the same order of
// lines and the same counts.
// RUN: same-on-fibers %t %s
// RUN: FileCheck %s < %t.paths
// RUN: FileCheck %s --check-prefix=ERR --implicit-check-not=error: < %t.fast.err

constexpr int n = 64 * 96;

__global__ void twice(const float *in, float *out) {
  int i = blockIdx.x * 96 + threadIdx.x;
  // ERR: unwritten.cu:[[#@LINE+1]]:{{.*}} thread (0,0,0) of block (0,0,0) reads in[0], {{.*}} (18432 times)
  out[i] = 2 * in[i];
}

// A lower thread comes first, though it gets there later in the code.
__global__ void late(const double *in, double *out, int written) {
  int i = blockIdx.x * 96 + threadIdx.x;
  double sum = 0;
  // ERR: unwritten.cu:[[#@LINE+5]]:{{.*}} thread (3,0,0) of block (41,0,0) reads in[4007], {{.*}} (23 times)
  // ERR: unwritten.cu:[[#@LINE+2]]:{{.*}} thread (20,0,0) of block (41,0,0) reads in[4000], {{.*}} (2144 times)
  if (blockIdx.x >= 41 && i + 44 < n)
    sum += in[i + 44];
  for (int turn = 0; turn < 3 && threadIdx.x == 3 && blockIdx.x >= 41; ++turn)
    sum += in[turn == 2 ? written + 7 : turn];
  out[i] = sum;
}

// What the launch has written itself counts as written, and a barrier comes before a lower thread.
__global__ void inPlace(char *bytes, short *out) {
  int i = (blockIdx.x * 4 + threadIdx.y) * 24 + threadIdx.x;
  if (i % 3)
    bytes[i] = 1;
  // ERR: unwritten.cu:[[#@LINE+1]]:{{.*}} thread (0,2,0) of block (0,0,0) reads bytes[48], {{.*}} (1024 times)
  short early = threadIdx.y >= 2 ? bytes[i] : 0;
  __syncthreads();
  // ERR: unwritten.cu:[[#@LINE+1]]:{{.*}} thread (2,0,0) of block (0,0,0) reads bytes[93], {{.*}} (2048 times)
  out[i] = early + bytes[blockIdx.x * 96 + 95 - i % 96];
}

// The second read is not judged, because its address stems from the first.
__global__ void lookUp(const int *keys, const float *table, float *out) {
  // ERR: unwritten.cu:[[#@LINE+1]]:{{.*}} reads keys[0], {{.*}} (32 times)
  int key = keys[threadIdx.x];
  out[threadIdx.x] = table[key];
}

template <class T> T *unfilled() {
  T *memory;
  cudaMalloc(&memory, n * sizeof(T));
  return memory;
}

int main() {
  float *in = unfilled<float>(), *out = unfilled<float>();
  // CHECK: twice: warps
  // CHECK-COUNT-2: twice: skipped
  for (int round = 0; round < 3; ++round)
    twice<<<64, 96>>>(in, out);
  double *part = unfilled<double>();
  cudaMemset(part, 0, 4000 * sizeof(double));
  // CHECK-NEXT: late: warps
  late<<<64, 96>>>(part, unfilled<double>(), 4000);
  // CHECK-NEXT: inPlace: warps
  inPlace<<<64, dim3(24, 4)>>>(unfilled<char>(), unfilled<short>());
  // CHECK-NEXT: lookUp: fibers
  lookUp<<<1, 32>>>(unfilled<int>(), in, out);
  cudaDeviceReset();
}
