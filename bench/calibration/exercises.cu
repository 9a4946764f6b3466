// The variants that courses have students time. No constant comes from these:
// they show how the model does on whole kernels. Names that share the part
// before the colon are variants of one exercise. Arguments choose exercises.

#include "measure.h"

#include <cuda_fp16.h>

constexpr int Side = 2048, Count = Side * Side, Tile = 32;

struct Particle {
  float X, Y, Z, Vx, Vy, Vz, Mass, Charge;
};

__global__ void fillFloats(float *Data) {
  Data[globalIndex()] = (scramble(globalIndex()) & 1023) / 1024.0f;
}

__global__ void fillIndices(int *Data, unsigned Mask, unsigned Keep) {
  Data[globalIndex()] =
      (scramble(globalIndex()) & Mask) | (globalIndex() & Keep);
}

template <class T> __global__ void axpy(const T *X, T *Y, int N) {
  for (int I = globalIndex(); I < N; I += gridDim.x * blockDim.x)
    Y[I] = T(2) * X[I] + Y[I];
}

__global__ void axpyChunks(const float *X, float *Y, int Each) {
  for (int I = globalIndex() * Each, End = I + Each; I < End; ++I)
    Y[I] = 2 * X[I] + Y[I];
}

__global__ void axpyFours(const float4 *X, float4 *Y) {
  float4 A = X[globalIndex()], B = Y[globalIndex()];
  Y[globalIndex()] = {2 * A.x + B.x, 2 * A.y + B.y, 2 * A.z + B.z,
                      2 * A.w + B.w};
}

__global__ void moveStructs(Particle *All) {
  All[globalIndex()].X += All[globalIndex()].Vx;
}

__global__ void moveArrays(float *X, const float *Vx) {
  X[globalIndex()] += Vx[globalIndex()];
}

__global__ void lookUp(const float *In, const int *Index, float *Out) {
  Out[globalIndex()] = In[Index[globalIndex()]];
}

__global__ void sumLines(const float *In, float *Out, int Along, int Across) {
  float Sum = 0;
  for (int I = 0; I < Side; ++I)
    Sum += In[globalIndex() * Across + I * Along];
  Out[globalIndex()] = Sum;
}

__global__ void sumRowsByWarp(const float *In, float *Out) {
  int Row = globalIndex() / 32;
  float Sum = 0;
  for (int I = threadIdx.x % 32; I < Side; I += 32)
    Sum += In[Row * Side + I];
  for (int Step = 16; Step; Step /= 2)
    Sum += __shfl_down_sync(~0u, Sum, Step);
  if (threadIdx.x % 32 == 0)
    Out[Row] = Sum;
}

__global__ void stencil(const float *In, float *Out, bool Swaps) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  int At = Swaps ? X * Side + Y : Y * Side + X;
  if (X > 0 && Y > 0 && X < Side - 1 && Y < Side - 1)
    Out[At] = (In[At - 1] + In[At + 1] + In[At - Side] + In[At + Side]) / 4;
}

__global__ void productInMemory(const float *A, const float *B, float *C,
                                int N) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  C[Y * N + X] = 0;
  for (int K = 0; K < N; ++K)
    C[Y * N + X] += A[Y * N + K] * B[K * N + X];
}

template <class T>
__global__ void product(const T *A, const T *B, T *C, int N, bool Transposed) {
  int X = blockIdx.x * blockDim.x + threadIdx.x;
  int Y = blockIdx.y * blockDim.y + threadIdx.y;
  T Sum = 0;
  if (Transposed)
    for (int K = 0; K < N; ++K)
      Sum += A[Y * N + K] * B[X * N + K];
  else
    for (int K = 0; K < N; ++K)
      Sum += A[Y * N + K] * B[K * N + X];
  C[Y * N + X] = Sum;
}

/// Each thread computes Rows elements of a tile.
template <int Size, int Rows>
__global__ void productInTiles(const float *A, const float *B, float *C,
                               int N) {
  __shared__ float OfA[Size][Size], OfB[Size][Size];
  int X = threadIdx.x, Y = threadIdx.y * Rows;
  int Column = blockIdx.x * Size + X, Row = blockIdx.y * Size + Y;
  float Sums[Rows] = {};
  for (int Start = 0; Start < N; Start += Size) {
    for (int R = 0; R < Rows; ++R) {
      OfA[Y + R][X] = A[(Row + R) * N + Start + X];
      OfB[Y + R][X] = B[(Start + Y + R) * N + Column];
    }
    __syncthreads();
    for (int K = 0; K < Size; ++K)
      for (int R = 0; R < Rows; ++R)
        Sums[R] += OfA[Y + R][K] * OfB[K][X];
    __syncthreads();
  }
  for (int R = 0; R < Rows; ++R)
    C[(Row + R) * N + Column] = Sums[R];
}

