// Some rewrites change a function of the user's, and with it every call. The
// calls may be in files that show no sign of CUDA, and that nobody has parsed.

#ifndef GPUPORT_TRANSLATE_INCLUDERS_H
#define GPUPORT_TRANSLATE_INCLUDERS_H

#include "Translate/Notes.h"

namespace gpuport {

/// Maps each of \p Files that may include a file with such a change, directly
/// or not, to that file. Includes are matched by the file's name alone.
std::map<std::string, std::string>
includersOfChangedFunctions(const NotesByFile &Files);

} // namespace gpuport

#endif
