// What each kind of work costs on the modelled clock, by the target's figures.

#ifndef GPUPORT_RUNTIME_HOST_COSTS_H
#define GPUPORT_RUNTIME_HOST_COSTS_H

#include "Runtime/Core/Observer.h"
#include "Runtime/Host/Clock.h"
#include "Target/Performance.h"

namespace gpuport::rt::host {

const HostPerformance &hostCosts();

/// Predicts a launch that is about to run.
Cost kernelCost(const Launch &What);

/// Where one side of a copy is.
enum class Place { Device, Pinned, Pageable };

Cost copyCost(Place To, Place From, double Bytes);
Cost fillCost(double Bytes);
Cost prefetchCost(const void *Managed, double Bytes, bool ToDevice);
Cost hostFunctionCost();

/// Of a library's routine that moves \p Bytes, and does \p Flops at the rate
/// that BLAS achieves for the \p Precision.
Cost libraryCost(const char *Name, double Bytes, double Flops = 0,
                 double FlopRates::*Precision = &FlopRates::Float);

} // namespace gpuport::rt::host

#endif
