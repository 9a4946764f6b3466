// PTX's video instructions, scalar and SIMD. Inputs/video.out has the digests of
// what an H200 gave for these forms and operands.
// RUN: same-when-ported %s %t
// RUN: diff %t/h100.out %S/Inputs/video.out

#include <cstdio>

constexpr int Cases = 32, Forms = 100;
__device__ unsigned In[Cases][3] = {
    {0xc32, 0x1, 0x17}, {0xede6ffd6, 0x67abd8, 0x50003},
    {0x7fec49, 0xd7bc0503, 0xd978237d}, {0x1a65b02e, 0x7fffffff, 0x1f69ff07},
    {0x1, 0xffffffff, 0x1c}, {0x2fd7b50c, 0x50003, 0x8dd434},
    {0xd27df1dc, 0x1f, 0x80000000}, {0x1, 0x7fffffff, 0x21},
    {0x9, 0x745f0b, 0xe5d79d70}, {0x3b0ed2bb, 0x8a6, 0x746},
    {0xffffffff, 0xfdb18f87, 0xffffffff}, {0xe00bf6a4, 0x80000000, 0x19b868e},
    {0xa5efd5e5, 0x48d7829c, 0x1d}, {0x1, 0xda632a1c, 0xe3688a30},
    {0x2bf5dc, 0xd4009, 0xb}, {0x7fffffff, 0xf1d, 0x3e458ec4},
    {0x7ddb2100, 0xf08f549e, 0xefa0cf15}, {0x7f7f7f7f, 0x0, 0xea270840},
    {0xe8f1dc4, 0x0, 0x80000000}, {0xffffffff, 0xb8d, 0x7fd3d577},
    {0x331651cc, 0x1, 0x24f9fc84}, {0x1f, 0x80808080, 0xddc58c11},
    {0x1, 0xffffffff, 0x14c286c6}, {0x98efb768, 0x8e6a3e56, 0x1d},
    {0x1, 0xb72b99, 0x7fffffff}, {0xd5de6907, 0x61902df9, 0xecdbc0ce},
    {0x20, 0x92ce23, 0x1e098ad3}, {0x5c0fac, 0xe5de44, 0x96232708},
    {0xa094efb4, 0x50003, 0x21}, {0x50003, 0x526aa4d0, 0x343d8eeb},
    {0x531, 0x1f, 0x1f}, {0x369d8801, 0x7fffffff, 0x80808080},
};

