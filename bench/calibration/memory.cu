// The latency and the throughput of each level of memory, by access pattern.

#include "measure.h"

__constant__ unsigned Table[4096];

__global__ void link(unsigned *Next, unsigned Count, unsigned Stride) {
  Next[globalIndex()] = (globalIndex() + Stride) % Count;
}

__global__ void chase(unsigned *Next, int Steps) {
  unsigned At = Next[1] & ~31u;
  for (int I = 0; I < Steps; ++I)
    At = Next[At];
  Next[1] = At;
}

__global__ void chaseShared(unsigned *Out, int Steps) {
  __shared__ unsigned Next[32];
  Next[threadIdx.x] = Out[threadIdx.x];
  unsigned At = threadIdx.x;
  for (int I = 0; I < Steps; ++I)
    At = Next[At];
  Out[threadIdx.x] = At;
}

__device__ float first(float X) { return X; }
__device__ float first(float2 X) { return X.x + X.y; }
__device__ float first(float4 X) { return X.x + X.y + X.z + X.w; }

/// Lanes come in groups that share an address, and groups lie Stride apart.
struct Pattern {
  int Group, Stride;
  __device__ int offset() const { return threadIdx.x % 32 / Group * Stride; }
};

constexpr int Turns = 256, Batch = 8;

template <class T>
__global__ void readCached(const T *In, float *Out, Pattern Lanes, int Step) {
  const T *At = In + Lanes.offset();
  float Sum = 0;
  for (int I = 0; I < Turns; ++I, At += Step)
    for (int J = 0; J < Batch; ++J)
      Sum += first(At[J * (128 / sizeof(T))]);
  Out[globalIndex()] = Sum;
}

template <class T>
__global__ void readShared(float *Out, Pattern Lanes, int Step) {
  __shared__ T Tile[8192 / sizeof(T)];
  Tile[threadIdx.x] = T();
  __syncthreads();
  const T *At = Tile + Lanes.offset();
  float Sum = 0;
  for (int I = 0; I < Turns; ++I, At += Step)
    for (int J = 0; J < Batch; ++J)
      Sum += first(At[J * (128 / sizeof(T))]);
  Out[globalIndex()] = Sum;
}

__global__ void readConstant(float *Out, Pattern Lanes, int Step) {
  unsigned At = Lanes.offset(), Sum = 0;
  for (int I = 0; I < Turns; ++I, At += Step)
    for (int J = 0; J < Batch; ++J)
      Sum += Table[At + J * 32];
  Out[globalIndex()] = Sum;
}

/// Each thread takes Batch elements, a grid apart.
template <class T>
__global__ void read(const T *In, float *Out, size_t Stride) {
  float Sum = 0;
  for (int J = 0; J < Batch; ++J)
    Sum += first(In[(globalIndex() + J * gridDim.x * blockDim.x) * Stride]);
  if (Sum == 1)
    *Out = Sum;
}

template <class T> __global__ void write(T *Out, size_t Stride) {
  for (int J = 0; J < Batch; ++J)
    Out[(globalIndex() + J * gridDim.x * blockDim.x) * Stride] = T();
}

template <class T> __global__ void copy(const T *In, T *Out) {
  Out[globalIndex()] = In[globalIndex()];
}

__global__ void gather(const float *In, float *Out, unsigned Mask) {
  Out[globalIndex()] = In[scramble(globalIndex()) & Mask];
}

__global__ void scatter(float *Out, unsigned Mask) {
  Out[scramble(globalIndex()) & Mask] = 0;
}

/// Every word is touched once, but a warp's lanes lie a row apart.
__global__ void writeColumns(float *Out, unsigned Rows, unsigned Width) {
  unsigned Row = blockIdx.x * 32 + threadIdx.x;
  Out[Row % Rows * Width + Row / Rows * 8 + threadIdx.y] = 0;
}

__global__ void readColumns(const float *In, float *Out, unsigned Rows,
                            unsigned Width) {
  unsigned Row = blockIdx.x * 32 + threadIdx.x;
  if (In[Row % Rows * Width + Row / Rows * 8 + threadIdx.y] == 1)
    *Out = 1;
}

template <class T>
__global__ void sweep(const T *In, float *Out, unsigned Count, int Passes) {
  float Sum = 0;
  for (int Pass = 0; Pass < Passes; ++Pass)
#pragma unroll 8
    for (unsigned I = threadIdx.x; I < Count; I += 1024)
      Sum += first(In[I]);
  Out[threadIdx.x] = Sum;
}

__global__ void stream(const float *In, float *Out, unsigned Count) {
#pragma unroll 1
  for (unsigned I = globalIndex(); I < Count; I += gridDim.x * blockDim.x)
    Out[I] = In[I];
}

float *Big, *Small;

template <class T> void patterns(std::initializer_list<Pattern> All) {
  for (Pattern Lanes : All) {
    auto Show = [&](const char *Name, double Time) {
      show(with(with(with(Name, sizeof(T)) + "_group", Lanes.Group) + "_stride",
                Lanes.Stride),
           Time, cycles(Time) / (64 * Turns * Batch), "cycles a request");
    };
    int Blocks = 8 * multiprocessors();
    Show("l1_bytes", byEvents([&] {
           readCached<<<Blocks, 256>>>((T *)Big, Small, Lanes, 0);
         }));
    if (Lanes.Stride * sizeof(T) <= 132)
      Show("shared_bytes",
           byEvents([&] { readShared<T><<<Blocks, 256>>>(Small, Lanes, 0); }));
  }
}

