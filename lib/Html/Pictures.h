// Pictures of what a run's warps and streams did, as data for page.mustache.

#ifndef GPUPORT_HTML_PICTURES_H
#define GPUPORT_HTML_PICTURES_H

#include "Html/Column.h"

namespace gpuport {

/// The topics that have something to show, each with its figures.
llvm::json::Array describePictures(llvm::ArrayRef<Column> Columns);

} // namespace gpuport

#endif
