// The counters of each launch equal those of Nsight Compute. Inputs/counters.txt
// was recorded on an H200, which has the H100's processor, with nvcc 13.0 for
// sm_90 and the metrics that docs/profiling.md names.
//
// RUN: gpuport run %s --profile --json %t.json 2> %t.err
// RUN: python3 %S/Inputs/list_counters.py %t.json | diff %S/Inputs/counters.txt -
// RUN: FileCheck %s --input-file=%t.err

#include <initializer_list>

#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define T threadIdx.x

struct Three { float x, y, z; };
struct alignas(16) Four { float x, y, z, w; };
__constant__ float table[64];
__device__ float variable[4096];

__global__ void offset(const float *in, float *out) { out[I] = in[I + 1]; }
__global__ void reversed(const float *in, float *out) { out[I] = in[255 - I]; }
__global__ void scattered(const float *in, float *out) { out[I * 9] = in[I * 33]; }
__global__ void bytes(const char *in, char *out) { out[I] = in[I] + 1; }
__global__ void shorts(const short *in, short *out) { out[I] = in[2 * I]; }
__global__ void doubles(const double *in, double *out) { out[I] = in[I]; }
__global__ void copy2(const float2 *in, float2 *out) { out[I] = in[I]; }
__global__ void copy4(const float4 *in, float4 *out) { out[I] = in[I]; }
__global__ void scale4(const float4 *in, float4 *out) {
  float4 v = in[I];
  out[I] = make_float4(2 * v.x, 2 * v.y, 2 * v.z, 2 * v.w);
}
__global__ void members4(const Four *in, float *out) { out[I] = in[I].x + in[I].y + in[I].z + in[I].w; }
__global__ void twoOfFour(const float4 *in, float *out) { out[I] = in[I].x + in[I].y; }
__global__ void threeOfFour(const float4 *in, float *out) {
  float4 v = in[I];
  out[I] = v.x + v.y + v.z;
}
__global__ void endsOfFour(const float4 *in, float *out) { out[I] = in[I].x + in[I].w; }
__global__ void oneOfFour(const float4 *in, float *out) {
  float4 v = in[I];
  out[I] = v.y;
}
__global__ void copy3(const Three *in, Three *out) { out[I] = in[I]; }
__global__ void members3(const Three *in, float *out) { out[I] = in[I].x + in[I].y + in[I].z; }
__global__ void twice(const float *in, float *out) { out[I] = in[I] * in[I]; }
__global__ void stencil(const float *in, float *out) { out[I] = in[I] + in[I + 1] + in[I + 2]; }
__global__ void guarded(const float *in, float *out, int n) {
  if (I < n)
    out[I] = in[I];
}
__global__ void evenLanes(const float *in, float *out) {
  if (T % 2 == 0)
    out[I] = in[I];
}
__global__ void twoWays(const float *in, float *out) {
  if (T % 2 == 0)
    out[I] = in[I] + in[I + 512];
  else
    out[I + 256] = in[I + 1024] * 2;
}
__global__ void sameStore(const float *in, float *out) {
  if (T % 2 == 0)
    out[I] = in[I] + 1;
  else
    out[I] = in[I] * 3;
}
__global__ void gridStride(const float *in, float *out, int n) {
  for (int i = I; i < n; i += gridDim.x * blockDim.x)
    out[i] += in[i];
}
__global__ void rows(const float *in, float *out, int n) {
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += in[I * n + k];
  out[I] = sum;
}
__global__ void restricted(const float *__restrict__ in, float *__restrict__ out, int n) {
  for (int k = 0; k < n; ++k)
    out[I] += in[k * 256 + I];
}
__global__ void symbols(const float *in, float *out) { out[I] = table[T % 2] + variable[I] + __ldg(&in[I]); }
__global__ void tile16(const float *in, float *out) {
  int x = blockIdx.x * 16 + threadIdx.x, y = threadIdx.y;
  out[x * 16 + y] = in[y * 32 + x];
}
__global__ void atomics(const float *in, float *out) { atomicAdd(&out[T % 4], in[I]); }

