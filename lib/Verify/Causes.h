// Finding why a port differs. A cause is given only if the difference goes away
// without it.

#ifndef GPUPORT_VERIFY_CAUSES_H
#define GPUPORT_VERIFY_CAUSES_H

#include "Verify/SideProgram.h"

namespace gpuport {

/// Empty if no cause that is peculiar to CUDA and HIP is confirmed.
std::string findCause(const Comparison &Found, ComparedRun &Original,
                      SideProgram &Port, const CompareOptions &How);

} // namespace gpuport

#endif
