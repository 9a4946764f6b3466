#include "Runtime/Proof/ShadowMemory.h"

#include <bit>
#include <cstring>
#include <tuple>
#include <utility>
#include <vector>

namespace gpuport::proof {

using rt::PageBytes;

/// Cells start as large as most values are.
constexpr unsigned WidestShift = 2;

ShadowMemory::Page &ShadowMemory::make(uintptr_t Address) {
  Page *&Table = Tables[Address / PageBytes / TableSize % TableCount];
  if (!Table)
    Table = static_cast<Page *>(rt::allocateZeroed(TableSize, sizeof(Page)));
  return *find(Address);
}

void ShadowMemory::refine(Page &In, unsigned Shift) {
  auto *Cells = static_cast<Shadow *>(
      rt::allocateZeroed(PageBytes >> Shift, sizeof(Shadow)));
  for (size_t At = 0; At < PageBytes; At += size_t{1} << Shift)
    if (In.Cells)
      Cells[At >> Shift] = Cuts.part(In.Cells[At >> In.Shift],
                                     At % (1U << In.Shift), 1U << Shift);
    else if (In.Whole.Tag)
      Cells[At >> Shift] = In.Whole.after(At);
  std::free(In.Cells);
  In = {{}, Cells, Shift};
}

Shadow ShadowMemory::loadInPieces(uintptr_t Address, unsigned Size,
                                  uint64_t Bits) {
  const Page *In = find(Address);
  if (Address % Size == 0 && Size < 1U << In->Shift) {
    size_t Offset = Address % PageBytes;
    Shadow Found = Cuts.part(In->Cells[Offset >> In->Shift],
                             Offset % (1U << In->Shift), Size);
    return Found.isKnown() ? Shadow::known(Bits) : Found;
  }
  unsigned Half = Size / 2;
  Shadow Low = load(Address, Half, lowBytes(Bits, Half));
  return Cuts.join(Low, load(Address + Half, Half, Bits >> 8 * Half), Half);
}

void ShadowMemory::store(uintptr_t Address, unsigned Size, Shadow New) {
  Page *In = find(Address);
  bool IsAligned = Address % Size == 0;
  if (New.isKnown() && IsAligned && (!In || (!In->Cells && !In->Whole.Tag)))
    return;
  if (!In)
    In = &make(Address);
  unsigned Shift = std::min<unsigned>(std::countr_zero(Size), WidestShift);
  if (IsAligned && (!In->Cells || In->Shift > Shift))
    refine(*In, Shift);
  if (IsAligned && Size == 1U << In->Shift) {
    In->Cells[Address % PageBytes >> In->Shift] = New;
    return;
  }
  unsigned Half = Size / 2;
  store(Address, Half, Cuts.part(New, 0, Half));
  store(Address + Half, Half, Cuts.part(New, Half, Half));
}

void ShadowMemory::fill(uintptr_t Address, size_t Size, Shadow First) {
  for (size_t Done = 0, Count = 0; Done < Size; Done += Count) {
    uintptr_t At = Address + Done;
    Shadow Own = First.isKnown() ? Shadow{} : First.after(Done);
    Page *In = Own.isKnown() ? find(At) : &make(At);
    Count = std::min(PageBytes - At % PageBytes, Size - Done);
    if (Own.isKnown() && (!In || (!In->Cells && !In->Whole.Tag)))
      continue;
    if (Count == PageBytes) {
      std::free(In->Cells);
      *In = {Own, nullptr, 0};
      continue;
    }
    Count = std::bit_floor(
        std::min(Count, size_t{1} << std::countr_zero(At | 1 << WidestShift)));
    store(At, Count, Own);
  }
}

/// How many bytes from \p Address on are one run, or one piece of a cell.
size_t ShadowMemory::stepAt(uintptr_t Address, size_t Left) const {
  const Page *In = find(Address);
  if (!In || !In->Cells)
    return std::min(PageBytes - Address % PageBytes, Left);
  return std::bit_floor(
      std::min(Left, size_t{1} << std::countr_zero(Address | 1 << In->Shift)));
}

void ShadowMemory::copy(uintptr_t To, uintptr_t From, size_t Size) {
  struct Stretch {
    size_t Size;
    Shadow Held;
  };
  static thread_local auto &Stretches = *new std::vector<Stretch>;
  Stretches.clear();
  for (size_t Done = 0; Done < Size; Done += Stretches.back().Size) {
    size_t Count = stepAt(From + Done, Size - Done);
    const Page *In = find(From + Done);
    Stretches.push_back(
        {Count, load(From + Done, In && In->Cells ? Count : 1, 0)});
  }
  for (auto [Count, Held] : Stretches) {
    if (Held.isKnown() || Held.form() == Shadow::Bytes)
      fill(To, Count, Held);
    else
      store(To, Count, Held);
    To += Count;
  }
}

void ShadowMemory::forEach(
    uintptr_t Address, size_t Size,
    const std::function<void(size_t, size_t, Shadow)> &Visit) {
  size_t RunStart = 0, RunSize = 0;
  Shadow Run = {};
  auto Add = [&](auto &Self, size_t At, size_t Count, Shadow Held) -> void {
    if (Held.form() == Shadow::Pair) {
      Pieces::Halves Both = Cuts.halvesOf(Held);
      Self(Self, At, Both.Size, Both.Low);
      return Self(Self, At + Both.Size, Both.Size, Both.High);
    }
    if (RunSize && (At != RunStart + RunSize || Held != Run.after(RunSize)))
      Visit(RunStart, std::exchange(RunSize, 0), Run);
    if (Held.form() == Shadow::Bytes) {
      if (!RunSize)
        std::tie(RunStart, Run) = std::pair(At, Held);
      RunSize += Count;
    } else if (!Held.isKnown()) {
      Visit(At, Count, Held);
    }
  };
  for (size_t Done = 0, Count = 0; Done < Size; Done += Count) {
    uintptr_t At = Address + Done;
    const Page *In = find(At);
    Count = stepAt(At, Size - Done);
    Shadow Held = load(At, In && In->Cells ? Count : 1, 0);
    if (unsigned Width = bytesOf(Held.sort());
        Held.isPart() && Held.offset() == 0 && Width <= Size - Done) {
      uint64_t Bits = 0;
      std::memcpy(&Bits, reinterpret_cast<void *>(At), Width);
      if (load(At, Width, Bits) == Held.whole())
        std::tie(Held, Count) = std::pair(Held.whole(), Width);
    }
    Add(Add, Done, Count, Held);
  }
  if (RunSize)
    Visit(RunStart, RunSize, Run);
}

} // namespace gpuport::proof
