// RUN: gpuport run %s | diff %S/Inputs/integer.out -
// RUN: gpuport run --no-check %s | diff %S/Inputs/integer.out -

#include "Inputs/Differential.h"

#define EACH_INTEGER(Form, Op)                                                 \
  Form(Op ".s16", s)                                                           \
  Form(Op ".u16", s)                                                           \
  Form(Op ".s32", r)                                                           \
  Form(Op ".u32", r)                                                           \
  Form(Op ".s64", l)                                                           \
  Form(Op ".u64", l)
#define EACH_WORD(Form, Op)                                                    \
  Form(Op ".b32", r)                                                           \
  Form(Op ".b64", l)
#define SHIFT(Op, Kind) PTX2(Op, Kind, Kind, n)
#define FIELD(Op, Kind) PTX3(Op, Kind, Kind, n, n)
#define COUNT(Op, Kind) PTX1(Op, r, Kind)
#define COMPARE(Op, Kind)                                                      \
  ASM(Op, "{ .reg .pred p; " Op " p, %1, %2; selp.u32 %0, 1, 0, p; }", r,      \
      IN(Kind, 0), IN(Kind, 1))
#define VIDEO(Op)                                                              \
  TERNARY(Op ".u32.u32.u32", r)                                                \
  TERNARY(Op ".s32.s32.s32.sat", r)                                            \
  TERNARY(Op ".u32.s32.u32.sat", r)                                            \
  TERNARY(Op ".s32.s32.s32.add", r)

// clang-format off
__device__ void instructions(const Operands &X, Recorder &Put) {
  EACH_INTEGER(BINARY, "add") EACH_INTEGER(BINARY, "sub")
  BINARY("add.sat.s32", r) BINARY("sub.sat.s32", r) BINARY("add.s16x2", r)
  EACH_INTEGER(BINARY, "mul.lo") EACH_INTEGER(BINARY, "mul.hi")
  EACH_INTEGER(TERNARY, "mad.lo") EACH_INTEGER(TERNARY, "mad.hi")
  PTX2("mul.wide.s16", r, s, s) PTX2("mul.wide.u32", l, r, r)
  PTX3("mad.wide.s32", l, r, r, l) TERNARY("mad.hi.sat.s32", r)
  BINARY("mul24.lo.s32", r) BINARY("mul24.hi.s32", r) BINARY("mul24.hi.u32", r)
  TERNARY("mad24.lo.u32", r) TERNARY("mad24.hi.s32", r)
  EACH_INTEGER(BINARY, "div") EACH_INTEGER(BINARY, "rem")
  EACH_INTEGER(BINARY, "min") EACH_INTEGER(BINARY, "max")
  BINARY("min.relu.s32", r) BINARY("max.relu.s16x2", r) BINARY("min.u16x2", r)
  EACH_INTEGER(TERNARY, "sad")
  UNARY("abs.s32", r) UNARY("abs.s64", l) UNARY("neg.s16", s) UNARY("neg.s64", l)
  EACH_WORD(BINARY, "and") EACH_WORD(BINARY, "or") EACH_WORD(BINARY, "xor")
  EACH_WORD(UNARY, "not") EACH_WORD(UNARY, "cnot") EACH_WORD(UNARY, "brev")
  EACH_WORD(COUNT, "popc") EACH_WORD(COUNT, "clz")
  COUNT("bfind.u32", r) COUNT("bfind.s32", r) COUNT("bfind.s64", l)
  COUNT("bfind.shiftamt.u32", r) COUNT("bfind.shiftamt.s64", l)
  EACH_WORD(SHIFT, "shl") SHIFT("shl.b16", s) EACH_INTEGER(SHIFT, "shr")
  BINARY("shl.b32", r) BINARY("shr.s32", r)
  PTX3("shf.l.wrap.b32", r, r, r, n) PTX3("shf.l.clamp.b32", r, r, r, n)
  PTX3("shf.r.wrap.b32", r, r, r, n) PTX3("shf.r.clamp.b32", r, r, r, n)
  FIELD("bfe.u32", r) FIELD("bfe.s32", r) FIELD("bfe.u64", l) FIELD("bfe.s64", l)
  TERNARY("bfe.u32", r)
  ASM("bfi.b32", "bfi.b32 %0, %1, %2, %3, %4;", r, IN(r, 0), IN(r, 2), IN(n, 0), IN(n, 1))
  ASM("bfi.b64", "bfi.b64 %0, %1, %2, %3, %4;", l, IN(l, 0), IN(l, 2), IN(n, 0), IN(n, 1))
  SHIFT("szext.clamp.s32", r) SHIFT("szext.wrap.s32", r) SHIFT("szext.clamp.u32", r)
  BINARY("bmsk.clamp.b32", n) BINARY("bmsk.wrap.b32", n)
  TERNARY("prmt.b32", r) TERNARY("prmt.b32.f4e", r) TERNARY("prmt.b32.b4e", r)
  TERNARY("prmt.b32.rc8", r) TERNARY("prmt.b32.ecl", r) TERNARY("prmt.b32.ecr", r)
  TERNARY("prmt.b32.rc16", r)
  ASM("lop3", "lop3.b32 %0, %1, %2, %3, 0x1b;", r, IN(r, 0), IN(r, 1), IN(r, 2))
  EACH_INTEGER(COMPARE, "setp.lt") EACH_INTEGER(COMPARE, "setp.ge")
  COMPARE("setp.eq.b32", r) COMPARE("setp.ne.s32", r) COMPARE("setp.le.s32", r)
  COMPARE("setp.gt.u32", r) COMPARE("setp.lo.u32", r) COMPARE("setp.ls.u32", r)
  COMPARE("setp.hi.u64", l) COMPARE("setp.hs.u64", l)
  BINARY("set.lt.u32.s32", r) PTX2("set.gt.f32.u64", f, l, l) TERNARY("slct.u32.s32", r)
  VIDEO("vadd2") VIDEO("vadd4") VIDEO("vsub2") VIDEO("vsub4")
  VIDEO("vabsdiff2") VIDEO("vabsdiff4") VIDEO("vavrg2") VIDEO("vavrg4")
  VIDEO("vmin2") VIDEO("vmin4") VIDEO("vmax2") VIDEO("vmax4")
  TERNARY("vset2.s32.s32.lt", r) TERNARY("vset4.u32.u32.ge", r)
  TERNARY("vset4.s32.u32.ne.add", r)
  TERNARY("dp4a.s32.s32", r) TERNARY("dp4a.u32.s32", r) TERNARY("dp4a.u32.u32", r)
  TERNARY("dp2a.lo.s32.u32", r) TERNARY("dp2a.hi.u32.s32", r)
}

