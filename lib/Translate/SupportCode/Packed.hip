// The intrinsics that treat a 32-bit word as several narrow integers.

//@ each_lane
// Applies `op` to each narrow integer of a word, and packs the results.
template <typename Lane, typename Op>
__host__ __device__ unsigned each_lane(unsigned a, unsigned b, Op op) {
  unsigned word = 0, bits = 8 * sizeof(Lane);
  for (unsigned at = 0; at < 32; at += bits)
    word |= (unsigned(op(int(Lane(a >> at)), int(Lane(b >> at)))) & ((1u << bits) - 1)) << at;
  return word;
}

//@ sum_lanes
// Applies `op` to each narrow integer of a word, and adds up the results.
template <typename Lane, typename Op>
__host__ __device__ unsigned sum_lanes(unsigned a, unsigned b, Op op) {
  unsigned sum = 0;
  for (unsigned at = 0; at < 32; at += 8 * sizeof(Lane))
    sum += op(int(Lane(a >> at)), int(Lane(b >> at)));
  return sum;
}

//@ saturated
template <typename Lane> __host__ __device__ int saturated(int value) {
  int count = 1 << 8 * sizeof(Lane), low = Lane(-1) < 0 ? -count / 2 : 0;
  return value < low ? low : value < low + count ? value : low + count - 1;
}

//@ __vabs2
__device__ inline unsigned vabs2(unsigned a) {
  return each_lane<int16_t>(a, 0, [](int x, int) { return x < 0 ? -x : x; });
}

//@ __vabs4
__device__ inline unsigned vabs4(unsigned a) {
  return each_lane<int8_t>(a, 0, [](int x, int) { return x < 0 ? -x : x; });
}

//@ __vabsdiffs2
__device__ inline unsigned vabsdiffs2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return x < y ? y - x : x - y; });
}

//@ __vabsdiffs4
__device__ inline unsigned vabsdiffs4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return x < y ? y - x : x - y; });
}

//@ __vabsdiffu2
__device__ inline unsigned vabsdiffu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x < y ? y - x : x - y; });
}

//@ __vabsdiffu4
__device__ inline unsigned vabsdiffu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x < y ? y - x : x - y; });
}

//@ __vabsss2
__device__ inline unsigned vabsss2(unsigned a) {
  return each_lane<int16_t>(a, 0, [](int x, int) { return saturated<int16_t>(x < 0 ? -x : x); });
}

//@ __vabsss4
__device__ inline unsigned vabsss4(unsigned a) {
  return each_lane<int8_t>(a, 0, [](int x, int) { return saturated<int8_t>(x < 0 ? -x : x); });
}

//@ __vadd2
__device__ inline unsigned vadd2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x + y; });
}

//@ __vadd4
__device__ inline unsigned vadd4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x + y; });
}

//@ __vaddss2
__device__ inline unsigned vaddss2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return saturated<int16_t>(x + y); });
}

//@ __vaddss4
__device__ inline unsigned vaddss4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return saturated<int8_t>(x + y); });
}

//@ __vaddus2
__device__ inline unsigned vaddus2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return saturated<uint16_t>(x + y); });
}

//@ __vaddus4
__device__ inline unsigned vaddus4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return saturated<uint8_t>(x + y); });
}

//@ __vavgs2
__device__ inline unsigned vavgs2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return (x + y + (x + y >= 0)) >> 1; });
}

//@ __vavgs4
__device__ inline unsigned vavgs4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return (x + y + (x + y >= 0)) >> 1; });
}

//@ __vavgu2
__device__ inline unsigned vavgu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return (x + y + 1) / 2; });
}

//@ __vavgu4
__device__ inline unsigned vavgu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return (x + y + 1) / 2; });
}

//@ __vcmpeq2
__device__ inline unsigned vcmpeq2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return -(x == y); });
}

//@ __vcmpeq4
__device__ inline unsigned vcmpeq4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return -(x == y); });
}

//@ __vcmpges2
__device__ inline unsigned vcmpges2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return -(x >= y); });
}

//@ __vcmpges4
__device__ inline unsigned vcmpges4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return -(x >= y); });
}

//@ __vcmpgeu2
__device__ inline unsigned vcmpgeu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return -(x >= y); });
}

//@ __vcmpgeu4
__device__ inline unsigned vcmpgeu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return -(x >= y); });
}

