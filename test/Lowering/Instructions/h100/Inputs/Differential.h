// Runs a program's exercise() on 2048 sets of operands, and prints a hash of
// the results of each operation in it. The first 1024 sets pair each of 32 edge
// values with each other; the rest are pseudo-random. Given a file's name, it
// also writes every result there, to find the one that differs.

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <vector>

using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;

/// Three of each kind. The names are those of PTX's constraints, with n for
/// small amounts, h and b for half and bfloat, and hh and bb for their pairs.
struct Operands {
  u64 l[3];
  double d[3];
  float f[3];
  u32 r[3], n[3], hh[3], bb[3];
  u16 s[3], h[3], b[3];
};

constexpr int Edges = 32, Sets = 2 * Edges * Edges, MaxOperations = 512;

__device__ u64 Results[MaxOperations][Sets];
__device__ char Names[MaxOperations][64];
__device__ int OperationCount;

struct Recorder {
  int Set, Count = 0;

  __device__ __noinline__ void record(const char *Name, u64 Bits) {
    Results[Count][Set] = Bits;
    for (int I = 0; Set == 0 && Name[I] && I < 63; ++I)
      Names[Count][I] = Name[I];
    ++Count;
  }
  template <typename T> __device__ void operator()(const char *Name, T Value) {
    u64 Bits = 0;
    memcpy(&Bits, &Value, sizeof Value);
    record(Name, Bits);
  }
  /// Which NaN a double's arithmetic gives is not modelled.
  __device__ void operator()(const char *Name, double Value) {
    record(Name, Value != Value ? ~0ull : __double_as_longlong(Value));
  }
};

#define CONSTRAINT_l "l"
#define CONSTRAINT_d "d"
#define CONSTRAINT_f "f"
#define CONSTRAINT_r "r"
#define CONSTRAINT_n "r"
#define CONSTRAINT_hh "r"
#define CONSTRAINT_bb "r"
#define CONSTRAINT_s "h"
#define CONSTRAINT_h "h"
#define CONSTRAINT_b "h"
#define IN(Kind, N) CONSTRAINT_##Kind(X.Kind[N])