int main() {
  Big = zeroed<float>(512 * MiB);
  Small = zeroed<float>(16 * MiB);
  auto *Words = reinterpret_cast<unsigned *>(Big);

  for (size_t Bytes : {16 * KiB, 2 * MiB, 256 * MiB}) {
    constexpr int Steps = 20000;
    link<<<Bytes / 1024, 256>>>(Words, Bytes / 4, 32 * 33);
    double Time = byEvents([&] { chase<<<1, 1>>>(Words, Steps); });
    show(with("latency_over_bytes", Bytes), Time, cycles(Time) / Steps,
         "cycles");
  }
  cudaMemset(Big, 0, 256 * MiB);
  double Time = byEvents([&] { chaseShared<<<1, 32>>>(Words, 20000); });
  show("latency_of_shared", Time, cycles(Time) / 20000, "cycles");

  patterns<float>({{32, 0},    {1, 1},    {1, 2},    {1, 4},    {1, 8},
                   {1, 9},     {1, 16},   {1, 32},   {1, 33},   {1, 40},
                   {1, 65},    {1, 1000}, {1, 1024}, {1, 1025}, {16, 1024},
                   {16, 1025}, {8, 1025}, {4, 1025}, {2, 1024}, {2, 1025}});
  patterns<float2>({{32, 0}, {1, 1}, {2, 1}, {16, 8}, {1, 2}});
  patterns<float4>({{32, 0}, {1, 1}, {2, 1}, {16, 4}, {8, 1}, {1, 2}});
  for (Pattern Lanes : {Pattern{32, 0}, {8, 1}, {1, 1}}) {
    Time = byEvents(
        [&] { readConstant<<<8 * multiprocessors(), 256>>>(Small, Lanes, 0); });
    show(with("constant_group", Lanes.Group), Time,
         cycles(Time) / (64 * Turns * Batch), "cycles a request");
  }

  for (size_t Size : {64, 192, 256, 512, 4096}) {
    Time = byEvents(
        [&] { sweep<<<1, 1024>>>((float4 *)Big, Small, Size * KiB / 16, 64); });
    show(with("one_sm_rereads_kib", Size), Time, Size * KiB * 64 / cycles(Time),
         "bytes a cycle");
  }
  Time = byEvents([&] {
    sweep<<<multiprocessors(), 1024>>>((float4 *)Big, Small, MiB / 4, 8);
  });
  showRate("all_sms_reread_4_mib", Time, 32.0 * MiB * multiprocessors());

  for (size_t Size : {1, 4, 8, 16, 24, 32, 40, 48, 64, 128, 1024}) {
    size_t Bytes = Size * MiB;
    showRate(with("read_mib", Size), byEvents([&] {
               read<<<Bytes / (1024 * Batch), 256>>>(Big, Small, 1);
             }),
             Bytes);
    showRate(with("write_mib", Size),
             byEvents([&] { write<<<Bytes / (1024 * Batch), 256>>>(Big, 1); }),
             Bytes);
    showRate(with("copy_4_bytes_mib", Size), byEvents([&] {
               copy<<<Bytes / 2048, 256>>>(Big, Big + 256 * MiB);
             }),
             Bytes);
    showRate(with("copy_16_bytes_mib", Size), byEvents([&] {
               copy<<<Bytes / 8192, 256>>>((float4 *)Big,
                                           (float4 *)(Big + 256 * MiB));
             }),
             Bytes);
  }

  auto PerLane = [](const std::string &Name, double Taken, double Lanes) {
    show(Name, Taken, Lanes / Taken / 1000, "lanes a ns");
  };
  for (size_t Size : {16, 1024})
    for (size_t Stride : {2, 4, 8, 16, 32, 64, 256}) {
      size_t Lanes = Size * MiB / 4 / Stride, Blocks = Lanes / (256 * Batch);
      std::string Name = with(with("_mib", Size) + "_stride", Stride);
      PerLane("read" + Name,
              byEvents([&] { read<<<Blocks, 256>>>(Big, Small, Stride); }),
              Lanes);
      PerLane("write" + Name,
              byEvents([&] { write<<<Blocks, 256>>>(Big, Stride); }), Lanes);
    }
  for (size_t Size : {1, 4, 16, 64, 256, 1024}) {
    unsigned Count = Size * MiB / 4;
    PerLane(with("gather_mib", Size), byEvents([&] {
              gather<<<4 * MiB / 256, 256>>>(Big, Small, Count - 1);
            }),
            4 * MiB);
    PerLane(with("scatter_mib", Size),
            byEvents([&] { scatter<<<4 * MiB / 256, 256>>>(Big, Count - 1); }),
            4 * MiB);
    for (unsigned Width : {512, 520}) {
      std::string Name = with(with("_columns_mib", Size) + "_width", Width);
      dim3 Block(32, 8);
      PerLane("write" + Name, byEvents([&] {
                writeColumns<<<Count / 256, Block>>>(Big, Count / 512, Width);
              }),
              Count);
      PerLane("read" + Name, byEvents([&] {
                readColumns<<<Count / 256, Block>>>(Big, Small, Count / 512,
                                                    Width);
              }),
              Count);
    }
  }
  for (int Blocks : {1, 16, 132, 264, 528, 1056}) {
    unsigned Count = 32 * MiB;
    Time = byEvents([&] { stream<<<Blocks, 256>>>(Big, Big + Count, Count); });
    show(with("stream_with_blocks", Blocks), Time,
         cycles(Time) * Blocks * 256 / Count, "cycles a turn");
  }
}
