// uninitialized-read, for a value that a shuffle took from a lane which was not
// there. Lowered code passes a mark along with the value, until it is used.

#ifndef GPUPORT_RUNTIME_CHECKS_ABSENTLANES_H
#define GPUPORT_RUNTIME_CHECKS_ABSENTLANES_H

#include "Runtime/Abi.h"

namespace gpuport::rt {

/// The mark for the shuffle that the running thread is in. It is never zero.
uint32_t markOfAbsentLane();

/// The running thread uses a value with \p Mark at \p Use.
void reportAbsentLane(uint32_t Mark, const abi::Site *Use);

} // namespace gpuport::rt

#endif
