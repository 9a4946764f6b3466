#include "Runtime/Host/Modules.h"

#include "Runtime/Core/Device.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Host/Pointers.h"

#include <algorithm>
#include <span>
#include <unordered_map>

namespace gpuport::rt::host {
namespace {

struct RegisteredSymbols {
  std::unordered_map<const void *, RegisteredKernel> Kernels;
  std::unordered_map<const void *, void *> Variables;
};

RegisteredSymbols &registered() {
  return currentDevice().part<RegisteredSymbols>();
}

template <typename T>
const T *findBySymbol(std::span<const T> All, std::string_view Symbol) {
  auto Found = std::ranges::find(All, Symbol, &T::Symbol);
  return Found == All.end() ? nullptr : &*Found;
}

const Allocation *findVariable(const void *Key) {
  if (auto Found = registered().Variables.find(Key);
      Found != registered().Variables.end())
    return findAllocation(Found->second);
  // The host names a managed variable by its one real address.
  const Allocation *Memory = liveOwnerOf(Key);
  return Memory && Memory->Kind == MemoryKind::ManagedVariable &&
                 Memory->Start == Key
             ? Memory
             : nullptr;
}

Status refuseSymbol() {
  if (isChecked())
    report({.Check = "host-pointer",
            .Where = hostSite(),
            .Message = "the call needs a variable of the device, and is given "
                       "an address or another value instead",
            .Help = "the call does nothing; write the __device__ or "
                    "__constant__ variable's own name, with no &, index or "
                    "quotes, and give any offset as an argument"});
  return Status::InvalidSymbol;
}

} // namespace

const abi::Module &unwrapModule(const void *Wrapper) {
  struct FatBinaryWrapper {
    uint32_t Magic, Version;
    const abi::Module *Data;
  };
  return *static_cast<const FatBinaryWrapper *>(Wrapper)->Data;
}

void registerKernel(const abi::Module &From, const void *Key,
                    const char *Symbol) {
  const abi::Kernel *Code =
      findBySymbol(std::span(From.Kernels, From.KernelCount), Symbol);
  if (!Code)
    return;
  uint32_t Limit = gpu().SharedMemoryPerBlock;
  registered().Kernels.insert(
      {Key, {Code, Limit - std::min(Limit, Code->StaticSharedBytes)}});
}

void *variableAddress(const abi::Module &From, const char *Symbol) {
  const abi::Variable *Found =
      findBySymbol(std::span(From.Variables, From.VariableCount), Symbol);
  return Found ? Found->Address : nullptr;
}

void registerVariable(const abi::Module &From, const void *Key,
                      const char *Symbol) {
  if (void *Address = variableAddress(From, Symbol))
    registered().Variables.insert({Key, Address});
}

RegisteredKernel *findKernel(const void *Key) {
  auto Found = registered().Kernels.find(Key);
  return Found == registered().Kernels.end() ? nullptr : &Found->second;
}

Status symbolAddress(void **Address, const void *Key) {
  const Allocation *Memory = findVariable(Key);
  return Memory ? give(Address, Memory->Start) : refuseSymbol();
}

Status symbolSize(size_t *Bytes, const void *Key) {
  const Allocation *Memory = findVariable(Key);
  return Memory ? give(Bytes, Memory->Size) : refuseSymbol();
}

} // namespace gpuport::rt::host
