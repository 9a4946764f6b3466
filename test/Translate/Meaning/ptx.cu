// Inline PTX becomes C++.
// RUN: same-when-ported %s %t

#include "show.cuh"

#define LOW_LANES(out) asm("mov.u32 %0, %%lanemask_lt;" : "=r"(out))

__device__ float Table[8] = {1, 2, 3, 4, 5, 6, 7, 8};

__global__ void run() {
  unsigned t = threadIdx.x, a = t * 2654435761u, b = ~a * 40503u, r, s;
  int n;
  float f, g;
  unsigned long long wide;
  asm volatile("" ::: "memory");
  LOW_LANES(r); SHOW(r);
  asm("mov.u32 %0, %%lanemask_ge;" : "=r"(r)); SHOW(r);
  asm("mov.u32 %0, %%laneid;" : "=r"(r)); SHOW(r);
  asm("mov.u32 %0, %%ntid.x;" : "=r"(r)); SHOW(r);
  asm("bfe.u32 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(t % 40), "r"(t % 35)); SHOW(r);
  asm("bfe.s32 %0, %1, %2, %3;" : "=r"(n) : "r"(a), "r"(t % 37), "r"(t % 9)); SHOW(n);
  asm("bfi.b32 %0, %1, %2, %3, 11;" : "=r"(r) : "r"(a), "r"(b), "r"(t % 40)); SHOW(r);
  asm("bfind.u32 %0, %1;" : "=r"(r) : "r"(a >> t % 32)); SHOW(r);
  asm("bfind.shiftamt.s32 %0, %1;" : "=r"(r) : "r"(a)); SHOW(r);
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(a >> 9)); SHOW(r);
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(r) : "r"(a), "r"(b), "r"(t), "n"(0xE8)); SHOW(r);
  asm("shl.b32 %0, %1, %2;" : "=r"(r) : "r"(a), "r"(t)); SHOW(r);
  asm("shr.s32 %0, %1, %2;" : "=r"(n) : "r"(a), "r"(t)); SHOW(n);
  asm("shf.l.wrap.b32 %0, %1, %2, %3;" : "=r"(r) : "r"(a), "r"(b), "r"(t)); SHOW(r);
  asm("mul.hi.s32 %0, %1, %2;" : "=r"(n) : "r"(a), "r"(b)); SHOW(n);
  asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(wide) : "r"(a), "r"(b), "l"(1ull << 40)); SHOW(wide);
  asm("mov.b64 {%0, %1}, %2;" : "=r"(r), "=r"(s) : "l"(wide)); SHOW(r - s);
  asm("mov.b64 %0, {%1, %2};" : "=l"(wide) : "r"(a), "r"(b)); SHOW(wide);
  asm("clz.b32 %0, %1;" : "=r"(r) : "r"(__popc(a))); SHOW(r);
  asm("brev.b32 %0, %0;" : "+r"(r)); SHOW(r);
  asm("add.cc.u32 %0, %2, %3;\n\t"
      "addc.u32 %1, %2, 0;" : "=&r"(r), "=r"(s) : "r"(a), "r"(b)); SHOW(r ^ s);
  asm("{ .reg .pred p; .reg .u32 x;\n"
      "  setp.lt.u32 p, %1, %2; mov.u32 x, 5; @!p add.u32 x, x, %1;\n"
      "  selp.u32 %0, 9, x, p; }" : "=r"(r) : "r"(a), "r"(b)); SHOW(r);
  asm volatile("shfl.sync.up.b32 %0, %1, 3, 0, 0xffffffff;" : "=f"(f) : "f"(t * 0.5f)); SHOW(f);
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, -1; }"
               : "=r"(r) : "r"(a & 64)); SHOW(r);
  asm("ld.global.nc.f32 %0, [%1+4];" : "=f"(g) : "l"(Table + t % 4)); SHOW(g);
  asm("fma.rn.f32 %0, %1, %1, 0f3F800000;" : "=f"(f) : "f"(g / 3)); SHOW(f);
  asm("cvt.rni.s32.f32 %0, %1;" : "=r"(n) : "f"(t * -0.5f)); SHOW(n);
  // Each operand is evaluated once, before the first instruction.
  r = a, s = b;
  asm("mov.b32 %0, %3; mov.b32 %1, %2;" : "=r"(r), "=r"(s) : "r"(r), "r"(s)); SHOW(r - s);
  asm("mul.lo.u32 %0, %1, %1;" : "=r"(r) : "r"(s++)); SHOW(r - s);
  asm("mov.b32 %0, 7;" : "=r"(t % 2 ? r : s)); SHOW(r - s);
  unsigned words[2] = {}, *next = words;
  asm("mov.b32 %0, %1; add.u32 %0, %0, 1;" : "=&r"(*next++) : "r"(a)); SHOW(words[0] + 3 * words[1]);
  // Signed instructions wrap around, and carry as unsigned ones do.
  asm("add.cc.s32 %0, %2, %3; addc.s32 %1, 0, 0;" : "=&r"(r), "=r"(n) : "r"(a), "r"(b)); SHOW(n);
  asm("sub.cc.s32 %0, %2, %3; subc.s32 %1, 0, 0;" : "=&r"(r), "=r"(n) : "r"(a), "r"(b)); SHOW(n);
  asm("add.s32 %0, %1, 2147483647;" : "=r"(n) : "r"(t)); SHOW(n > int(t));
  asm("abs.s32 %0, %1;" : "=r"(n) : "r"(t << 31)); SHOW(n < 0);
  if (t > 1000)
    asm("trap;");
  else
    asm volatile("membar.gl;");
}

int main() {
  run<<<1, 64>>>();
  printDigests();
}