__global__ void scanInSteps(const float *In, float *Out) {
  __shared__ float Sums[1024];
  Sums[threadIdx.x] = In[globalIndex()];
  for (unsigned Step = 1; Step < blockDim.x; Step *= 2) {
    __syncthreads();
    float Before = threadIdx.x >= Step ? Sums[threadIdx.x - Step] : 0;
    __syncthreads();
    Sums[threadIdx.x] += Before;
  }
  Out[globalIndex()] = Sums[threadIdx.x];
}

__global__ void scanByOneThread(const float *In, float *Out) {
  __shared__ float Sums[1024];
  Sums[threadIdx.x] = In[globalIndex()];
  __syncthreads();
  if (threadIdx.x == 0)
    for (unsigned I = 1; I < blockDim.x; ++I)
      Sums[I] += Sums[I - 1];
  __syncthreads();
  Out[globalIndex()] = Sums[threadIdx.x];
}

template <int Level> __global__ void dot(const float *X, float *Total, int N) {
  __shared__ float OfBlock;
  float Sum = 0;
  for (int I = globalIndex(); I < N; I += gridDim.x * blockDim.x)
    Sum += X[I] * X[I + N];
  if (Level == 1)
    for (int Step = 16; Step; Step /= 2)
      Sum += __shfl_down_sync(~0u, Sum, Step);
  if (Level == 2) {
    if (threadIdx.x == 0)
      OfBlock = 0;
    __syncthreads();
    atomicAdd(&OfBlock, Sum);
    __syncthreads();
    Sum = OfBlock;
  }
  if (threadIdx.x % (Level == 0 ? 1 : Level == 1 ? 32 : 1024) == 0)
    atomicAdd(Total, Sum);
}

__global__ void keepLarge(const float *In, float *Out, int *Kept, float Least) {
  if (In[globalIndex()] >= Least)
    Out[atomicAdd(Kept, 1) % Count] = In[globalIndex()];
}

template <bool IsFast>
__global__ void attract(const float4 *Bodies, float *Out, int N) {
  float4 Own = Bodies[globalIndex()];
  float Force = 0;
  for (int I = 0; I < N; ++I) {
    float4 Other = Bodies[I];
    float X = Other.x - Own.x, Y = Other.y - Own.y, Z = Other.z - Own.z;
    float Square = X * X + Y * Y + Z * Z + 0.01f;
    float Inverse = IsFast ? rsqrtf(Square) : 1 / sqrtf(Square);
    Force += X * Other.w * Inverse * Inverse * Inverse;
  }
  Out[globalIndex()] = Force;
}

template <class T> __global__ void escape(int *Out, int N) {
  int Column = blockIdx.x * blockDim.x + threadIdx.x;
  int Row = blockIdx.y * blockDim.y + threadIdx.y, Turns = 0;
  T Real = T(3) * Column / N - 2, Imaginary = T(2) * Row / N - 1, X = 0, Y = 0;
  for (; Turns < 256 && X * X + Y * Y < 4; ++Turns) {
    T Next = X * X - Y * Y + Real;
    Y = 2 * X * Y + Imaginary;
    X = Next;
  }
  Out[Row * N + Column] = Turns;
}

template <int Way> __global__ void iterate(float *Data, int Divisor) {
  float X = Data[globalIndex()];
  unsigned Seed = globalIndex();
  for (int I = 0; I < 64; ++I) {
    Seed = Seed * 1664525 + 1013904223;
    X = Way == 0   ? X * 0.5f + 0.25f
        : Way == 1 ? float(X * 0.3 + 0.1)
        : Way == 2 ? 1.5f / (X + 1)
        : Way == 3 ? expf(-X)
        : Way == 4 ? powf(X + 1, 0.7f)
        : Way == 5 ? tanhf(X) + cosf(X)
                   : X + Seed % Divisor;
  }
  Data[globalIndex()] = X;
}

