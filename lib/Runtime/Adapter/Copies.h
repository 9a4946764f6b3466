// Reading the vendors' descriptions of a copy.

#ifndef GPUPORT_RUNTIME_ADAPTER_COPIES_H
#define GPUPORT_RUNTIME_ADAPTER_COPIES_H

#include "Runtime/Adapter/Adapter.h"
#include "Runtime/Host/Copies.h"

namespace gpuport::adapter {

inline Direction direction(CopyKind Kind) {
  return static_cast<Direction>(Kind);
}

Status readCopy(const API(Memcpy3DParms) * Parameters, Copy &Read);

} // namespace gpuport::adapter

#endif
