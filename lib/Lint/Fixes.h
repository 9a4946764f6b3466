// The fixes of --fix. Each function returns nothing where its fix would not be
// safe, or would have to go into a macro or a header.

#ifndef GPUPORT_LINT_FIXES_H
#define GPUPORT_LINT_FIXES_H

#include "Lint/Check.h"

namespace gpuport::lint {

/// Wraps a call in the file's check macro, and adds one if there is none.
std::vector<Insertion> checkCall(Context &Ctx, const clang::Expr *Call);

/// Adds a checked call of cudaGetLastError after a launch.
std::vector<Insertion> checkLaunch(Context &Ctx, const clang::Expr *Launch);

/// Rounds up the integer division by \p Run's block size that gives the extent
/// of its grid along \p Axis.
std::vector<Insertion> roundGridUp(Context &Ctx, const KernelRun &Run,
                                   unsigned Axis);

/// Adds an early return for the threads that \p Unguarded takes past the end of
/// its buffer, if a parameter gives that end in every launch.
std::vector<Insertion> addGuard(Context &Ctx, const KernelRun &Run,
                                const Access &Unguarded);

} // namespace gpuport::lint

#endif
