// The C++ for PTX's video instructions.

#ifndef GPUPORT_TRANSLATE_PTX_VIDEO_H
#define GPUPORT_TRANSLATE_PTX_VIDEO_H

#include "Ptx/Video.h"

#include <string>

namespace gpuport {

/// A lambda that takes the instruction's sources as words, and gives its
/// result.
std::string videoFunction(const VideoInstruction &Video);

} // namespace gpuport

#endif
