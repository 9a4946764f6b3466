// Launching kernels, and what a program can ask or set about them. A kernel is
// named by the key that it was registered with.

#ifndef GPUPORT_RUNTIME_HOST_KERNELS_H
#define GPUPORT_RUNTIME_HOST_KERNELS_H

#include "Runtime/Abi.h"
#include "Runtime/Host/Streams.h"

#include <cstddef>

namespace gpuport::rt::host {

struct Work;

struct LaunchShape {
  abi::Dim3 Grid, Block;
  size_t SharedBytes = 0;
};

struct KernelCall {
  const void *Kernel;
  LaunchShape Shape;
  /// The address of each argument.
  void *const *Arguments;
  bool Cooperative = false;
};

Status launchKernel(const KernelCall &Call, StreamHandle Stream);

/// Validates \p Call and copies its arguments.
Status prepare(const KernelCall &Call, Work &Prepared);

/// What stands between <<< and >>>, on its way to the kernel's stub.
struct Configuration {
  LaunchShape Shape;
  StreamHandle Stream = nullptr;
};

void pushConfiguration(const Configuration &Pushed);
Configuration popConfiguration();

struct KernelInfo {
  size_t StaticSharedBytes;
  int MaxDynamicSharedBytes;
  int MaxThreads;
  int PreferredCarveout;
  int Registers;
  /// The architectures that it was compiled for: 90 for compute capability 9.0.
  int SourceVersion, BinaryVersion;
};

Status describeKernel(const void *Kernel, KernelInfo &Info);
Status kernelSymbol(const char **Symbol, const void *Kernel);
Status checkKernel(const void *Kernel);
Status setMaxDynamicShared(const void *Kernel, int Bytes);
Status setPreferredCarveout(const void *Kernel, int Percent);

/// How many such blocks a multiprocessor holds at once.
Status activeBlocks(int *Blocks, const void *Kernel, int BlockSize,
                    size_t SharedBytes);

/// The largest block, of at most \p Limit threads unless that is 0, that keeps
/// the most threads active, and the grid of them that fills the device.
Status bestBlockSize(int *GridSize, int *BlockSize, const void *Kernel,
                     size_t SharedBytes, int Limit);

} // namespace gpuport::rt::host

#endif