template <class V, int Store, int Load, int Share = 1> __global__ void banks(const float *in, V *out) {
  __shared__ V slots[1100];
  slots[T * Store] = ((const V *)in)[T];
  __syncthreads();
  out[T] = slots[T / Share * Load % 32 * Store];
}
__global__ void padded(const float *in, float *out) {
  __shared__ float tile[16][17];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 16 + threadIdx.x];
  __syncthreads();
  out[threadIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
__global__ void interleavedSum(const float *in, float *out) {
  extern __shared__ float partial[];
  partial[T] = in[I];
  __syncthreads();
  for (int stride = 1; stride < blockDim.x; stride *= 2) {
    int at = 2 * stride * T;
    if (at < blockDim.x)
      partial[at] += partial[at + stride];
    __syncthreads();
  }
  if (T == 0)
    out[blockIdx.x] = partial[0];
}
// CHECK:      kernel interleavedSum, launched at {{.*}}counters.cu:[[#]]
// CHECK-NEXT: global loads global stores shared loads shared stores divergent active
// CHECK-NEXT: line (sectors each) (sectors each) (conflicts each) (conflicts each) branches lanes barriers
// CHECK-NEXT: counters.cu:[[@LINE-14]] 8 (4.0) 8 (0.0) 100%
// CHECK-NEXT: counters.cu:[[@LINE-14]] 2{{$}}
// CHECK:      counters.cu:[[@LINE-12]] 10 100%
// CHECK:      counters.cu:[[@LINE-11]] 14{{$}}

__global__ void tiledProduct(const float *in, float *out, int n) {
  __shared__ float a[16][16], b[16][16];
  int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int start = 0; start < n; start += 16) {
    a[y][x] = in[y * n + start + x];
    b[y][x] = in[(start + y) * n + x];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[y * n + x] = sum;
}

template <class V> void launch(void (*kernel)(const V *, V *), void *in, void *out) {
  kernel<<<2, 128>>>((const V *)in, (V *)out);
}

int main() {
  static float zeros[16384];
  float *in, *out;
  cudaMalloc(&in, sizeof zeros);
  cudaMalloc(&out, sizeof zeros);
  cudaMemcpy(in, zeros, sizeof zeros, cudaMemcpyHostToDevice);
  // CHECK: 65536 bytes copied host to device at {{.*}}counters.cu:[[@LINE-1]]
  cudaMemset(out, 0, sizeof zeros);
  for (auto kernel : {offset, reversed, scattered, twice, stencil, evenLanes, twoWays, sameStore, symbols, atomics})
    launch(kernel, in, out);
  launch(bytes, in, out);
  launch(shorts, in, out);
  launch(doubles, in, out);
  launch(copy2, in, out);
  launch(copy4, in, out);
  launch(scale4, in, out);
  launch(copy3, in, out);
  for (auto kernel : {twoOfFour, threeOfFour, endsOfFour, oneOfFour})
    kernel<<<2, 128>>>((float4 *)in, out);
  members4<<<2, 128>>>((Four *)in, out);
  members3<<<2, 128>>>((Three *)in, out);
  guarded<<<2, 128>>>(in, out, 200);
  gridStride<<<2, 128>>>(in, out, 1024);
  gridStride<<<2, 128>>>(in, out, 1000);
  rows<<<2, 128>>>(in, out, 7);
  restricted<<<2, 128>>>(in, out, 5);
  tile16<<<2, dim3(16, 16)>>>(in, out);
  banks<float, 2, 1><<<1, 32>>>(in, out);
  banks<float, 3, 1><<<1, 32>>>(in, out);
  banks<float, 32, 1><<<1, 32>>>(in, out);
  banks<float, 8, 4, 2><<<1, 32>>>(in, out);
  banks<char, 1, 1><<<1, 32>>>(in, (char *)out);
  banks<short, 32, 1><<<1, 32>>>(in, (short *)out);
  banks<double, 1, 1><<<1, 32>>>(in, (double *)out);
  banks<double, 2, 1><<<1, 32>>>(in, (double *)out);
  banks<double, 16, 1><<<1, 32>>>(in, (double *)out);
  banks<double, 2, 1, 2><<<1, 32>>>(in, (double *)out);
  banks<double, 1, 2><<<1, 32>>>(in, (double *)out);
  banks<float4, 1, 1><<<1, 32>>>(in, (float4 *)out);
  banks<float4, 2, 1><<<1, 32>>>(in, (float4 *)out);
  banks<float4, 2, 1, 2><<<1, 32>>>(in, (float4 *)out);
  banks<float4, 8, 1, 8><<<1, 32>>>(in, (float4 *)out);
  padded<<<1, dim3(16, 16)>>>(in, out);
  interleavedSum<<<2, 128, 128 * sizeof(float)>>>(in, out);
  tiledProduct<<<1, dim3(16, 16)>>>(in, out, 32);
  cudaFree(in);
  cudaFree(out);
}
