// The latency and the throughput of each kind of instruction.

#include "measure.h"

#include <cuda_fp16.h>
#include <mma.h>

constexpr int Steps = 512, Unrolled = 16;

/// Applies Op to \p Chains values that do not depend on each other.
template <class Op, int Chains>
__global__ void repeat(typename Op::Type *Data, int Count) {
  typename Op::Type Values[Chains], A = Data[1], B = Data[2];
  for (int C = 0; C < Chains; ++C)
    Values[C] = Data[threadIdx.x + C];
#pragma unroll 1
  for (int I = 0; I < Count; ++I)
#pragma unroll
    for (int J = 0; J < Unrolled; ++J)
#pragma unroll
      for (int C = 0; C < Chains; ++C)
        Values[C] = Op::apply(Values[C], A, B);
  for (int C = 0; C < Chains; ++C)
    Data[4096 + threadIdx.x + C * 1024] = Values[C];
}

#define OPERATION(Name, T, Result)                                             \
  struct Name {                                                                \
    using Type = T;                                                            \
    __device__ static T apply(T X, T A, T B) { return Result; }                \
  }

OPERATION(FloatFma, float, X *A + B);
OPERATION(DoubleFma, double, X *A + B);
OPERATION(HalfFma, __half2, __hfma2(X, A, B));
OPERATION(FloatMinimum, float, fminf(X, A) + B);
OPERATION(IntMultiplyAdd, unsigned, X *X + B);
OPERATION(IntShiftXor, unsigned, (X >> 3) ^ X ^ A);
OPERATION(LongMultiplyAdd, size_t, X *X + B);
OPERATION(IntDivide, unsigned, B / X + A);
OPERATION(IntRemainder, int, X % A + B);
OPERATION(LongRemainder, size_t, X % A + B);
OPERATION(FloatDivide, float, A / X + B);
OPERATION(DoubleDivide, double, A / X + B);
OPERATION(FloatRoot, float, sqrtf(X) + B);
OPERATION(DoubleRoot, double, sqrt(X) + B);
OPERATION(FastSine, float, __sinf(X));
OPERATION(FastExponential, float, __expf(-X));
OPERATION(Sine, float, sinf(X) + B);
OPERATION(Exponential, float, expf(-X));
OPERATION(Logarithm, float, logf(X) + B);
OPERATION(Power, float, powf(X, 0.3f) + B);
OPERATION(DoubleSine, double, sin(X) + B);
OPERATION(DoubleExponential, double, exp(-X));
OPERATION(ToIntAndBack, float, float(int(X) + 1));
OPERATION(ToDoubleAndBack, float, float(X * 0.999 + 0.1));
OPERATION(PopulationCount, unsigned, __popc(X) + A);
OPERATION(Shuffle, unsigned, __shfl_xor_sync(~0u, X, 1) + A);
OPERATION(Ballot, unsigned, __ballot_sync(~0u, X > A) + X);
OPERATION(Barrier, unsigned, (__syncthreads(), X *X + B));

template <class T> __global__ void fill(T *Data) { Data[globalIndex()] = T(3); }

template <> __global__ void fill(__half2 *Data) {
  Data[globalIndex()] = __float2half2_rn(0.5f);
}

template <class Op> void measure(const std::string &Name) {
  auto *Data = zeroed<typename Op::Type>(16384);
  fill<<<16, 256>>>(Data);
  double Alone = byEvents([&] { repeat<Op, 1><<<1, 32>>>(Data, 4 * Steps); });
  show(Name + "_latency", Alone, cycles(Alone) / (4 * Steps * Unrolled),
       "cycles");
  double Full = byEvents(
      [&] { repeat<Op, 4><<<4 * multiprocessors(), 256>>>(Data, Steps); });
  show(Name + "_throughput", Full, cycles(Full) / (32 * Steps * Unrolled * 4),
       "cycles a warp and SM");
  cudaFree(Data);
}

__global__ void rolled(float *Data, int Count) {
  float Value = Data[0];
#pragma unroll 1
  for (int I = 0; I < Count; ++I)
    Value = Value * 0.5f + 1;
  Data[threadIdx.x] = Value;
}

__global__ void unrolledByCompiler(float *Data, int Count) {
  float Value = Data[0];
  for (int I = 0; I < Count; ++I)
    Value = Value * 0.5f + 1;
  Data[threadIdx.x] = Value;
}

__global__ void matrixProducts(const __half *In, float *Out, int Count) {
  using namespace nvcuda::wmma;
  fragment<matrix_a, 16, 16, 16, __half, row_major> A;
  fragment<matrix_b, 16, 16, 16, __half, col_major> B;
  fragment<accumulator, 16, 16, 16, float> C;
  load_matrix_sync(A, In, 16);
  load_matrix_sync(B, In, 16);
  fill_fragment(C, 0);
  for (int I = 0; I < Count; ++I)
    mma_sync(C, A, B, C);
  store_matrix_sync(Out, C, 16, mem_row_major);
}

#define MEASURE(Op) measure<Op>(#Op)

int main() {
  MEASURE(FloatFma);
  MEASURE(DoubleFma);
  MEASURE(HalfFma);
  MEASURE(FloatMinimum);
  MEASURE(IntMultiplyAdd);
  MEASURE(IntShiftXor);
  MEASURE(LongMultiplyAdd);
  MEASURE(IntDivide);
  MEASURE(IntRemainder);
  MEASURE(LongRemainder);
  MEASURE(FloatDivide);
  MEASURE(DoubleDivide);
  MEASURE(FloatRoot);
  MEASURE(DoubleRoot);
  MEASURE(FastSine);
  MEASURE(FastExponential);
  MEASURE(Sine);
  MEASURE(Exponential);
  MEASURE(Logarithm);
  MEASURE(Power);
  MEASURE(DoubleSine);
  MEASURE(DoubleExponential);
  MEASURE(ToIntAndBack);
  MEASURE(ToDoubleAndBack);
  MEASURE(PopulationCount);
  MEASURE(Shuffle);
  MEASURE(Ballot);
  MEASURE(Barrier);

  auto *Words = zeroed<unsigned>(16384);
  for (int Threads : {128, 256, 1024}) {
    double Time =
        byEvents([&] { repeat<Barrier, 1><<<1, Threads>>>(Words, Steps); });
    show(with("barrier_of", Threads), Time, cycles(Time) / (Steps * Unrolled),
         "cycles");
  }

  auto *Floats = zeroed<float>(1024);
  auto *Halves = zeroed<__half>(256);
  constexpr int Turns = 16384;
  auto Loop = [&](const std::string &Name, auto Launch) {
    double Alone = byEvents([&] { Launch(1, 32); });
    show(Name + "_latency", Alone, cycles(Alone) / Turns, "cycles");
    double Full = byEvents([&] { Launch(4 * multiprocessors(), 256); });
    show(Name + "_throughput", Full, cycles(Full) / (32 * Turns),
         "cycles a warp and SM");
  };
  Loop("rolled_loop", [&](int G, int B) { rolled<<<G, B>>>(Floats, Turns); });
  Loop("plain_loop",
       [&](int G, int B) { unrolledByCompiler<<<G, B>>>(Floats, Turns); });
  Loop("matrix_16x16x16",
       [&](int G, int B) { matrixProducts<<<G, B>>>(Halves, Floats, Turns); });
}
