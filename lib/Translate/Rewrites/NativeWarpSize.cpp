// Under --warp=native a port keeps warpSize. ROCm 7 declares it as an object
// that converts to int, which serves as an operand, but not for auto, a
// template, an overloaded function or printf.

#include "Translate/FilePort.h"
#include "Translate/Rewrites/Rewrites.h"

namespace gpuport {

static bool isArithmetic(const Token &Each) {
  return Each.is({"%", "/", "*", "+", "-", "<", "<=", ">=", "==", "!=", ">>",
                  "%=", "/=", "*=", "+=", "-="});
}

void portNativeWarpSize(FilePort &F) {
  if (F.Options.Warp != WarpMode::Native)
    return;
  for (int I : F.Code.find("warpSize"))
    if (F.freeApiAt(I) && !F.Code.isDeclared(I) &&
        !isArithmetic(F.Code[I - 1]) && !isArithmetic(F.Code[I + 1]))
      F.wrap({I - (F.Code[I - 1] == "::"), I}, "static_cast<int>(", ")");
}

} // namespace gpuport
