#include "Runtime/Proof/Pieces.h"

namespace gpuport::proof {

Shadow Pieces::part(Shadow Whole, unsigned Offset, unsigned Size) const {
  switch (Whole.form()) {
  case Shadow::Known:
    return Shadow::known(lowBytes(Whole.Value >> 8 * Offset, Size));
  case Shadow::Bytes:
    return Whole.after(Offset);
  case Shadow::Pair: {
    const Halves &Both = halvesOf(Whole);
    return Size > Both.Size ? Whole
                            : part(Offset < Both.Size ? Both.Low : Both.High,
                                   Offset % Both.Size, Size);
  }
  default:
    if (Size == bytesOf(Whole.sort()))
      return Whole;
    return {(Whole.Tag | Shadow::PartBit) + (Offset << Shadow::OffsetShift),
            Whole.Value};
  }
}

Shadow Pieces::join(Shadow Low, Shadow High, unsigned Size) {
  if (Low.isKnown() && High.isKnown())
    return Shadow::known(Low.Value | High.Value << 8 * Size);
  if (Low.form() == Shadow::Bytes && Low.after(Size) == High)
    return Low;
  if (Low.isPart() && High.isPart() && Low.whole() == High.whole() &&
      Low.offset() + Size == High.offset() && Low.offset() % (2 * Size) == 0)
    return 2 * Size == bytesOf(Low.sort()) ? Low.whole() : Low;
  Pairs.push_back({Low, High, Size});
  return Shadow::make(Shadow::Pair, Sort::Bool, Low.flags() | High.flags(), 0,
                      Pairs.size() - 1);
}

} // namespace gpuport::proof
