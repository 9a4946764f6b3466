// The DPX intrinsics, which fuse the steps of dynamic programming.

//@ max_s32
__host__ __device__ inline int max_s32(int a, int b) { return a > b ? a : b; }

//@ __vibmax_s32
__host__ __device__ inline int vibmax_s32(int a, int b, bool *first) {
  *first = a >= b;
  return max_s32(a, b);
}

//@ __vimax3_s32
__host__ __device__ inline int vimax3_s32(int a, int b, int c) { return max_s32(max_s32(a, b), c); }

//@ __vimax3_s32_relu
__host__ __device__ inline int vimax3_s32_relu(int a, int b, int c) {
  return max_s32(vimax3_s32(a, b, c), 0);
}

//@ __viaddmax_s32
__host__ __device__ inline int viaddmax_s32(int a, int b, int c) {
  return max_s32(unsigned(a) + b, c);
}

//@ __viaddmax_s32_relu
__host__ __device__ inline int viaddmax_s32_relu(int a, int b, int c) {
  return max_s32(viaddmax_s32(a, b, c), 0);
}

//@ __vimax_s32_relu
__host__ __device__ inline int vimax_s32_relu(int a, int b) { return max_s32(max_s32(a, b), 0); }

//@ max_u32
__host__ __device__ inline unsigned max_u32(unsigned a, unsigned b) { return a > b ? a : b; }

//@ __vibmax_u32
__host__ __device__ inline unsigned vibmax_u32(unsigned a, unsigned b, bool *first) {
  *first = a >= b;
  return max_u32(a, b);
}

//@ __vimax3_u32
__host__ __device__ inline unsigned vimax3_u32(unsigned a, unsigned b, unsigned c) {
  return max_u32(max_u32(a, b), c);
}

//@ __viaddmax_u32
__host__ __device__ inline unsigned viaddmax_u32(unsigned a, unsigned b, unsigned c) {
  return max_u32(a + b, c);
}

//@ max_s16x2
__host__ __device__ inline unsigned max_s16x2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return x > y ? x : y; });
}

//@ __vibmax_s16x2
__host__ __device__ inline unsigned vibmax_s16x2(unsigned a, unsigned b, bool *high, bool *low) {
  *high = int16_t(a >> 16) >= int16_t(b >> 16);
  *low = int16_t(a) >= int16_t(b);
  return max_s16x2(a, b);
}

//@ __vimax3_s16x2
__host__ __device__ inline unsigned vimax3_s16x2(unsigned a, unsigned b, unsigned c) {
  return max_s16x2(max_s16x2(a, b), c);
}

//@ __vimax3_s16x2_relu
__host__ __device__ inline unsigned vimax3_s16x2_relu(unsigned a, unsigned b, unsigned c) {
  return max_s16x2(vimax3_s16x2(a, b, c), 0);
}

//@ __viaddmax_s16x2
__host__ __device__ inline unsigned viaddmax_s16x2(unsigned a, unsigned b, unsigned c) {
  return max_s16x2(each_lane<int16_t>(a, b, [](int x, int y) { return x + y; }), c);
}

//@ __viaddmax_s16x2_relu
__host__ __device__ inline unsigned viaddmax_s16x2_relu(unsigned a, unsigned b, unsigned c) {
  return max_s16x2(viaddmax_s16x2(a, b, c), 0);
}

//@ __vimax_s16x2_relu
__host__ __device__ inline unsigned vimax_s16x2_relu(unsigned a, unsigned b) {
  return max_s16x2(max_s16x2(a, b), 0);
}

//@ max_u16x2
__host__ __device__ inline unsigned max_u16x2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x > y ? x : y; });
}

//@ __vibmax_u16x2
__host__ __device__ inline unsigned vibmax_u16x2(unsigned a, unsigned b, bool *high, bool *low) {
  *high = uint16_t(a >> 16) >= uint16_t(b >> 16);
  *low = uint16_t(a) >= uint16_t(b);
  return max_u16x2(a, b);
}

//@ __vimax3_u16x2
__host__ __device__ inline unsigned vimax3_u16x2(unsigned a, unsigned b, unsigned c) {
  return max_u16x2(max_u16x2(a, b), c);
}

//@ __viaddmax_u16x2
__host__ __device__ inline unsigned viaddmax_u16x2(unsigned a, unsigned b, unsigned c) {
  return max_u16x2(each_lane<uint16_t>(a, b, [](int x, int y) { return x + y; }), c);
}