__device__ void syntax(const Operands &X, Recorder &Put) {
  ASM("carry", "{ .reg .b32 a<2>, b<2>; mov.b64 {a0, a1}, %1; mov.b64 {b0, b1}, %2;"
      "add.cc.u32 a0, a0, b0; addc.cc.u32 a1, a1, b1; addc.u32 b0, 0, 0;"
      "mov.b64 %0, {a1, b0}; }", l, IN(l, 0), IN(l, 1))
  ASM("borrow", "{ .reg .b32 t; sub.cc.u32 t, %1, %2; subc.cc.u32 t, %3, t;"
      "subc.u32 %0, t, 0; }", r, IN(r, 0), IN(r, 1), IN(r, 2))
  ASM("carrying product", "{ .reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3;"
      "madc.hi.u32 %0, %1, %2, t; }", r, IN(r, 0), IN(r, 1), IN(r, 2))
  ASM("guards", "{ .reg .pred p, q; .reg .s32 t; setp.lt.s32 p|q, %1, %2; // both\n"
      "mov.s32 t, -5; @p add.s32 t, t, %1; setp.eq.or.u32 p, %1, 7, !q;"
      "and.pred q, p, q; @!q /* or not */ xor.b32 t, t, 0x10U; mov.b32 %0, t; }",
      r, IN(r, 0), IN(r, 1))
  ASM("loop", "{ .reg .pred p; .reg .u32 i, t; mov.u32 i, %1; mov.u32 t, 1;\n"
      "AGAIN: setp.eq.u32 p, i, 0; @p bra DONE; mad.lo.u32 t, t, 3, i;"
      "sub.u32 i, i, 1; bra.uni AGAIN;\nDONE: mov.u32 %0, t; }", r, IN(n, 0))
  ASM("scopes", "{ .reg .b32 t; mov.b32 t, %1; { .reg .b32 t; mov.b32 t, 9; }"
      "add.s32 %0, t, %2; }", r, IN(r, 0), "n"(-3))
  ASM("halves", "{ .reg .b16 a, b; mov.b32 {a, b}, %1; mov.b32 %0, {b, a}; }", r, IN(r, 0))
  u32 Sum = X.r[0];
  asm("add.u32 %0, %0, %1;" : "+r"(Sum) : IN(r, 1));
  asm volatile("" : "+r"(Sum) : : "memory");
  Put("tied", Sum);
}