__global__ void branch(float *Data, int Ways) {
  float X = Data[globalIndex()];
  for (int Way = 0; Way < Ways; ++Way)
    if (threadIdx.x % Ways == Way)
      for (int I = 0; I < 100 + Way; ++I)
        X = X * 0.5f + Way;
  Data[globalIndex()] = X;
}

__global__ void readBanks(float *Out, int Stride) {
  __shared__ float Words[2048];
  for (int I = threadIdx.x; I < 2048; I += blockDim.x)
    Words[I] = I;
  __syncthreads();
  float Sum = 0;
  for (int I = 0; I < 64; ++I)
    Sum += Words[(threadIdx.x * Stride + I) % 2048];
  Out[globalIndex()] = Sum;
}

__constant__ float Weights[256];

__global__ void weigh(float *Data, int Spread) {
  float X = Data[globalIndex()], Sum = 0;
  for (int I = 0; I < 32; ++I)
    Sum = Sum * X + Weights[I + threadIdx.x % Spread];
  Data[globalIndex()] = Sum;
}

__global__ void sortOwn(const float *In, float *Out, int N) {
  float Own[32];
  for (int I = 0; I < N; ++I) {
    float New = In[globalIndex() + I * gridDim.x * blockDim.x];
    int At = I;
    for (; At > 0 && Own[At - 1] > New; --At)
      Own[At] = Own[At - 1];
    Own[At] = New;
  }
  Out[globalIndex()] = Own[N / 2];
}

__global__ void brighten(unsigned char *Pixels, int Channels) {
  for (int C = 0; C < Channels; ++C)
    Pixels[globalIndex() * Channels + C] += 10;
}

std::vector<std::string> Chosen;

template <class Work> void timed(const std::string &Name, Work Run) {
  std::string Exercise = Name.substr(0, Name.find(':'));
  if (!Chosen.empty() && !std::count(Chosen.begin(), Chosen.end(), Exercise))
    return;
  double Time = byEvents(Run);
  show(Name, Time, Time, "us");
}

