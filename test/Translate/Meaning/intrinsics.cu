// The integer and rounding intrinsics that HIP lacks or types differently.
// RUN: same-when-ported %s %t

#include "show.cuh"

__device__ unsigned operand(unsigned seed) {
  const unsigned char edges[] = {0, 1, 0x7f, 0x80, 0x81, 0xff, 0x35, 0xc4};
  unsigned word = 0;
  for (int i = 0; i < 4; ++i)
    word = word << 8 | edges[(seed = seed * 2654435761u + 12345) >> 29];
  return word;
}

__device__ void packed(unsigned a, unsigned b, unsigned c) {
  SHOW(__vabs2(a)); SHOW(__vabs4(a)); SHOW(__vabsdiffs2(a, b)); SHOW(__vabsdiffs4(a, b));
  SHOW(__vabsdiffu2(a, b)); SHOW(__vabsdiffu4(a, b)); SHOW(__vabsss2(a)); SHOW(__vabsss4(a));
  SHOW(__vadd2(a, b)); SHOW(__vadd4(a, b)); SHOW(__vaddss2(a, b)); SHOW(__vaddss4(a, b));
  SHOW(__vaddus2(a, b)); SHOW(__vaddus4(a, b)); SHOW(__vavgs2(a, b)); SHOW(__vavgs4(a, b));
  SHOW(__vavgu2(a, b)); SHOW(__vavgu4(a, b)); SHOW(__vcmpeq2(a, b)); SHOW(__vcmpeq4(a, b));
  SHOW(__vcmpges2(a, b)); SHOW(__vcmpges4(a, b)); SHOW(__vcmpgeu2(a, b)); SHOW(__vcmpgeu4(a, b));
  SHOW(__vcmpgts2(a, b)); SHOW(__vcmpgts4(a, b)); SHOW(__vcmpgtu2(a, b)); SHOW(__vcmpgtu4(a, b));
  SHOW(__vcmples2(a, b)); SHOW(__vcmples4(a, b)); SHOW(__vcmpleu2(a, b)); SHOW(__vcmpleu4(a, b));
  SHOW(__vcmplts2(a, b)); SHOW(__vcmplts4(a, b)); SHOW(__vcmpltu2(a, b)); SHOW(__vcmpltu4(a, b));
  SHOW(__vcmpne2(a, b)); SHOW(__vcmpne4(a, b)); SHOW(__vhaddu2(a, b)); SHOW(__vhaddu4(a, b));
  SHOW(__vmaxs2(a, b)); SHOW(__vmaxs4(a, b)); SHOW(__vmaxu2(a, b)); SHOW(__vmaxu4(a, b));
  SHOW(__vmins2(a, b)); SHOW(__vmins4(a, b)); SHOW(__vminu2(a, b)); SHOW(__vminu4(a, b));
  SHOW(__vneg2(a)); SHOW(__vneg4(a)); SHOW(__vnegss2(a)); SHOW(__vnegss4(a));
  SHOW(__vsads2(a, b)); SHOW(__vsads4(a, b)); SHOW(__vsadu2(a, b)); SHOW(__vsadu4(a, b));
  SHOW(__vseteq2(a, b)); SHOW(__vseteq4(a, b)); SHOW(__vsetges2(a, b)); SHOW(__vsetges4(a, b));
  SHOW(__vsetgeu2(a, b)); SHOW(__vsetgeu4(a, b)); SHOW(__vsetgts2(a, b)); SHOW(__vsetgts4(a, b));
  SHOW(__vsetgtu2(a, b)); SHOW(__vsetgtu4(a, b)); SHOW(__vsetles2(a, b)); SHOW(__vsetles4(a, b));
  SHOW(__vsetleu2(a, b)); SHOW(__vsetleu4(a, b)); SHOW(__vsetlts2(a, b)); SHOW(__vsetlts4(a, b));
  SHOW(__vsetltu2(a, b)); SHOW(__vsetltu4(a, b)); SHOW(__vsetne2(a, b)); SHOW(__vsetne4(a, b));
  SHOW(__vsub2(a, b)); SHOW(__vsub4(a, b)); SHOW(__vsubss2(a, b)); SHOW(__vsubss4(a, b));
  SHOW(__vsubus2(a, b)); SHOW(__vsubus4(a, b));
  SHOW(__vimax3_s32(a, b, c)); SHOW(__vimax3_s32_relu(a, b, c)); SHOW(__viaddmax_s32(a, b, c));
  SHOW(__viaddmax_s32_relu(a, b, c)); SHOW(__vimax_s32_relu(a, b)); SHOW(__vimax3_u32(a, b, c));
  SHOW(__viaddmax_u32(a, b, c)); SHOW(__vimax3_s16x2(a, b, c));
  SHOW(__vimax3_s16x2_relu(a, b, c)); SHOW(__viaddmax_s16x2(a, b, c));
  SHOW(__viaddmax_s16x2_relu(a, b, c)); SHOW(__vimax_s16x2_relu(a, b));
  SHOW(__vimax3_u16x2(a, b, c)); SHOW(__viaddmax_u16x2(a, b, c)); SHOW(__vimin3_s32(a, b, c));
  SHOW(__vimin3_s32_relu(a, b, c)); SHOW(__viaddmin_s32(a, b, c));
  SHOW(__viaddmin_s32_relu(a, b, c)); SHOW(__vimin_s32_relu(a, b)); SHOW(__vimin3_u32(a, b, c));
  SHOW(__viaddmin_u32(a, b, c)); SHOW(__vimin3_s16x2(a, b, c));
  SHOW(__vimin3_s16x2_relu(a, b, c)); SHOW(__viaddmin_s16x2(a, b, c));
  SHOW(__viaddmin_s16x2_relu(a, b, c)); SHOW(__vimin_s16x2_relu(a, b));
  SHOW(__vimin3_u16x2(a, b, c)); SHOW(__viaddmin_u16x2(a, b, c));
  bool high, low;
  SHOW(__vibmax_s16x2(a, b, &high, &low) + 0); SHOW(high + 2 * low);
  SHOW(__vibmin_u32(a, b, &low) + 0); SHOW(low);
  SHOW(__dp4a(a, b, c)); SHOW(__dp4a(int(a), int(b), 7));
  SHOW(__dp2a_lo(int(a), int(b), 7)); SHOW(__dp2a_hi(a, b, c));
  SHOW(__popc(a) - 16 < 0); SHOW((__popcll(a * 3ull) - 40) / 2); SHOW(__umul24(a, b) / 3);
  SHOW(__ffs(size_t(a)) - 2 < 0); SHOW(__ffsll(uint64_t(a) << 9)); SHOW(__clz(a) - 9 < 0);
  SHOW(min(int(a), b)); SHOW(max(a * 0.5f, 3.0)); SHOW(umin(a, b)); SHOW(llmax(int(a), b));
}

