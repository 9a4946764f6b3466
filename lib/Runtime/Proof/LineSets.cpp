#include "Runtime/Proof/LineSets.h"

#include "Runtime/Core/Journal.h"

namespace gpuport::proof {

uint64_t LineSets::numberOf(const Lines &Some) {
  auto [Entry, IsNew] = Numbers.try_emplace(Some, Sets.size());
  if (IsNew)
    Sets.push_back(&Entry->first);
  return Entry->second;
}

uint64_t LineSets::unite(uint64_t A, uint64_t B) {
  if (A == B || !A || !B)
    return A | B;
  auto [Entry, IsNew] = Unions.try_emplace({A, B});
  if (IsNew) {
    Lines Both = *Sets[A];
    Both.insert(Sets[B]->begin(), Sets[B]->end());
    Entry->second = numberOf(Both);
  }
  return Entry->second;
}

uint64_t LineSets::setOf(Shadow X) {
  if (X.form() != Shadow::Pair)
    return X.form() == Shadow::Term ? X.Value : 0;
  return unite(setOf(Cuts.halvesOf(X).Low), setOf(Cuts.halvesOf(X).High));
}

Shadow LineSets::combine(const abi::Site *Where, Sort Type,
                         std::initializer_list<Shadow> Operands) {
  auto [Single, IsNew] = Singles.try_emplace(Where);
  if (IsNew && Where && !Where->InLibrary)
    Single->second = numberOf({{Where->File, Where->Line}});
  uint64_t All = Single->second;
  for (Shadow Operand : Operands)
    All = unite(All, setOf(Operand));
  return Shadow::make(Shadow::Term, Type, 0, 0, All);
}

void LineSets::publish() const {
  for (const Lines *Set : Sets) {
    std::vector<rt::JsonObject> Places;
    Places.reserve(Set->size());
    for (auto [File, Line] : *Set)
      Places.push_back(rt::JsonObject().add("file", File).add("line", Line));
    rt::writeJournal("lines", rt::JsonObject().add("lines", Places));
  }
}

} // namespace gpuport::proof