//@ __vcmpgts2
__device__ inline unsigned vcmpgts2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return -(x > y); });
}

//@ __vcmpgts4
__device__ inline unsigned vcmpgts4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return -(x > y); });
}

//@ __vcmpgtu2
__device__ inline unsigned vcmpgtu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return -(x > y); });
}

//@ __vcmpgtu4
__device__ inline unsigned vcmpgtu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return -(x > y); });
}

//@ __vcmples2
__device__ inline unsigned vcmples2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return -(x <= y); });
}

//@ __vcmples4
__device__ inline unsigned vcmples4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return -(x <= y); });
}

//@ __vcmpleu2
__device__ inline unsigned vcmpleu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return -(x <= y); });
}

//@ __vcmpleu4
__device__ inline unsigned vcmpleu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return -(x <= y); });
}

//@ __vcmplts2
__device__ inline unsigned vcmplts2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return -(x < y); });
}

//@ __vcmplts4
__device__ inline unsigned vcmplts4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return -(x < y); });
}

//@ __vcmpltu2
__device__ inline unsigned vcmpltu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return -(x < y); });
}

//@ __vcmpltu4
__device__ inline unsigned vcmpltu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return -(x < y); });
}

//@ __vcmpne2
__device__ inline unsigned vcmpne2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return -(x != y); });
}

//@ __vcmpne4
__device__ inline unsigned vcmpne4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return -(x != y); });
}

//@ __vhaddu2
__device__ inline unsigned vhaddu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return (x + y) / 2; });
}

//@ __vhaddu4
__device__ inline unsigned vhaddu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return (x + y) / 2; });
}

//@ __vmaxs2
__device__ inline unsigned vmaxs2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return x > y ? x : y; });
}

//@ __vmaxs4
__device__ inline unsigned vmaxs4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return x > y ? x : y; });
}

//@ __vmaxu2
__device__ inline unsigned vmaxu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x > y ? x : y; });
}

//@ __vmaxu4
__device__ inline unsigned vmaxu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x > y ? x : y; });
}

//@ __vmins2
__device__ inline unsigned vmins2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return x < y ? x : y; });
}

//@ __vmins4
__device__ inline unsigned vmins4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return x < y ? x : y; });
}

//@ __vminu2
__device__ inline unsigned vminu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x < y ? x : y; });
}

//@ __vminu4
__device__ inline unsigned vminu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x < y ? x : y; });
}

//@ __vneg2
__device__ inline unsigned vneg2(unsigned a) {
  return each_lane<int16_t>(a, 0, [](int x, int) { return -x; });
}

//@ __vneg4
__device__ inline unsigned vneg4(unsigned a) {
  return each_lane<int8_t>(a, 0, [](int x, int) { return -x; });
}

//@ __vnegss2
__device__ inline unsigned vnegss2(unsigned a) {
  return each_lane<int16_t>(a, 0, [](int x, int) { return saturated<int16_t>(-x); });
}

//@ __vnegss4
__device__ inline unsigned vnegss4(unsigned a) {
  return each_lane<int8_t>(a, 0, [](int x, int) { return saturated<int8_t>(-x); });
}

//@ __vsads2
__device__ inline unsigned vsads2(unsigned a, unsigned b) {
  return sum_lanes<int16_t>(a, b, [](int x, int y) { return x < y ? y - x : x - y; });
}

//@ __vsads4
__device__ inline unsigned vsads4(unsigned a, unsigned b) {
  return sum_lanes<int8_t>(a, b, [](int x, int y) { return x < y ? y - x : x - y; });
}

//@ __vsadu2
__device__ inline unsigned vsadu2(unsigned a, unsigned b) {
  return sum_lanes<uint16_t>(a, b, [](int x, int y) { return x < y ? y - x : x - y; });
}

//@ __vsadu4
__device__ inline unsigned vsadu4(unsigned a, unsigned b) {
  return sum_lanes<uint8_t>(a, b, [](int x, int y) { return x < y ? y - x : x - y; });
}

//@ __vseteq2
__device__ inline unsigned vseteq2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x == y; });
}

//@ __vseteq4
__device__ inline unsigned vseteq4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x == y; });
}

//@ __vsetges2
__device__ inline unsigned vsetges2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return x >= y; });
}

//@ __vsetges4
__device__ inline unsigned vsetges4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return x >= y; });
}

