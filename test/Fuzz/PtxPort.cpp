// Fuzzes the translation of inline PTX into C++. The input's first four bytes
// choose the operands' constraints, and the rest is the statement.

#include "Translate/Ptx/Ptx.h"

using namespace gpuport;
using namespace llvm;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  constexpr size_t OperandCount = 4;
  StringRef Input(Data, Size);
  std::vector<AsmOperand> Operands;
  for (char Class : Input.take_front(OperandCount))
    if (StringRef("hrlfdn").contains(Class))
      Operands.push_back({Class, "x" + std::to_string(Operands.size())});
  PtxTranslation Port = translatePtx(Input.substr(OperandCount), Operands);
  if (Port.Obstacle.empty())
    assert(!StringRef(Port.Code).contains('\n') && "lines must not move");
  return 0;
}
