// Conversions that HIP rounds wrongly, and half and bfloat16 functions that it lacks.
// RUN: same-when-ported %s %t

#include "show.cuh"
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ __half2 Pair;
__device__ __half Single[2];
__device__ nv_bfloat16 Brain;
__device__ unsigned short Flags[2];
__device__ long long Bits;

__global__ void run() {
  int t = threadIdx.x, i = (t - 30) * 1237;
  float f = (t - 31) * 2.7501f;
  __half h = __float2half(f), g = __float2half(1.37f);
  __nv_bfloat16 b = __float2bfloat16(f);
  SHOW(__half2short_rz(h)); SHOW(__half2ushort_rz(h)); SHOW(__half2int_rd(h));
  SHOW(__half2int_rn(h)); SHOW(__half2int_ru(h)); SHOW(__half2int_rz(h)); SHOW(__half2uint_rd(h));
  SHOW(__half2uint_rn(h)); SHOW(__half2uint_ru(h)); SHOW(__half2uint_rz(h));
  SHOW(__half2ll_rz(h)); SHOW(__half2ull_rz(h)); SHOW(__half2char_rz(h));
  SHOW(__half2uchar_rz(h)); SHOW(__int2half_rd(i)); SHOW(__int2half_ru(i));
  SHOW(__int2half_rz(i)); SHOW(__float2half_rd(f)); SHOW(__float2half_ru(f));
  SHOW(__float2half_rz(f)); SHOW(__bfloat162short_rz(b)); SHOW(__bfloat162ushort_rz(b));
  SHOW(__bfloat162int_rd(b)); SHOW(__bfloat162int_rn(b)); SHOW(__bfloat162int_ru(b));
  SHOW(__bfloat162int_rz(b)); SHOW(__bfloat162uint_rd(b)); SHOW(__bfloat162uint_rn(b));
  SHOW(__bfloat162uint_ru(b)); SHOW(__bfloat162uint_rz(b)); SHOW(__bfloat162ll_rz(b));
  SHOW(__bfloat162ull_rz(b)); SHOW(__bfloat162char_rz(b)); SHOW(__bfloat162uchar_rz(b));
  SHOW(__int2bfloat16_rd(i)); SHOW(__int2bfloat16_rn(i)); SHOW(__int2bfloat16_ru(i));
  SHOW(__int2bfloat16_rz(i)); SHOW(__float2bfloat16_rd(f)); SHOW(__float2bfloat16_rn(f));
  SHOW(__float2bfloat16_ru(f)); SHOW(__float2bfloat16_rz(f));
  __half2 p = __halves2half2(h, g), q = __halves2half2(g, h);
  SHOW(__hadd_rn(__hmul_rn(h, g), g)); SHOW(__hmul2_rn(p, q)); SHOW(__hfma_relu(h, g, g));
  SHOW(__hmax2(p, q)); SHOW(__hgt2_mask(p, q)); SHOW(__hne(h, __float2half(NAN)));
  SHOW(__double2half(f * 1.0001)); SHOW(__floats2bfloat162_rn(f, 2)); SHOW(__hgeu2(p, q));
  SHOW(__shfl_down_sync(~0u, p, 3)); SHOW(__shfl_xor_sync(~0u, b, 1));
  __half2 r = __halves2half2(h, h);
  nv_bfloat162 m = __floats2bfloat162_rn(f, 2), n = __floats2bfloat162_rn(1, t % 4);
  SHOW(p != r); SHOW(m != n); SHOW(m < n); SHOW(m >= n); SHOW(__double2bfloat16(1.00390626 + t));
  SHOW(__hisinf(__float2half(f * 1e9f))); SHOW(__hisinf(__float2bfloat16(f * 1e38f)));
  SHOW(__hadd_sat(h, __float2half(NAN))); SHOW(__hmul_sat(0.5f, g)); SHOW(__hsub2_sat(p, q));
  SHOW(__hfma2_sat(p, q, r)); SHOW(__hadd_sat(b, b)); SHOW(__hmul2_sat(m, n));

  atomicAdd(&Single[t % 2], __float2half(1)), atomicAdd(&Pair, __floats2half2_rn(1, 2));
  atomicAdd(&Brain, __float2bfloat16(2)), atomicOr(&Bits, 1ll << t);
  atomicCAS(&Flags[1], (unsigned short)0, (unsigned short)7);
  __syncthreads();
  SHOW(Single[1]); SHOW(Pair); SHOW(Brain); SHOW(Flags[0] + 3 * Flags[1]); SHOW(Bits);
}

int main() {
  run<<<1, 64>>>();
  printDigests();
}
