// A copy gives its destination the kinds of its source, where those are known.

#include "Runtime/Warp/Worker.h"

namespace gpuport::rt::warp {

using abi::ValueKind;

static ValueKind kindOfCell(const Page &In, size_t Cell) {
  return In.Kind == Page::SeveralKinds ? In.CellKinds[Cell] : In.Kind;
}

/// The kind of one byte or more, or Page::SeveralKinds. They have been read.
ValueKind Worker::kindAt(uint64_t Address, size_t Bytes) {
  std::optional<ValueKind> Only;
  auto ForEachCell = [&](size_t Offset, unsigned Shift, auto KindOf) {
    for (size_t End = Offset + Bytes; Offset < End;) {
      size_t Next = std::min(End, ((Offset >> Shift) + 1) << Shift);
      ValueKind Own = KindOf(Offset, Next - Offset);
      Only = Only.value_or(Own) == Own ? Own : Page::SeveralKinds;
      Offset = Next;
    }
    return *Only;
  };
  if (SharedVariable *Variable = findShared(Address)) {
    unsigned Shift = Try.Chosen.Shared.Shift;
    return ForEachCell(Address - uintptr_t(Variable->Bytes.data()), Shift,
                       [&](size_t Offset, size_t) {
                         return Variable->Kinds[Offset >> Shift];
                       });
  }
  const Allocation *Memory = findAllocation(reinterpret_cast<void *>(Address));
  const BufferView *View = Memory ? findView(*Memory) : nullptr;
  if (!View || !Memory->contains(reinterpret_cast<void *>(Address), Bytes))
    return Page::SeveralKinds;
  unsigned Shift = Try.Chosen.Global.Shift;
  return ForEachCell(
      Address - uintptr_t(Memory->Start), Shift,
      [&](size_t Offset, size_t Count) {
        const Page *In =
            View->Pages.empty() ? nullptr : View->Directory[Offset / PageBytes];
        size_t Cell = Offset % PageBytes >> Shift;
        if (In && writtenCellsOf(In->Lines[Cell / CellsPerLine]) >>
                          Cell % CellsPerLine &
                      1)
          return kindOfCell(*In, Cell);
        return Memory->Kinds.onlyKind(Offset, Count)
            .value_or(Page::SeveralKinds);
      });
}

/// The cell at \p Address has just been written.
void Worker::setKind(uint64_t Address, ValueKind Kind) {
  if (SharedVariable *Variable = findShared(Address)) {
    size_t Offset = Address - uintptr_t(Variable->Bytes.data());
    Variable->Kinds[Offset >> Try.Chosen.Shared.Shift] = Kind;
    Variable->Kind = Page::SeveralKinds;
    return;
  }
  const Allocation &Memory = *findAllocation(reinterpret_cast<void *>(Address));
  size_t Offset = Address - uintptr_t(Memory.Start);
  size_t Cell = Offset % PageBytes >> Try.Chosen.Global.Shift;
  noteKind(*findView(Memory)->Directory[Offset / PageBytes],
           Cell / CellsPerLine, 1U << Cell % CellsPerLine, Kind);
}

/// The kind of all that the lanes copy, if that is quickly seen.
std::optional<ValueKind> Worker::onlyKindOf(const abi::AccessData &Data,
                                            LaneMask Lanes) {
  uint64_t First = Data.Others[std::countr_zero(Lanes)];
  std::span<char> Bytes;
  ValueKind Kind = Page::SeveralKinds;
  if (SharedVariable *Variable = findShared(First)) {
    endTrace();
    Bytes = Variable->Bytes;
    Kind = Variable->Kind;
  } else if (Allocation *Memory =
                 findAllocation(reinterpret_cast<void *>(First))) {
    BufferView *View = findView(*Memory);
    if (!View || View->HasWrites)
      return std::nullopt;
    if (!View->FirstKind)
      View->FirstKind =
          Memory->Kinds.onlyKind(0, Memory->Size).value_or(Page::SeveralKinds);
    Bytes = {Memory->Start, Memory->Size};
    Kind = *View->FirstKind;
  }
  bool AreInside = Kind != Page::SeveralKinds;
  forEachLane(Lanes, [&](unsigned Lane) {
    AreInside &= Data.Others[Lane] - uintptr_t(Bytes.data()) < Bytes.size();
  });
  return AreInside ? std::optional(Kind) : std::nullopt;
}

void Worker::copyKinds(const abi::AccessData &Data, uint32_t Size,
                       LaneMask Lanes) {
  auto IsNews = [&](ValueKind Kind) {
    return Kind > ValueKind::Bytes && Kind != LastKind;
  };
  std::optional<ValueKind> Only = onlyKindOf(Data, Lanes);
  if (Only && !IsNews(*Only))
    return;
  endTrace();
  forEachLane(Lanes, [&](unsigned Lane) {
    uint64_t To = Data.Addresses[Lane], From = Data.Others[Lane];
    const SpacePlan &Space =
        findShared(To) ? Try.Chosen.Shared : Try.Chosen.Global;
    size_t Step = size_t{1} << Space.Shift;
    // The kinds of a copy onto itself depend on the order of its bytes.
    if (To - From < Size || From - To < Size)
      suspect();
    for (size_t Offset = 0; Offset < Size; Offset += Step) {
      ValueKind Kind = Only ? *Only : kindAt(From + Offset, Step);
      if (Kind == Page::SeveralKinds)
        suspect();
      if (IsNews(Kind))
        setKind(To + Offset, Kind);
    }
  });
}

extern "C" void __gpuport_warp_copy_kinds(const abi::AccessData *Data,
                                          uint32_t Size, LaneMask Lanes) {
  Worker::current().copyKinds(*Data, Size, Lanes);
}

} // namespace gpuport::rt::warp
