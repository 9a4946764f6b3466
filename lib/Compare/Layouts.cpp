#include "Compare/Layouts.h"

namespace gpuport {

const Declarations &Layouts::declarations() {
  if (!Known)
    Known = Read();
  return *Known;
}

const Layout *Layouts::of(const Recording::Buffer &Memory) {
  const Declarations &All = declarations();
  if (Memory.IsVariable) {
    auto Found = All.Variables.find(Memory.Name.str());
    return Found == All.Variables.end() || Found->second.empty()
               ? nullptr
               : &Found->second;
  }
  const Layout *Agreed = nullptr;
  for (const auto &[Parameter, Offset] : Memory.Uses) {
    auto Found = All.Parameters.find({Parameter.first.str(), Parameter.second});
    if (Found == All.Parameters.end() || Found->second.empty())
      continue;
    const Layout &Declared = Found->second;
    if (Offset % Declared.size() != 0 || (Agreed && *Agreed != Declared))
      return nullptr;
    Agreed = &Declared;
  }
  return Agreed;
}

} // namespace gpuport
