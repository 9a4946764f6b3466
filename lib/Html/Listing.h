// The sources side by side, as data for page.mustache: changed words marked,
// lines shaded by cost, and findings at their lines.

#ifndef GPUPORT_HTML_LISTING_H
#define GPUPORT_HTML_LISTING_H

#include "Html/Column.h"

namespace gpuport {

/// Takes one or two columns. Findings at no listed line go to \p Elsewhere.
llvm::json::Array describeListings(llvm::ArrayRef<Column> Columns,
                                   llvm::json::Array &Elsewhere);

llvm::json::Value describeFinding(const Finding &F);

} // namespace gpuport

#endif
