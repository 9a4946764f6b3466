// The calls that Clang emits to register and launch kernels, and those that
// describe a kernel.

#include "Runtime/Host/Kernels.h"
#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Host/Modules.h"

namespace gpuport::adapter {

extern "C" {

// Clang only hands the result back, so it can be the module itself.
const abi::Module *INTERNAL_API(RegisterFatBinary)(const void *Wrapper) {
  return &unwrapModule(Wrapper);
}

// Kernels stay registered, since static destructors may still launch them.
void INTERNAL_API(UnregisterFatBinary)(const abi::Module *) {}

// Of these two, the arguments that follow say nothing that the module does not.
void INTERNAL_API(RegisterFunction)(const abi::Module *From, const void *Key,
                                    const char *, const char *Symbol) {
  ApiCall Call;
  registerKernel(*From, Key, Symbol);
}

void INTERNAL_API(RegisterVar)(const abi::Module *From, const void *Key,
                               const char *, const char *Symbol) {
  ApiCall Call;
  registerVariable(*From, Key, Symbol);
}

Error INTERNAL_API(PushCallConfiguration)(dim3 Grid, dim3 Block,
                                          size_t SharedBytes, Stream In) {
  ApiCall Call;
  pushConfiguration({{shape(Grid), shape(Block), SharedBytes}, In});
  return API(Success);
}

Error INTERNAL_API(PopCallConfiguration)(dim3 *Grid, dim3 *Block,
                                         size_t *SharedBytes, Stream *In) {
  ApiCall Call;
  auto [Shape, Into] = popConfiguration();
  *Grid = {Shape.Grid.X, Shape.Grid.Y, Shape.Grid.Z};
  *Block = {Shape.Block.X, Shape.Block.Y, Shape.Block.Z};
  *SharedBytes = Shape.SharedBytes;
  *In = static_cast<Stream>(Into);
  return API(Success);
}

Error API(LaunchKernel)(const void *Kernel, dim3 Grid, dim3 Block,
                        void **Arguments, size_t SharedBytes, Stream In) {
  return call(launchKernel,
              {Kernel, {shape(Grid), shape(Block), SharedBytes}, Arguments},
              In);
}

Error API(LaunchCooperativeKernel)(const void *Kernel, dim3 Grid, dim3 Block,
                                   void **Arguments,
                                   CooperativeBytes SharedBytes, Stream In) {
  return call(
      launchKernel,
      {Kernel, {shape(Grid), shape(Block), SharedBytes}, Arguments, true}, In);
}

Error API(FuncGetAttributes)(API(FuncAttributes) * Out, const void *Kernel) {
  return call([&] {
    KernelInfo Info{};
    return ifValid(describeKernel(Kernel, Info), [&] {
      API(FuncAttributes) Found{};
      Found.sharedSizeBytes = Info.StaticSharedBytes;
      Found.maxDynamicSharedSizeBytes = Info.MaxDynamicSharedBytes;
      Found.maxThreadsPerBlock = Info.MaxThreads;
      Found.preferredShmemCarveout = Info.PreferredCarveout;
      Found.numRegs = Info.Registers;
      Found.ptxVersion = Info.SourceVersion;
      Found.binaryVersion = Info.BinaryVersion;
      return give(Out, Found);
    });
  });
}

Error API(FuncSetAttribute)(const void *Kernel, API(FuncAttribute) Which,
                            int Value) {
  if (Which == API(FuncAttributeMaxDynamicSharedMemorySize))
    return call(setMaxDynamicShared, Kernel, Value);
  if (Which == API(FuncAttributePreferredSharedMemoryCarveout))
    return call(setPreferredCarveout, Kernel, Value);
  unsupported("kernel attribute", Which);
}

// These two change only a kernel's speed.
Error API(FuncSetCacheConfig)(const void *Kernel, CacheConfig) {
  return call(checkKernel, Kernel);
}

Error API(FuncSetSharedMemConfig)(const void *Kernel, API(SharedMemConfig)) {
  return call(checkKernel, Kernel);
}

Error API(OccupancyMaxActiveBlocksPerMultiprocessor)(int *Blocks,
                                                     const void *Kernel,
                                                     int BlockSize,
                                                     size_t SharedBytes) {
  return call(activeBlocks, Blocks, Kernel, BlockSize, SharedBytes);
}

Error API(OccupancyMaxActiveBlocksPerMultiprocessorWithFlags)(
    int *Blocks, const void *Kernel, int BlockSize, size_t SharedBytes,
    unsigned) {
  return call(activeBlocks, Blocks, Kernel, BlockSize, SharedBytes);
}
}

} // namespace gpuport::adapter
