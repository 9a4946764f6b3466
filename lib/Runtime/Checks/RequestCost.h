// What one warp's access to memory costs, by the rules of NVIDIA's hardware.

#ifndef GPUPORT_RUNTIME_CHECKS_REQUESTCOST_H
#define GPUPORT_RUNTIME_CHECKS_REQUESTCOST_H

#include <cstdint>
#include <span>

namespace gpuport::rt {

struct LaneAccess {
  unsigned Lane;
  uintptr_t Address;
};

/// The 32-byte sectors of global memory that the lanes touch.
unsigned countSectors(std::span<const LaneAccess> Lanes, unsigned Bytes);

/// The extra turns that shared memory needs because lanes want different words
/// of one bank. \p Lanes are in order.
unsigned countBankConflicts(std::span<const LaneAccess> Lanes, unsigned Bytes);

} // namespace gpuport::rt

#endif
