#include "Runtime/Proof/Forks.h"

#include <cstring>

namespace gpuport::proof {

Forks::Contents Forks::read(char *Address, Sort Type) {
  uint64_t Bits = 0;
  std::memcpy(&Bits, Address, bytesOf(Type));
  return {Address, Type, Bits,
          Memory.load(uintptr_t(Address), bytesOf(Type), Bits)};
}

void Forks::write(const Contents &What) {
  std::memcpy(What.Address, &What.Bits, bytesOf(What.Type));
  Memory.store(uintptr_t(What.Address), bytesOf(What.Type), What.Held);
}

/// What is now at each place that was stored to.
std::vector<Forks::Contents> Forks::readAllFrom(size_t First) {
  std::vector<Contents> Now;
  Now.reserve(Undo.size() - First);
  for (const Contents &Old : std::span(Undo).subspan(First))
    Now.push_back(read(Old.Address, Old.Type));
  return Now;
}

void Forks::undoFrom(size_t First) {
  for (size_t Index = Undo.size(); Index-- > First;)
    write(Undo[Index]);
}

void Forks::begin(Shadow Condition, bool Holds) {
  Open.push_back({Condition, Holds, Undo.size()});
}

void Forks::noteStore(char *Address, Sort Type) {
  Undo.push_back(read(Address, Type));
}

void Forks::beginSecondArm() {
  Fork &Own = Open.back();
  Own.Left = readAllFrom(Own.First);
  Own.Second = Undo.size();
  undoFrom(Own.First);
}

void Forks::end() {
  Fork &Own = Open.back();
  std::vector<Contents> Second = readAllFrom(Own.First);
  undoFrom(Own.Second);
  for (const Contents &Left : Own.Left)
    write(Left);
  std::vector<Contents> First = readAllFrom(Own.First);
  for (size_t Index = 0; Index < First.size(); ++Index) {
    Contents Merged = (Own.Holds ? First : Second)[Index];
    Merged.Held = Terms.choose(Own.Condition, First[Index].Held,
                               Second[Index].Held, Merged.Type);
    write(Merged);
  }
  Open.pop_back();
  if (Open.empty())
    Undo.clear();
}

} // namespace gpuport::proof