/// Records what \p Text leaves in %0, which is of kind \p D.
#define ASM(Name, Text, D, ...)                                                \
  {                                                                            \
    auto Result = X.D[0];                                                      \
    asm volatile(Text : "=" CONSTRAINT_##D(Result) : __VA_ARGS__);             \
    Put(Name, Result);                                                         \
  }
#define PTX1(Op, D, A) ASM(Op, Op " %0, %1;", D, IN(A, 0))
#define PTX2(Op, D, A, B) ASM(Op, Op " %0, %1, %2;", D, IN(A, 0), IN(B, 1))
#define PTX3(Op, D, A, B, C)                                                   \
  ASM(Op, Op " %0, %1, %2, %3;", D, IN(A, 0), IN(B, 1), IN(C, 2))
#define UNARY(Op, Kind) PTX1(Op, Kind, Kind)
#define BINARY(Op, Kind) PTX2(Op, Kind, Kind, Kind)
#define TERNARY(Op, Kind) PTX3(Op, Kind, Kind, Kind, Kind)
#define EXPR(...) Put(#__VA_ARGS__, __VA_ARGS__);

__device__ void exercise(const Operands &X, Recorder &Put);

__global__ void exerciseAll(const Operands *All) {
  Recorder Put{int(blockIdx.x * blockDim.x + threadIdx.x)};
  const Operands X = All[Put.Set];
  exercise(X, Put);
  if (Put.Set == 0)
    OperationCount = Put.Count;
}

static u64 mix(u64 X) {
  X = (X ^ X >> 30) * 0xbf58476d1ce4e5b9;
  X = (X ^ X >> 27) * 0x94d049bb133111eb;
  return X ^ X >> 31;
}

static u64 nextRandom() {
  static u64 State = 0;
  return mix(State += 0x9e3779b97f4a7c15);
}

/// The bits of a float of any format: an edge value, or for -1 a random one.
static u64 floatBits(int Edge, int Exponent, int Fraction) {
  u64 Unit = 1ull << Fraction, Sign = Unit << Exponent, Infinity = Sign - Unit;
  u64 One = Infinity / Unit / 2 * Unit, Half = Unit / 2;
  if (Edge < 0) {
    u64 Bits = nextRandom() & (2 * Sign - 1), Choice = nextRandom();
    u64 Moderate = One + (Choice / 4 % 16) * Unit - 8 * Unit;
    return Choice % 4 ? (Bits & ~Infinity) | Moderate : Bits;
  }
  auto Power = [&](int N) {
    return One + N * Unit < Infinity ? One + N * Unit : One + 11 * Unit;
  };
  const u64 Sizes[Edges / 2] = {0,
                                1,
                                Unit - 1,
                                Unit,
                                One - Unit,
                                One - 1,
                                One,
                                One + 1,
                                One + Half,
                                One + Unit + Half / 2,
                                Power(15) + Unit - 1,
                                Power(31),
                                Power(63),
                                Infinity - 1,
                                Infinity,
                                Infinity + Half};
  return Sizes[Edge / 2] | Edge % 2 * Sign;
}

static u64 integerBits(int Edge, int Width) {
  if (Edge < 0)
    return nextRandom() >> (64 - Width) >>
           (nextRandom() % 4 ? 0 : nextRandom() % Width);
  u64 Top = 1ull << (Width - 1);
  const u64 Values[Edges / 2] = {0,           1,
                                 2,           7,
                                 31,          32,
                                 0x7f,        0x80,
                                 0xff,        0x7fff,
                                 0x8000,      0x800000,
                                 0x1000001,   0x7f80ff017f80ff01,
                                 Top / 2 + 1, Top};
  return Edge % 2 ? ~Values[Edge / 2] : Values[Edge / 2];
}

static Operands operandsOf(int Set) {
  Operands X = {};
  for (int N = 0; N < 3; ++N) {
    const int Choices[] = {Set % Edges, Set / Edges, int(nextRandom() % Edges)};
    int Edge = Set < Edges * Edges ? Choices[N] : -1;
    u64 Double = floatBits(Edge, 11, 52);
    u32 Float = floatBits(Edge, 8, 23);
    memcpy(&X.d[N], &Double, sizeof Double);
    memcpy(&X.f[N], &Float, sizeof Float);
    X.h[N] = floatBits(Edge, 5, 10);
    X.b[N] = floatBits(Edge, 8, 7);
    X.hh[N] = X.h[N] | floatBits(-1, 5, 10) << 16;
    X.bb[N] = X.b[N] << 16 | floatBits(-1, 8, 7);
    X.l[N] = integerBits(Edge, 64);
    X.r[N] = integerBits(Edge, 32);
    X.s[N] = integerBits(Edge, 16);
    X.n[N] = Edge < 0    ? nextRandom() % 70
             : Edge < 28 ? Edge + Edge / 3
                         : 35 + Edge;
  }
  return X;
}

static void printResults(const char *Name, const u64 *Values);

int main(int ArgumentCount, char **Arguments) {
  std::vector<Operands> Host;
  for (int Set = 0; Set < Sets; ++Set)
    Host.push_back(operandsOf(Set));
  Operands *All;
  cudaMalloc(&All, Sets * sizeof *All);
  cudaMemcpy(All, Host.data(), Sets * sizeof *All, cudaMemcpyHostToDevice);
  exerciseAll<<<Sets / 128, 128>>>(All);

  int Count = 0;
  static char Name[MaxOperations][64];
  cudaMemcpyFromSymbol(&Count, OperationCount, sizeof Count);
  cudaMemcpyFromSymbol(Name, Names, sizeof Name);
  std::vector<u64> Values(Count * Sets);
  cudaMemcpyFromSymbol(Values.data(), Results, Values.size() * sizeof(u64));
  for (int N = 0; N < Count; ++N)
    printResults(Name[N], &Values[N * Sets]);
  if (FILE *Dump = ArgumentCount > 1 ? fopen(Arguments[1], "wb") : nullptr) {
    fwrite(Values.data(), sizeof(u64), Values.size(), Dump);
    fclose(Dump);
  }
  cudaFree(All);
  return cudaDeviceSynchronize() != cudaSuccess;
}

#ifndef PRINTS_OWN_RESULTS
static void printResults(const char *Name, const u64 *Values) {
  u64 Hash = 0;
  for (int Set = 0; Set < Sets; ++Set)
    Hash = mix(Hash + Set) ^ Values[Set];
  printf("%08x %s\n", u32(mix(Hash)), Name);
}
#endif
