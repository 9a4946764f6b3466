// What __isShared and its relatives answer, where the compiler cannot tell.

#include "Runtime/Core/Monitor.h"
#include "Runtime/Operations.h"

namespace gpuport::rt {

extern "C" abi::AddressSpace __gpuport_address_space(const char *Pointer) {
  if (const Allocation *Memory = findAllocation(Pointer))
    return Memory->Kind == MemoryKind::ConstantVariable
               ? abi::AddressSpace::Constant
               : abi::AddressSpace::Global;
  for (std::span<char> Variable : locateShared(currentLaunch()))
    if (uintptr_t(Pointer) - uintptr_t(Variable.data()) < Variable.size())
      return abi::AddressSpace::Shared;
  return abi::AddressSpace::Local;
}

} // namespace gpuport::rt