__global__ void run(unsigned (*All)[Forms]) {
  unsigned A = In[threadIdx.x][0], B = In[threadIdx.x][1], C = In[threadIdx.x][2];
  unsigned *Out = All[threadIdx.x];
  asm("vadd.u32.u32.u32 %0, %1.h1, %2.h0;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd.u32.u32.s32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd.u32.u32.s32 %0.b1, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd.u32.s32.u32.sat.add %0, %1.h1, %2.b3, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd.s32.u32.u32.sat %0, %1.h1, %2.h0;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd.s32.s32.s32.max %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd.s32.s32.s32.sat.max %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub.u32.u32.u32.add %0, %1.h1, %2.b3, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub.u32.s32.u32 %0.b1, %1.h1, %2.h0, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub.u32.s32.s32 %0, %1, %2;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub.s32.u32.u32.sat %0, %1, %2;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub.s32.s32.u32.sat.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub.s32.s32.s32.max %0, %1.b1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub.s32.s32.s32.sat.max %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff.u32.u32.u32.min %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff.u32.u32.u32 %0.b1, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff.u32.s32.s32.sat %0, %1.h1, %2.h1;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff.s32.u32.u32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff.s32.u32.u32.sat.add %0, %1.h1, %2.h1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff.s32.s32.s32 %0, %1, %2;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff.s32.s32.s32.sat.min %0, %1.b1, %2.h1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin.u32.u32.u32.max %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin.u32.u32.u32.sat.min %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin.u32.s32.u32 %0.b1, %1.b3, %2.b3, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin.u32.s32.s32.sat %0, %1, %2;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin.u32.s32.s32.sat.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin.s32.s32.u32 %0, %1, %2;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin.s32.s32.u32.add %0, %1.h0, %2.h1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax.u32.u32.u32.max %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax.u32.s32.u32 %0, %1.b1, %2.h1;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax.u32.s32.u32 %0.b1, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax.s32.u32.s32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax.s32.u32.s32.sat %0, %1, %2;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax.s32.u32.s32.sat.add %0, %1.h1, %2.b3, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax.s32.s32.s32.sat.min %0, %1.b1, %2.h1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshl.u32.s32.u32.clamp %0, %1.b3, %2.b3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshl.s32.u32.u32.wrap %0.b1, %1.h1, %2.b3, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshl.s32.s32.u32.wrap.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshl.s32.s32.u32.wrap.min %0, %1.b3, %2.b1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshr.u32.u32.u32.sat.wrap.max %0, %1.b1, %2.h0, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshr.u32.s32.u32.clamp %0.b1, %1.h1, %2.b1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshr.s32.u32.u32.wrap %0, %1.b1, %2;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshr.s32.u32.u32.wrap.add %0, %1.h1, %2.h0, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshr.s32.s32.u32.sat.clamp %0, %1, %2;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshr.s32.s32.u32.wrap.max %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vshr.s32.s32.u32.sat.wrap.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vset.u32.u32.le.max %0, %1.b3, %2.b1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vset.u32.s32.lt.add %0, %1.b1, %2.h1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vset.s32.u32.le %0, %1, %2.h0;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vset.s32.u32.gt %0.b2, %1.b1, %2.b1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.u32.s32.s32.sat.shr7 %0, %1.h0, %2.h0, -%3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.s32.u32.u32.sat.shr7 %0, -%1.b3, %2.b1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.s32.u32.s32 %0, %1.b1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.s32.u32.s32 %0, -%1.b1, %2.h0, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.s32.s32.s32.po.shr7 %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.s32.s32.s32.shr7 %0, %1.h1, %2.h1, -%3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.s32.s32.s32.shr15 %0, -%1, -%2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.s32.s32.s32.sat.shr7 %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.s32.s32.s32.sat.shr7 %0, -%1, -%2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmad.s32.s32.s32.po.sat.shr15 %0, %1.b1, %2.h1, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd2.u32.s32.s32.add %0.h1, %1.h30, %2.h21, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd2.s32.s32.s32 %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd2.s32.s32.s32.sat %0.h10, %1.h20, %2.h32, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub2.u32.s32.u32.sat %0.h1, %1.h03, %2.h31, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub2.s32.u32.u32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub2.s32.u32.s32 %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vavrg2.s32.u32.u32.sat %0.h0, %1.h12, %2.h13, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vavrg2.s32.u32.u32.add %0.h1, %1.h22, %2.h11, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vavrg2.s32.s32.s32 %0.h0, %1.h33, %2.h03, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff2.u32.s32.s32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff2.s32.u32.u32.sat %0.h0, %1.h30, %2.h13, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff2.s32.s32.u32 %0.h10, %1.h31, %2.h02, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin2.u32.u32.s32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin2.s32.u32.s32.sat %0.h10, %1.h33, %2.h22, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin2.s32.s32.s32 %0.h1, %1.h21, %2.h13, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax2.u32.u32.u32.sat %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax2.u32.s32.s32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax2.s32.u32.s32 %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vset2.u32.u32.le.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vset2.s32.s32.ge %0.h0, %1.h03, %2.h33, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd4.u32.u32.u32 %0.b2, %1.b0176, %2.b2622, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd4.u32.u32.u32.sat %0.b210, %1.b6745, %2.b7664, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vadd4.s32.u32.u32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub4.u32.u32.s32.sat %0.b210, %1.b2656, %2.b7140, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub4.u32.s32.u32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vsub4.u32.s32.s32 %0.b210, %1.b7050, %2.b2343, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vavrg4.u32.s32.s32.sat %0.b3210, %1.b5344, %2.b4725, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vavrg4.u32.s32.s32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vavrg4.s32.u32.u32 %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff4.u32.u32.u32 %0.b210, %1.b2737, %2.b4323, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff4.u32.u32.u32.add %0.b3210, %1.b3044, %2.b3607, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vabsdiff4.s32.s32.u32.sat %0.b0, %1.b1766, %2.b4266, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin4.u32.u32.u32 %0.b3210, %1.b5221, %2.b5271, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin4.s32.u32.s32.sat %0.b210, %1.b7751, %2.b1376, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmin4.s32.u32.s32.add %0.b31, %1.b6026, %2.b6521, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax4.u32.u32.u32.add %0, %1, %2, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax4.u32.s32.u32 %0.b210, %1.b0675, %2.b3027, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vmax4.u32.s32.s32.sat %0.b2, %1.b1777, %2.b6572, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vset4.u32.u32.lt %0.b0, %1.b3656, %2.b7777, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
  asm("vset4.u32.u32.le.add %0.b31, %1.b0344, %2.b2105, %3;" : "=r"(*Out++) : "r"(A), "r"(B), "r"(C));
}

int main() {
  unsigned(*All)[Forms];
  cudaMallocManaged(&All, Cases * sizeof *All);
  run<<<1, Cases>>>(All);
  cudaDeviceSynchronize();
  for (int Form = 0; Form < Forms; ++Form) {
    unsigned Sum = 0;
    for (int Case = 0; Case < Cases; ++Case)
      Sum = Sum * 31 + All[Case][Form];
    printf("%d: %x\n", Form, Sum);
  }
  cudaFree(All);
}
