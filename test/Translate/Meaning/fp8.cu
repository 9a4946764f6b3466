// Floats of 8 bits: every code, and the halves around every tie, on both sides.
// RUN: same-when-ported %s %t

#include <cstdio>
#include <cstring>
#include <cuda_fp8.h>

struct Digests {
  unsigned long long Sums[24];
  template <typename T> __host__ __device__ void add(int Line, T Value) {
    unsigned long long Bits = 0;
    memcpy(&Bits, &Value, sizeof Value);
    Sums[Line] = Sums[Line] * 1000003 + Bits;
  }
};

template <typename To, typename From> __host__ __device__ To as(From Bits) {
  To Value;
  memcpy((void *)&Value, &Bits, sizeof Value);
  return Value;
}

template <typename One, typename Two, typename Four, __nv_fp8_interpretation_t Format>
__host__ __device__ void convert(unsigned Code, Digests &D) {
  One X;
  X.__x = Code;
  D.add(0, float(X));
  D.add(1, __half(X));
  D.add(2, __nv_bfloat16(X));
  D.add(3, double(X) == double(X) ? double(X) : 0);
  D.add(4, int(X)), D.add(4, unsigned(X)), D.add(4, short(X)), D.add(4, (unsigned short)X);
  D.add(5, (signed char)X), D.add(5, (unsigned char)X), D.add(5, bool(X));
  D.add(6, (long long)X), D.add(6, (unsigned long long)X);
  D.add(7, One(int(Code * Code) - 900)), D.add(7, One(1ull << Code % 64)), D.add(7, One(short(Code)));
  for (unsigned Low = 0; Low < 256; Low += Low % 32 == 1 ? 30 : 1) {
    unsigned short Bits = Code << 8 | Low;
    float F = __half2float(as<__half>(Bits));
    // The sign and payload of a NaN are not specified.
    if (F != F)
      continue;
    D.add(8, One(as<__half>(Bits)));
    D.add(9, One(F));
    D.add(10, One(F * (1 + 1e-12)));
    for (__nv_saturation_t Limit : {__NV_NOSAT, __NV_SATFINITE}) {
      D.add(11, __nv_cvt_float_to_fp8(F, Limit, Format));
      D.add(12, __nv_cvt_halfraw_to_fp8(as<__half_raw>(Bits), Limit, Format));
      D.add(13, __nv_cvt_double2_to_fp8x2(make_double2(F, -3 * F), Limit, Format));
      if ((Bits & 0x7fff) <= 0x7f80)
        D.add(14, __nv_cvt_bfloat16raw_to_fp8(as<__nv_bfloat16_raw>(Bits), Limit, Format));
    }
    Two Pair(make_float2(F, 0.3f));
    D.add(15, Pair), D.add(15, Two(__floats2half2_rn(1, F))), D.add(15, Two(__floats2bfloat162_rn(F, -2)));
    D.add(16, float2(Pair)), D.add(16, __half2(Pair));
    Four All(make_float4(F, 1, -F, 500));
    float4 Back = float4(All);
    D.add(17, All), D.add(17, Four(__floats2half2_rn(1, F), __floats2half2_rn(3, 4)));
    D.add(18, Back.x + Back.y * Back.w), D.add(18, Back.z);
  }
  D.add(19, __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t(Code * 259), Format));
  D.add(20, One(as<float>(0x7fc00000)).__x & 0x7f);
  D.add(21, One(as<float>(0xffc00001))), D.add(21, One(as<__half>((unsigned short)0xfe00)));
  D.add(22, One(as<double>(0xfff8000000000000)));
  D.add(23, sizeof(Two) + 10 * alignof(Two) + 100 * sizeof(Four) + 1000 * alignof(Four));
}

__host__ __device__ void both(unsigned Code, Digests *D) {
  convert<__nv_fp8_e4m3, __nv_fp8x2_e4m3, __nv_fp8x4_e4m3, __NV_E4M3>(Code, D[2 * Code]);
  convert<__nv_fp8_e5m2, __nv_fp8x2_e5m2, __nv_fp8x4_e5m2, __NV_E5M2>(Code, D[2 * Code + 1]);
}

__global__ void run(Digests *D) { both(threadIdx.x, D); }

int main() {
  Digests *D;
  cudaMallocManaged(&D, 1024 * sizeof *D);
  memset(D, 0, 1024 * sizeof *D);
  run<<<1, 256>>>(D);
  cudaDeviceSynchronize();
  for (int Code = 0; Code < 256; ++Code)
    both(Code, D + 512);
  for (int Line = 0; Line < 24; ++Line) {
    unsigned long long Sums[4] = {};
    for (int I = 0; I < 1024; ++I)
      Sums[I / 512 * 2 + I % 2] = Sums[I / 512 * 2 + I % 2] * 31 + D[I].Sums[Line];
    printf("%d: %llx %llx %llx %llx\n", Line, Sums[0], Sums[1], Sums[2], Sums[3]);
  }
  cudaFree(D);
}
