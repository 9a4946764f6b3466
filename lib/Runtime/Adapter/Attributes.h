// Attributes are the device's properties again, asked for one at a time.

#ifndef GPUPORT_RUNTIME_ADAPTER_ATTRIBUTES_H
#define GPUPORT_RUNTIME_ADAPTER_ATTRIBUTES_H

#include "Runtime/Adapter/Adapter.h"

#include <optional>

/// One case of a switch over attributes.
#define ATTRIBUTE(Name, Value)                                                 \
  case DEVICE_ATTRIBUTE(Name):                                                 \
    return static_cast<int>(Value);

namespace gpuport::adapter {

/// Nothing for an attribute that is not modelled.
std::optional<int> attribute(const DeviceProperties &P, DeviceAttribute Which);

/// The part of that which each vendor's folder defines.
std::optional<int> vendorAttribute(const DeviceProperties &P,
                                   DeviceAttribute Which);

} // namespace gpuport::adapter

#endif
