// Matching the device results of two runs. A port may allocate and copy in
// another order, in other pieces, or use managed memory, so each result of the
// original looks for its counterpart: by its buffer's name first, then by
// value.

#ifndef GPUPORT_VERIFY_RESULTS_H
#define GPUPORT_VERIFY_RESULTS_H

#include "Verify/Difference.h"
#include "Verify/Values.h"

namespace gpuport {

/// Adds what it finds to \p Found, and returns the rounding that it let pass.
/// \p Printed is the original's standard output.
Rounding compareResults(const ValueComparer &Values, const Rules &Allowed,
                        llvm::StringRef Printed, Comparison &Found);

} // namespace gpuport

#endif
