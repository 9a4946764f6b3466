// Attributes are the device's properties again, asked for one at a time.

#ifndef GPUPORT_RUNTIME_ADAPTER_ATTRIBUTES_H
#define GPUPORT_RUNTIME_ADAPTER_ATTRIBUTES_H

#include "Runtime/Adapter/Adapter.h"

#include <optional>

/// One case of a switch over attributes, for one that is \p Field of P.
#define ATTRIBUTE(Name, Field) ATTRIBUTE_IS(Name, Field, P.Field)

/// The same for one that has no field, at least in some SDKs.
#define ATTRIBUTE_IS(Name, Question, Value)                                    \
  case DEVICE_ATTRIBUTE(Name):                                                 \
    return Attribute{#Question, static_cast<int>(Value)};

namespace gpuport::adapter {

struct Attribute {
  const char *Question;
  int Own;

  int answered() const { return answer(Question, Own); }
};

/// Nothing for an attribute that is not modelled.
std::optional<Attribute> attribute(const DeviceProperties &P,
                                   DeviceAttribute Which);

/// The part of that which each vendor's folder defines.
std::optional<Attribute> vendorAttribute(const DeviceProperties &P,
                                         DeviceAttribute Which);

} // namespace gpuport::adapter

#endif