__device__ void rounded(float x, float y, float z, double u, double v, double w) {
  SHOW(__fadd_rn(x, y)); SHOW(__fsub_rn(x, y)); SHOW(__fmul_rn(x, y)); SHOW(__dadd_rn(u, v));
  SHOW(__dsub_rn(u, v)); SHOW(__dmul_rn(u, v)); SHOW(__fsqrt_rn(fabs(x)));
  SHOW(__frsqrt_rn(fabs(x))); SHOW(__fadd_rd(x, y)); SHOW(__fadd_ru(x, y)); SHOW(__fadd_rz(x, y));
  SHOW(__fsub_rd(x, y)); SHOW(__fsub_ru(x, y)); SHOW(__fsub_rz(x, y)); SHOW(__fmul_rd(x, y));
  SHOW(__fmul_ru(x, y)); SHOW(__fmul_rz(x, y)); SHOW(__fdiv_rd(x, y)); SHOW(__fdiv_ru(x, y));
  SHOW(__fdiv_rz(x, y)); SHOW(__frcp_rd(x)); SHOW(__frcp_ru(x)); SHOW(__frcp_rz(x));
  SHOW(__fsqrt_rd(fabs(x))); SHOW(__fsqrt_ru(fabs(x))); SHOW(__fsqrt_rz(fabs(x)));
  SHOW(__fmaf_rd(x, y, z)); SHOW(__fmaf_ru(x, y, z)); SHOW(__fmaf_rz(x, y, z));
  SHOW(__dadd_rd(u, v)); SHOW(__dadd_ru(u, v)); SHOW(__dadd_rz(u, v)); SHOW(__dsub_rd(u, v));
  SHOW(__dsub_ru(u, v)); SHOW(__dsub_rz(u, v)); SHOW(__dmul_rd(u, v)); SHOW(__dmul_ru(u, v));
  SHOW(__dmul_rz(u, v)); SHOW(__ddiv_rd(u, v)); SHOW(__ddiv_ru(u, v)); SHOW(__ddiv_rz(u, v));
  SHOW(__drcp_rd(u)); SHOW(__drcp_ru(u)); SHOW(__drcp_rz(u)); SHOW(__dsqrt_rd(fabs(u)));
  SHOW(__dsqrt_ru(fabs(u))); SHOW(__dsqrt_rz(fabs(u))); SHOW(__fma_rd(u, v, w));
  SHOW(__fma_ru(u, v, w)); SHOW(__fma_rz(u, v, w)); SHOW(__float2ll_rd(z));
  SHOW(__float2ll_rn(z)); SHOW(__float2ll_ru(z)); SHOW(__float2ll_rz(z)); SHOW(__float2ull_rd(z));
  SHOW(__float2ull_rn(z)); SHOW(__float2ull_ru(z)); SHOW(__float2ull_rz(z));
  SHOW(__double2ll_rd(w)); SHOW(__double2ll_rn(w)); SHOW(__double2ll_ru(w));
  SHOW(__double2ll_rz(w)); SHOW(__double2ull_rd(w)); SHOW(__double2ull_rn(w));
  SHOW(__double2ull_ru(w)); SHOW(__double2ull_rz(w));
  SHOW(__fsub_rn(__fmul_rn(y, y), y * 3)); SHOW(__saturatef(x * 0 / 0));
}

__global__ void run() {
  unsigned t = threadIdx.x, a = operand(t), b = operand(t + 100), c = operand(t + 200);
  packed(a, b, c);
  float x = (int(a) | 1) * 0x1p-30f, y = t % 8 ? (int(b) | 1) * 0x1p-27f : -x;
  float scale = t % 16 == 1 ? 0x1p126f : t % 16 == 2 ? 0x1p-126f : 1;
  rounded(x * scale, y, int(c) * (t % 2 ? 0x1p34f : 0x1p-20f), x / 3.0, y / 3.0, int(c) / 7.0);
}

int main() {
  run<<<1, 64>>>();
  printDigests();
}