__device__ void intrinsics(const Operands &X, Recorder &Put) {
  u32 A = X.r[0], B = X.r[1], C = X.r[2], N = X.n[1];
  u64 L = X.l[0], M = X.l[1];
  EXPR(A << N) EXPR(A >> N) EXPR(int(A) >> N) EXPR(L << N) EXPR((long long)L >> N)
  EXPR(A << B) EXPR(A / B) EXPR(A % C) EXPR(int(A) / int(B)) EXPR(int(A) % int(C))
  EXPR(L / (M | 1)) EXPR(L % (M | 1)) EXPR((long long)L / (long long)(M | 1))
  EXPR(__popc(A)) EXPR(__popcll(L)) EXPR(__clz(A)) EXPR(__clzll(L))
  EXPR(__ffs(A)) EXPR(__ffsll(L)) EXPR(__brev(A)) EXPR(__brevll(L))
  EXPR(__byte_perm(A, B, C)) EXPR(__fns(A, N % 32, int(C % 9) - 4))
  EXPR(__mul24(A, B)) EXPR(__umul24(A, B)) EXPR(__mulhi(int(A), int(B)))
  EXPR(__umulhi(A, B)) EXPR(__mul64hi(L, M)) EXPR(__umul64hi(L, M))
  EXPR(__sad(A, B, C)) EXPR(__usad(A, B, C)) EXPR(__hadd(int(A), int(B)))
  EXPR(__rhadd(A, B)) EXPR(__uhadd(A, B)) EXPR(__urhadd(A, B))
  EXPR(__funnelshift_l(A, C, N)) EXPR(__funnelshift_lc(A, C, N))
  EXPR(__funnelshift_r(A, C, N)) EXPR(__funnelshift_rc(A, C, N))
  EXPR(abs(int(A))) EXPR(min(A, B)) EXPR(max(int(A), int(B))) EXPR(ullmin(L, M))
  EXPR(__dp4a(A, B, C)) EXPR(__dp2a_lo(int(A), int(B), int(C)))
  EXPR(__vabs2(A)) EXPR(__vabsss4(A)) EXPR(__vabsdiffs4(A, B)) EXPR(__vaddss2(A, B))
  EXPR(__vaddus4(A, B)) EXPR(__vavgs2(A, B)) EXPR(__vavgu4(A, B)) EXPR(__vhaddu4(A, B))
  EXPR(__vcmpeq4(A, B)) EXPR(__vcmpgts2(A, B)) EXPR(__vcmpleu4(A, B))
  EXPR(__vmaxs2(A, B)) EXPR(__vminu4(A, B)) EXPR(__vneg4(A)) EXPR(__vnegss2(A))
  EXPR(__vsads4(A, B)) EXPR(__vsadu2(A, B)) EXPR(__vsetgeu2(A, B)) EXPR(__vsubus4(A, B))
  EXPR(__nv_bswap32(A)) EXPR(__nv_bswap64(L))
  EXPR(__vimax3_s32(A, B, C)) EXPR(__viaddmin_s16x2_relu(A, B, C))
}
// clang-format on

__device__ void exercise(const Operands &X, Recorder &Put) {
  instructions(X, Put);
  syntax(X, Put);
  intrinsics(X, Put);
}

// REQUIRES: cuda-13