int main(int Given, char **Arguments) {
  Chosen.assign(Arguments + 1, Arguments + Given);
  float *A = zeroed<float>(8 * Count), *B = zeroed<float>(8 * Count),
        *C = zeroed<float>(Count);
  int *Indices = zeroed<int>(Count), *Kept = zeroed<int>(1);
  fillFloats<<<2 * Count / 256, 256>>>(A);
  constexpr int Blocks = Count / 256;

  for (int Grid : {8, 132, 1024, Blocks})
    timed(with("axpy:blocks", Grid), [&] { axpy<<<Grid, 256>>>(A, B, Count); });
  for (int Each : {4, 64})
    timed(with("axpy:chunks_of", Each),
          [&] { axpyChunks<<<Blocks / Each, 256>>>(A, B, Each); });
  timed("axpy:float4",
        [&] { axpyFours<<<Blocks / 4, 256>>>((float4 *)A, (float4 *)B); });
  timed("axpy:offset", [&] { axpy<<<Blocks, 256>>>(A + 1, B + 1, Count); });
  timed("axpy:double",
        [&] { axpy<<<Blocks, 256>>>((double *)A, (double *)B, Count); });
  timed("axpy:half",
        [&] { axpy<<<Blocks, 256>>>((__half *)A, (__half *)B, Count); });
  for (int Bytes : {40000, 16000})
    timed(with("axpy:shared_bytes", Bytes),
          [&] { axpy<<<Count / 128, 128, Bytes>>>(A, B, Count); });
  timed("layout:structs", [&] { moveStructs<<<Blocks, 256>>>((Particle *)B); });
  timed("layout:arrays", [&] { moveArrays<<<Blocks, 256>>>(B, A); });
  for (unsigned Reach : {1, 1024, Count}) {
    fillIndices<<<Blocks, 256>>>(Indices, Reach - 1, ~(Reach - 1));
    timed(with("look_up:within", Reach),
          [&] { lookUp<<<Blocks, 256>>>(A, Indices, C); });
  }
  timed("sums:rows", [&] { sumLines<<<Side / 128, 128>>>(A, C, 1, Side); });
  timed("sums:columns", [&] { sumLines<<<Side / 128, 128>>>(A, C, Side, 1); });
  timed("sums:rows_by_warp", [&] { sumRowsByWarp<<<Side / 8, 256>>>(A, C); });
  for (dim3 Block : {dim3(4, 4), dim3(8, 8), dim3(32, 8), dim3(1, 256)})
    timed(with("stencil:width", Block.x), [&] {
      stencil<<<dim3(Side / Block.x, Side / Block.y), Block>>>(A, C, false);
    });
  timed("stencil:swapped", [&] {
    stencil<<<dim3(Side / Tile, Side / Tile), dim3(Tile, Tile)>>>(A, C, true);
  });

  constexpr int N = 512;
  dim3 Small(16, 16), Many(N / 16, N / 16), Few(N / Tile, N / Tile);
  timed("product:in_memory",
        [&] { productInMemory<<<Many, Small>>>(A, A, C, N); });
  timed("product:plain", [&] { product<<<Many, Small>>>(A, A, C, N, false); });
  timed("product:transposed",
        [&] { product<<<Many, Small>>>(A, A, C, N, true); });
  timed("product:double", [&] {
    product<<<Many, Small>>>((double *)A, (double *)A, (double *)C, N, false);
  });
  timed("product:tiles_8", [&] {
    productInTiles<8, 1><<<dim3(N / 8, N / 8), dim3(8, 8)>>>(A, A, C, N);
  });
  timed("product:tiles_32", [&] {
    productInTiles<Tile, 1><<<Few, dim3(Tile, Tile)>>>(A, A, C, N);
  });
  timed("product:tiles_32_by_4",
        [&] { productInTiles<Tile, 4><<<Few, dim3(Tile, 8)>>>(A, A, C, N); });

  for (int Threads : {256, 1024})
    timed(with("scan:in_steps", Threads),
          [&] { scanInSteps<<<Count / 4 / Threads, Threads>>>(A, C); });
  timed("scan:one_thread", [&] { scanByOneThread<<<Blocks / 4, 256>>>(A, C); });
  timed("dot:by_thread", [&] { dot<0><<<1024, 256>>>(A, C, Count); });
  timed("dot:by_warp", [&] { dot<1><<<1024, 256>>>(A, C, Count); });
  timed("dot:by_block", [&] { dot<2><<<1024, 256>>>(A, C, Count); });
  for (int Percent : {1, 50})
    timed(with("filter:percent", Percent), [&] {
      keepLarge<<<Blocks, 256>>>(A, C, Kept, 1 - Percent / 100.0f);
    });
  timed("bodies:exact",
        [&] { attract<false><<<32, 128>>>((float4 *)A, C, 4096); });
  timed("bodies:fast",
        [&] { attract<true><<<32, 128>>>((float4 *)A, C, 4096); });
  timed("escape:float",
        [&] { escape<float><<<dim3(64, 64), Small>>>(Indices, 1024); });
  timed("escape:double",
        [&] { escape<double><<<dim3(64, 64), Small>>>(Indices, 1024); });

  int Way = 0;
  for (auto *Kernel : {iterate<0>, iterate<1>, iterate<2>, iterate<3>,
                       iterate<4>, iterate<5>, iterate<6>}) {
    const char *Names[] = {"float", "double_literals", "divide",   "exp",
                           "pow",   "tanh_and_cos",    "remainder"};
    timed(std::string("maths:") + Names[Way++],
          [&] { Kernel<<<Blocks / 8, 256>>>(A, 7); });
  }
  fillFloats<<<2 * Count / 256, 256>>>(A);
  for (int Ways : {1, 4, 32})
    timed(with("branch:ways", Ways),
          [&] { branch<<<Blocks / 8, 256>>>(B, Ways); });
  for (int Stride : {1, 2, 8, 32})
    timed(with("banks:stride", Stride),
          [&] { readBanks<<<Blocks / 8, 256>>>(C, Stride); });
  for (int Spread : {1, 4, 32})
    timed(with("constant:spread", Spread),
          [&] { weigh<<<Blocks / 4, 256>>>(B, Spread); });
  for (int Own : {8, 32})
    timed(with("local:sort", Own),
          [&] { sortOwn<<<Blocks / 32, 256>>>(A, C, Own); });
  for (int Channels : {1, 4})
    timed(with("bytes:channels", Channels), [&] {
      brighten<<<Blocks * 4 / Channels, 256>>>((unsigned char *)B, Channels);
    });
}