//@ min_s32
__host__ __device__ inline int min_s32(int a, int b) { return a < b ? a : b; }

//@ __vibmin_s32
__host__ __device__ inline int vibmin_s32(int a, int b, bool *first) {
  *first = a <= b;
  return min_s32(a, b);
}

//@ __vimin3_s32
__host__ __device__ inline int vimin3_s32(int a, int b, int c) { return min_s32(min_s32(a, b), c); }

//@ __vimin3_s32_relu
__host__ __device__ inline int vimin3_s32_relu(int a, int b, int c) {
  return max_s32(vimin3_s32(a, b, c), 0);
}

//@ __viaddmin_s32
__host__ __device__ inline int viaddmin_s32(int a, int b, int c) {
  return min_s32(unsigned(a) + b, c);
}

//@ __viaddmin_s32_relu
__host__ __device__ inline int viaddmin_s32_relu(int a, int b, int c) {
  return max_s32(viaddmin_s32(a, b, c), 0);
}

//@ __vimin_s32_relu
__host__ __device__ inline int vimin_s32_relu(int a, int b) { return max_s32(min_s32(a, b), 0); }

//@ min_u32
__host__ __device__ inline unsigned min_u32(unsigned a, unsigned b) { return a < b ? a : b; }

//@ __vibmin_u32
__host__ __device__ inline unsigned vibmin_u32(unsigned a, unsigned b, bool *first) {
  *first = a <= b;
  return min_u32(a, b);
}

//@ __vimin3_u32
__host__ __device__ inline unsigned vimin3_u32(unsigned a, unsigned b, unsigned c) {
  return min_u32(min_u32(a, b), c);
}

//@ __viaddmin_u32
__host__ __device__ inline unsigned viaddmin_u32(unsigned a, unsigned b, unsigned c) {
  return min_u32(a + b, c);
}

//@ min_s16x2
__host__ __device__ inline unsigned min_s16x2(unsigned a, unsigned b) {
  return each_lane<int16_t>(a, b, [](int x, int y) { return x < y ? x : y; });
}

//@ __vibmin_s16x2
__host__ __device__ inline unsigned vibmin_s16x2(unsigned a, unsigned b, bool *high, bool *low) {
  *high = int16_t(a >> 16) <= int16_t(b >> 16);
  *low = int16_t(a) <= int16_t(b);
  return min_s16x2(a, b);
}

//@ __vimin3_s16x2
__host__ __device__ inline unsigned vimin3_s16x2(unsigned a, unsigned b, unsigned c) {
  return min_s16x2(min_s16x2(a, b), c);
}

//@ __vimin3_s16x2_relu
__host__ __device__ inline unsigned vimin3_s16x2_relu(unsigned a, unsigned b, unsigned c) {
  return max_s16x2(vimin3_s16x2(a, b, c), 0);
}

//@ __viaddmin_s16x2
__host__ __device__ inline unsigned viaddmin_s16x2(unsigned a, unsigned b, unsigned c) {
  return min_s16x2(each_lane<int16_t>(a, b, [](int x, int y) { return x + y; }), c);
}

//@ __viaddmin_s16x2_relu
__host__ __device__ inline unsigned viaddmin_s16x2_relu(unsigned a, unsigned b, unsigned c) {
  return max_s16x2(viaddmin_s16x2(a, b, c), 0);
}

//@ __vimin_s16x2_relu
__host__ __device__ inline unsigned vimin_s16x2_relu(unsigned a, unsigned b) {
  return max_s16x2(min_s16x2(a, b), 0);
}

//@ min_u16x2
__host__ __device__ inline unsigned min_u16x2(unsigned a, unsigned b) {
  return each_lane<uint16_t>(a, b, [](int x, int y) { return x < y ? x : y; });
}

//@ __vibmin_u16x2
__host__ __device__ inline unsigned vibmin_u16x2(unsigned a, unsigned b, bool *high, bool *low) {
  *high = uint16_t(a >> 16) <= uint16_t(b >> 16);
  *low = uint16_t(a) <= uint16_t(b);
  return min_u16x2(a, b);
}

//@ __vimin3_u16x2
__host__ __device__ inline unsigned vimin3_u16x2(unsigned a, unsigned b, unsigned c) {
  return min_u16x2(min_u16x2(a, b), c);
}

//@ __viaddmin_u16x2
__host__ __device__ inline unsigned viaddmin_u16x2(unsigned a, unsigned b, unsigned c) {
  return min_u16x2(each_lane<uint16_t>(a, b, [](int x, int y) { return x + y; }), c);
}
