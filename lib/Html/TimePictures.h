// The pictures of a run's predicted times, as figures for page.mustache.

#ifndef GPUPORT_HTML_TIMEPICTURES_H
#define GPUPORT_HTML_TIMEPICTURES_H

#include "Html/Column.h"

namespace gpuport {

/// A bar for each kernel and kind of copy. All sides have the same scale.
llvm::json::Array barFigures(llvm::ArrayRef<Column> Columns);

llvm::json::Array rooflineFigures(llvm::ArrayRef<Column> Columns);

llvm::json::Array timelineFigures(const Column &Side);

} // namespace gpuport

#endif
