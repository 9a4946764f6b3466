// Watches the data that a recorded program gives to its device: what it copies
// there, and what it writes in managed or mapped memory. For a proof, it lists
// that data, replaces it, or has the tracer follow it. Proof/Format.h says how.

#ifndef GPUPORT_RUNTIME_RECORD_UPLOADS_H
#define GPUPORT_RUNTIME_RECORD_UPLOADS_H

#include <cstdint>
#include <string>

namespace gpuport::rt {

/// \p Folder is the record's, and \p Limit the bytes that may be kept there.
void watchUploads(const std::string &Folder, uint64_t Limit);

} // namespace gpuport::rt

#endif
