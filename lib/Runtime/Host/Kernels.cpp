#include "Runtime/Host/Kernels.h"

#include "Runtime/Engine/Engine.h"
#include "Runtime/Host/Images.h"
#include "Runtime/Host/Modules.h"
#include "Runtime/Host/Queue.h"
#include "Runtime/Host/RefusedLaunches.h"
#include "Target/Target.h"

#include <cstring>
#include <map>
#include <thread>
#include <utility>

namespace gpuport::rt::host {
namespace {

/// A stack, since a kernel's arguments may themselves launch kernels.
std::map<std::thread::id, std::vector<Configuration>> Configurations;
/// Whether the next launch is one whose status the program is not given.
thread_local bool IsByChevrons = false;

size_t roundUp(size_t Value, size_t Unit) {
  return (Value + Unit - 1) / Unit * Unit;
}

unsigned maxThreads(const abi::Kernel &Code) {
  unsigned Most = gpu().MaxThreadsPerBlock;
  return Code.MaxThreads ? std::min(Code.MaxThreads, Most) : Most;
}

unsigned residentBlocks(const RegisteredKernel &Kernel, size_t Threads,
                        size_t DynamicSharedBytes) {
  const Target &Gpu = gpu();
  const Datasheet &Sheet = Gpu.Sheet;
  if (Threads > Gpu.MaxThreadsPerBlock ||
      DynamicSharedBytes > Kernel.MaxDynamicSharedBytes)
    return 0;
  size_t Shared = roundUp(Kernel.Code->StaticSharedBytes + DynamicSharedBytes +
                              Sheet.ReservedSharedMemory,
                          Sheet.SharedMemoryUnit);
  return std::min<size_t>(
      {Gpu.MaxBlocksPerMultiprocessor,
       Gpu.MaxThreadsPerMultiprocessor / roundUp(Threads, Gpu.WarpSize),
       Gpu.SharedMemoryPerMultiprocessor / std::max<size_t>(Shared, 1)});
}

bool isWithin(abi::Dim3 Size, const std::array<unsigned, 3> &Limit) {
  return Size.X && Size.Y && Size.Z && Size.X <= Limit[0] &&
         Size.Y <= Limit[1] && Size.Z <= Limit[2];
}

bool isLaunchable(const LaunchShape &Shape) {
  const Target &Gpu = gpu();
  return isWithin(Shape.Grid, Gpu.MaxGridSize) &&
         isWithin(Shape.Block, Gpu.MaxBlockSize) &&
         Shape.Block.volume() <= Gpu.MaxThreadsPerBlock &&
         uint64_t{Shape.Grid.X} * Shape.Block.X <=
             Gpu.Sheet.MaxThreadsAcrossGrid;
}

Status validate(const KernelCall &Call, const RegisteredKernel &Kernel) {
  const LaunchShape &Shape = Call.Shape;
  if (!isLaunchable(Shape))
    return conventions().BadLaunchShape;
  if (Shape.Block.volume() > maxThreads(*Kernel.Code))
    return conventions().BeyondLaunchBounds;
  if (Shape.SharedBytes > Kernel.MaxDynamicSharedBytes ||
      (!Call.Arguments && Kernel.Code->ParameterCount))
    return Status::InvalidValue;
  if (Call.Cooperative &&
      Shape.Grid.volume() >
          gpu().Multiprocessors *
              residentBlocks(Kernel, Shape.Block.volume(), Shape.SharedBytes))
    return Status::CooperativeLaunchTooLarge;
  return Status::Success;
}

struct alignas(16) ArgumentChunk {
  char Bytes[16];
};

std::vector<ArgumentChunk> packArguments(const abi::Kernel &Code,
                                         void *const *Arguments) {
  std::vector<ArgumentChunk> Packed(Code.ArgumentBytes / sizeof(ArgumentChunk) +
                                    1);
  for (auto [Offset, Size] : std::span(Code.Parameters, Code.ParameterCount))
    std::memcpy(reinterpret_cast<char *>(Packed.data()) + Offset, *Arguments++,
                Size);
  return Packed;
}

Status errorFor(KernelStatus Ending) {
  switch (Ending) {
  case KernelStatus::Finished:
    return Status::Success;
  case KernelStatus::AssertionFailed:
    return Status::AssertionFailed;
  case KernelStatus::Trapped:
    return Status::LaunchFailure;
  case KernelStatus::IllegalAddress:
    return Status::IllegalAddress;
  case KernelStatus::MisalignedAddress:
    return Status::MisalignedAddress;
  }
  __builtin_unreachable();
}

} // namespace

Status prepare(const KernelCall &Call, Work &Prepared) {
  const RegisteredKernel *Kernel = findKernel(Call.Kernel);
  if (!Kernel)
    return Call.Kernel ? conventions().UnregisteredKernel
                       : Status::InvalidKernel;
  if (Status Result = validate(Call, *Kernel); failed(Result))
    return Result;
  const auto &[Grid, Block, SharedBytes] = Call.Shape;
  Launch Pattern{Kernel->Code, Grid, Block, static_cast<uint32_t>(SharedBytes),
                 Call.Cooperative};
  Prepared = {Operation::Kernel, Kernel->Code->Name,
              kernelCost(Grid.volume() * Block.volume()),
              [Pattern, Packed = packArguments(*Kernel->Code, Call.Arguments)](
                  const Operation &Op) {
                Launch What = Pattern;
                What.Arguments = Packed.data();
                What.Op = &Op;
                spoilDevice(errorFor(execute(What)));
                spoilDevice(takeImageFailure(Op));
              }};
  return Status::Success;
}

Status launchKernel(const KernelCall &Call, StreamHandle Stream) {
  Work Prepared;
  Status Result = prepare(Call, Prepared);
  if (std::exchange(IsByChevrons, false) && failed(Result))
    if (const RegisteredKernel *Kernel = findKernel(Call.Kernel))
      noteRefusedLaunch(Kernel->Code->Name, Call.Shape);
  return failed(Result) ? Result : submit(Stream, Prepared);
}

void pushConfiguration(const Configuration &Pushed) {
  Configurations[std::this_thread::get_id()].push_back(Pushed);
}

Configuration popConfiguration() {
  IsByChevrons = true;
  auto &Stack = Configurations[std::this_thread::get_id()];
  if (Stack.empty())
    return {.Shape = {.Grid = {0, 0, 0}}};
  Configuration Top = Stack.back();
  Stack.pop_back();
  return Top;
}

Status checkKernel(const void *Kernel) {
  return findKernel(Kernel) ? Status::Success : Status::InvalidKernel;
}

Status describeKernel(const void *Kernel, KernelInfo &Info) {
  const RegisteredKernel *Found = findKernel(Kernel);
  if (!Found)
    return Status::InvalidKernel;
  Info = {Found->Code->Symbol, Found->Code->StaticSharedBytes,
          static_cast<int>(Found->MaxDynamicSharedBytes),
          static_cast<int>(maxThreads(*Found->Code)), Found->PreferredCarveout};
  return Status::Success;
}

Status setMaxDynamicShared(const void *Kernel, int Bytes) {
  RegisteredKernel *Found = findKernel(Kernel);
  if (!Found)
    return Status::InvalidKernel;
  if (Bytes < 0 ||
      Bytes + Found->Code->StaticSharedBytes > gpu().SharedMemoryPerBlockOptIn)
    return Status::InvalidValue;
  // A GPU with nothing to opt in to does not enforce the attribute.
  if (gpu().SharedMemoryPerBlockOptIn > gpu().SharedMemoryPerBlock)
    Found->MaxDynamicSharedBytes = Bytes;
  return Status::Success;
}

Status setPreferredCarveout(const void *Kernel, int Percent) {
  RegisteredKernel *Found = findKernel(Kernel);
  if (!Found)
    return Status::InvalidKernel;
  return Percent < -1 || Percent > 100
             ? Status::InvalidValue
             : give(&Found->PreferredCarveout, Percent);
}

Status activeBlocks(int *Blocks, const void *Kernel, int BlockSize,
                    size_t SharedBytes) {
  const RegisteredKernel *Found = findKernel(Kernel);
  if (!Found)
    return Status::InvalidKernel;
  return BlockSize <= 0
             ? Status::InvalidValue
             : give(Blocks, residentBlocks(*Found, BlockSize, SharedBytes));
}

Status bestBlockSize(int *GridSize, int *BlockSize, const void *Kernel,
                     size_t SharedBytes, int Limit) {
  const RegisteredKernel *Found = findKernel(Kernel);
  if (!Found)
    return Status::InvalidKernel;
  unsigned Largest = maxThreads(*Found->Code);
  if (Limit > 0)
    Largest = std::min<unsigned>(Largest, Limit);
  unsigned Best = 0, BestBlocks = 0, Warp = gpu().WarpSize;
  for (unsigned Size = roundUp(Largest, Warp); Size != 0; Size -= Warp) {
    unsigned Threads = std::min(Size, Largest);
    unsigned Blocks = residentBlocks(*Found, Threads, SharedBytes);
    if (Blocks * Threads > BestBlocks * Best) {
      Best = Threads;
      BestBlocks = Blocks;
    }
  }
  Status Result = give(GridSize, BestBlocks * gpu().Multiprocessors);
  return failed(Result) ? Result : give(BlockSize, Best);
}

} // namespace gpuport::rt::host
