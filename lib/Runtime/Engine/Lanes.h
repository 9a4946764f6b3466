// What the functions that device code calls may ask of the scheduler.

#ifndef GPUPORT_RUNTIME_ENGINE_LANES_H
#define GPUPORT_RUNTIME_ENGINE_LANES_H

#include "Runtime/Engine/Engine.h"

extern "C" thread_local constinit gpuport::abi::Thread *__gpuport_thread;

namespace gpuport::rt {

using LaneMask = uint64_t;

/// Only for functions lowered with Effect::Thread or Effect::Collective.
inline abi::Thread &currentThread() { return *__gpuport_thread; }

/// Computes a collective, once for all the lanes that met. Slots[L] is the slot
/// of lane L if bit L of \p Present is set.
using Resolver = void (*)(LaneMask Present, void *const *Slots);

/// CUDA's rule: waits until every lane in \p Mask that has not exited calls
/// this with the same mask and resolver, from whatever place in the code.
void meetByMask(LaneMask Mask, void *Slot, Resolver Resolve);

/// AMD's rule, and that of CUDA's __activemask: waits for the lanes that reach
/// the same operation through the same calls and loop iterations.
void meetConverged(void *Slot, Resolver Resolve);

/// Like meetConverged, but only to look on: the lanes' memory accesses stay as
/// unordered as they were.
void observeConverged(void *Slot, Resolver Resolve);

/// Like observeConverged, before a printf. Lanes at different ones may go on in
/// any order.
void lineUpToPrint();

/// Ends the current thread, as returning from its kernel would.
[[noreturn]] void exitThread();

/// Ends the current thread, and with \p Why the kernel. The threads that have
/// begun may still run until they would have to wait for this one.
[[noreturn]] void failThread(KernelStatus Why);

} // namespace gpuport::rt

#endif