//@ __vsetgeu2
__device__ inline unsigned vsetgeu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x >= y; });
}

//@ __vsetgeu4
__device__ inline unsigned vsetgeu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x >= y; });
}

//@ __vsetgts2
__device__ inline unsigned vsetgts2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return x > y; });
}

//@ __vsetgts4
__device__ inline unsigned vsetgts4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return x > y; });
}

//@ __vsetgtu2
__device__ inline unsigned vsetgtu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x > y; });
}

//@ __vsetgtu4
__device__ inline unsigned vsetgtu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x > y; });
}

//@ __vsetles2
__device__ inline unsigned vsetles2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return x <= y; });
}

//@ __vsetles4
__device__ inline unsigned vsetles4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return x <= y; });
}

//@ __vsetleu2
__device__ inline unsigned vsetleu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x <= y; });
}

//@ __vsetleu4
__device__ inline unsigned vsetleu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x <= y; });
}

//@ __vsetlts2
__device__ inline unsigned vsetlts2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return x < y; });
}

//@ __vsetlts4
__device__ inline unsigned vsetlts4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return x < y; });
}

//@ __vsetltu2
__device__ inline unsigned vsetltu2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x < y; });
}

//@ __vsetltu4
__device__ inline unsigned vsetltu4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x < y; });
}

//@ __vsetne2
__device__ inline unsigned vsetne2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x != y; });
}

//@ __vsetne4
__device__ inline unsigned vsetne4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x != y; });
}

//@ __vsub2
__device__ inline unsigned vsub2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x - y; });
}

//@ __vsub4
__device__ inline unsigned vsub4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return x - y; });
}

//@ __vsubss2
__device__ inline unsigned vsubss2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return saturated<int16_t>(x - y); });
}

//@ __vsubss4
__device__ inline unsigned vsubss4(unsigned a, unsigned b) {
  return each_lane<int8_t>(a, b, [](int x, int y) { return saturated<int8_t>(x - y); });
}

//@ __vsubus2
__device__ inline unsigned vsubus2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return saturated<uint16_t>(x - y); });
}

//@ __vsubus4
__device__ inline unsigned vsubus4(unsigned a, unsigned b) {
  return each_lane<uint8_t>(a, b, [](int x, int y) { return saturated<uint8_t>(x - y); });
}

//@ __dp4a
__device__ inline int dp4a(int a, int b, int c) {
  return c + sum_lanes<int8_t>(a, b, [](int x, int y) { return x * y; });
}
__device__ inline unsigned dp4a(unsigned a, unsigned b, unsigned c) {
  return c + sum_lanes<uint8_t>(a, b, [](int x, int y) { return x * y; });
}
__device__ inline int dp4a(char4 a, char4 b, int c) {
  return c + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
__device__ inline unsigned dp4a(uchar4 a, uchar4 b, unsigned c) {
  return c + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

//@ __dp2a_lo
__device__ inline int dp2a_lo(int a, int b, int c) {
  return c + int16_t(a) * int8_t(b) + int16_t(a >> 16) * int8_t(b >> 8);
}
__device__ inline unsigned dp2a_lo(unsigned a, unsigned b, unsigned c) {
  return c + uint16_t(a) * uint8_t(b) + uint16_t(a >> 16) * uint8_t(b >> 8);
}
__device__ inline int dp2a_lo(short2 a, char4 b, int c) { return c + a.x * b.x + a.y * b.y; }
__device__ inline unsigned dp2a_lo(ushort2 a, uchar4 b, unsigned c) {
  return c + a.x * b.x + a.y * b.y;
}

//@ __dp2a_hi
__device__ inline int dp2a_hi(int a, int b, int c) {
  return c + int16_t(a) * int8_t(b >> 16) + int16_t(a >> 16) * int8_t(b >> 24);
}
__device__ inline unsigned dp2a_hi(unsigned a, unsigned b, unsigned c) {
  return c + uint16_t(a) * uint8_t(b >> 16) + uint16_t(a >> 16) * uint8_t(b >> 24);
}
__device__ inline int dp2a_hi(short2 a, char4 b, int c) { return c + a.x * b.z + a.y * b.w; }
__device__ inline unsigned dp2a_hi(ushort2 a, uchar4 b, unsigned c) {
  return c + a.x * b.z + a.y * b.w;
}
