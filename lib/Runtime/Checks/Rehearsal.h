// A profiled launch runs twice. The rehearsal runs the code as a GPU compiler
// would leave it, with the lanes in step, and only counts. All that it wrote is
// then put back, so the checked run that follows finds and computes exactly
// what it would without a profile.

#ifndef GPUPORT_RUNTIME_CHECKS_REHEARSAL_H
#define GPUPORT_RUNTIME_CHECKS_REHEARSAL_H

#include "Runtime/Operations.h"

namespace gpuport::rt {

/// Which memory \p Address is in during a rehearsal. It is Local for an address
/// in none.
abi::AddressSpace spaceInRehearsal(const char *Address);

} // namespace gpuport::rt

#endif
