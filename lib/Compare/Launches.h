// Comparing what the two sides' launches did, beside the values that they left.
// A kernel that does nothing in the port can hide behind the tolerance, if its
// step is small, or behind data that it happens to leave as it is.

#ifndef GPUPORT_COMPARE_LAUNCHES_H
#define GPUPORT_COMPARE_LAUNCHES_H

#include "Compare/OpenComparison.h"

namespace gpuport {

/// Adds to \p Case, whose results must be paired.
void compareLaunches(OpenComparison &Case);

} // namespace gpuport

#endif
