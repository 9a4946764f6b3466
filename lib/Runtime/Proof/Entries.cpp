// What traced code calls. It passes each shadow as its two words.

#include "Runtime/Proof/Tracer.h"

namespace gpuport::proof {

static Tracer &tracer() { return *Tracer::active(); }

extern "C" {

void __gpuport_trace_enter(const KernelFacts *Facts) { tracer().enter(*Facts); }

Shadow __gpuport_trace_apply(const Step *What, Shadow A, Shadow B) {
  return tracer().apply(*What, A, B);
}

Shadow __gpuport_trace_choose(const Step *What, uint32_t Holds, uint64_t Tag,
                              uint64_t Value, uint64_t FirstTag, uint64_t First,
                              uint64_t SecondTag, uint64_t Second) {
  return tracer().choose(*What, Holds, {Tag, Value}, {FirstTag, First},
                         {SecondTag, Second});
}

Shadow __gpuport_trace_part(Shadow Whole, uint32_t Offset, uint32_t Size) {
  return tracer().Cuts.part(Whole, Offset, Size);
}

Shadow __gpuport_trace_join(Shadow Low, Shadow High, uint32_t Size) {
  return tracer().Cuts.join(Low, High, Size);
}

Shadow __gpuport_trace_load(const Step *What, const char *Address,
                            uint64_t Bits) {
  return tracer().load(*What, Address, Bits);
}

void __gpuport_trace_store(const Step *What, char *Address, Shadow New,
                           uint64_t Bits) {
  tracer().store(*What, Address, New, Bits);
}

void __gpuport_trace_update(const Step *What, char *Address, Shadow Operand) {
  tracer().update(*What, Address, Operand);
}

void __gpuport_trace_move(const abi::Site *Where, char *To, const char *From,
                          uint64_t Size) {
  tracer().move(Where, To, From, Size);
}

void __gpuport_trace_local(char *Address, uint64_t Size) {
  tracer().clearLocal(Address, Size);
}

uint32_t __gpuport_trace_fork(const abi::Site *Where, uint32_t Holds,
                              Shadow Condition) {
  return tracer().fork(Where, Holds, Condition);
}

void __gpuport_trace_second_arm(uint32_t RunsBoth) {
  if (RunsBoth)
    tracer().Arms.beginSecondArm();
}

void __gpuport_trace_merge(uint32_t RunsBoth) {
  if (RunsBoth)
    tracer().Arms.end();
}

/// The code cannot be followed if \p Tag is not that of a Known value.
void __gpuport_trace_require(const abi::Site *Where, Obstacle Why,
                             uint64_t Tag) {
  if (Tag)
    tracer().giveUp(Why, Where);
}

void __gpuport_trace_print(const abi::Site *Where) {
  tracer().notePrint(Where);
}
}

} // namespace gpuport::proof
