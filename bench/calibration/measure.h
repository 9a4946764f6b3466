// What the calibration programs share. Each prints one line for a measurement:
// its name, the microseconds it took, and the figure that follows from that.

#ifndef GPUPORT_BENCH_CALIBRATION_MEASURE_H
#define GPUPORT_BENCH_CALIBRATION_MEASURE_H

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr size_t KiB = 1024, MiB = KiB * KiB;

inline int attribute(cudaDeviceAttr Which) {
  int Value = 0;
  cudaDeviceGetAttribute(&Value, Which, 0);
  return Value;
}

inline int multiprocessors() {
  return attribute(cudaDevAttrMultiProcessorCount);
}

inline double cycles(double Microseconds) {
  return Microseconds * attribute(cudaDevAttrClockRate) / 1000;
}

/// The median of five readings, after one that warms the GPU up.
template <class Reading> double median(Reading Read) {
  std::vector<double> Times;
  for (int I = 0; I < 6; ++I)
    Times.push_back(Read());
  if (cudaError_t Error = cudaDeviceSynchronize()) {
    std::fprintf(stderr, "%s\n", cudaGetErrorString(Error));
    std::exit(1);
  }
  std::sort(Times.begin() + 1, Times.end());
  return Times[3];
}

/// Microseconds between events on either side of \p Run.
template <class Work> double onceByEvents(Work Run) {
  static cudaEvent_t Start, Stop;
  if (!Start) {
    cudaEventCreate(&Start);
    cudaEventCreate(&Stop);
  }
  cudaDeviceSynchronize();
  cudaEventRecord(Start);
  Run();
  cudaEventRecord(Stop);
  cudaEventSynchronize(Stop);
  float Milliseconds = 0;
  cudaEventElapsedTime(&Milliseconds, Start, Stop);
  return Milliseconds * 1000.0;
}

template <class Work> double byEvents(Work Run) {
  return median([&] { return onceByEvents(Run); });
}

/// Microseconds until \p Run returns to the host.
template <class Work> double onceByHost(Work Run) {
  cudaDeviceSynchronize();
  auto Start = std::chrono::steady_clock::now();
  Run();
  auto Taken = std::chrono::steady_clock::now() - Start;
  return std::chrono::duration<double, std::micro>(Taken).count();
}

template <class Work> double byHost(Work Run) {
  return median([&] { return onceByHost(Run); });
}

inline void show(const std::string &Name, double Microseconds, double Figure,
                 const char *Unit) {
  std::printf("%-44s %12.2f us %12.3f %s\n", Name.c_str(), Microseconds, Figure,
              Unit);
}

inline void showRate(const std::string &Name, double Microseconds,
                     double Bytes) {
  show(Name, Microseconds, Bytes / Microseconds / 1000, "GB/s");
}

inline std::string with(const std::string &Name, size_t Number) {
  return Name + "_" + std::to_string(Number);
}

template <class T> T *zeroed(size_t Count) {
  T *Memory = nullptr;
  cudaMalloc(&Memory, Count * sizeof(T));
  cudaMemset(Memory, 0, Count * sizeof(T));
  return Memory;
}

__device__ inline unsigned globalIndex() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__host__ __device__ inline unsigned scramble(unsigned X) {
  X = (X ^ X >> 15) * 0x9e3779b1u;
  X = (X ^ X >> 13) * 0x85ebca6bu;
  return X ^ X >> 16;
}

#endif
