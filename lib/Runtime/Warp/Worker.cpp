// How a worker runs blocks, and finds the memory that a site touches.

#include "Runtime/Warp/Worker.h"

#include "Runtime/Engine/BlockQueue.h"

#include <algorithm>
#include <utility>

namespace gpuport::rt::warp {

using abi::ValueKind;

thread_local constinit Worker *Worker::Current = nullptr;

static size_t linesFor(size_t Cells) { return Cells / CellsPerLine + 1; }

Worker::Worker(Attempt &Try, Arena &Room)
    : Try(Try), Room(Room), Width(Try.Code.Width),
      Group{{},
            Try.What.Block,
            Try.What.Grid,
            Try.What.DynamicSharedBytes,
            Try.What.Cooperative} {
  Room.reset();
  size_t Count = Try.Code.SiteCount;
  Routes = {reinterpret_cast<SiteRoute *>(Room.take(Count * sizeof(SiteRoute))),
            Count};
  for (unsigned Number = 0; Number < Count; ++Number) {
    SiteRoute &Route = *new (&Routes[Number]) SiteRoute;
    Route.Number = Number;
    Route.Site = Try.Code.Sites[Number];
    Route.MustStamp = Try.Chosen.MustStamp[Number];
  }
  if (Try.Counting)
    Counts.emplace(Try.Code, Try.What.Grid.volume(), Try.Counting->newTally(),
                   locateShared(Try.What));
  Frames = Room.take(Try.Gangs.size() * Try.Code.FrameBytes);
  unsigned Shift = Try.Chosen.Shared.Shift;
  for (std::span<char> Bytes : locateShared(Try.What)) {
    size_t Cells = (Bytes.size() + (1U << Shift) - 1) >> Shift;
    Shared.push_back(
        {Bytes, Room.takeZeroed<LineStamps>(linesFor(Cells)),
         Room.takeZeroed<ValueKind>(linesFor(Cells) * CellsPerLine), Cells});
  }
}

std::unique_ptr<Tally> Worker::takeTally() {
  for (const SiteRoute &Route : Routes)
    Counts->countRoute(Route.Number, Route);
  return Counts->finish();
}

void Worker::suspect() {
  Try.stop();
  _longjmp(Escape, 1);
}

void Worker::closeRoutes() {
  for (SiteRoute *Route : OpenRoutes)
    Route->Limit = 0;
  OpenRoutes.clear();
}

void Worker::beginBlock() {
  forgetLines();
  bool StartsClock = Time.Now > UINT32_MAX / 16;
  for (SharedVariable &Variable : Shared) {
    if (Variable.Kind != ValueKind::Unwritten)
      std::fill_n(Variable.Kinds, Variable.Cells, ValueKind::Unwritten);
    Variable = {Variable.Bytes, Variable.Stamps, Variable.Kinds,
                Variable.Cells};
    if (StartsClock)
      std::fill_n(Variable.Stamps, linesFor(Variable.Cells), LineStamps{});
  }
  if (!StartsClock)
    return;
  Time = {};
  for (SiteRoute &Route : Routes)
    Route.OpenIn = 0;
}

void Worker::runBlock() {
  const abi::WarpKernel &Code = Try.Code;
  bool StampsLastForGang = !(Code.Flags & abi::HasBarriers);
  beginBlock();
  BlockStart = Time.Now;
  Trace.beginBlock();
  uint32_t From = 0;
  do {
    Time.Epoch = Time.Now;
    closeRoutes();
    uint32_t Reached = 0;
    char *Frame = Frames;
    for (const abi::Gang &Self : Try.Gangs) {
      Running = &Self;
      Time.Turn = Time.Now;
      Present = Moment(Time, BlockStart);
      if (StampsLastForGang)
        forgetLines();
      uint32_t Own = Code.RunGang(Try.What.Arguments, &Group, &Self,
                                  Routes.data(), Frame, From);
      if (Self.Rank && Own != Reached)
        suspect();
      Reached = Own;
      Frame += Code.FrameBytes;
      if (OrderedLanes) {
        releaseAtomics();
        OrderedLanes = 0;
      }
      HasMetInPart = false;
      tick();
    }
    LastVotes = std::exchange(Votes, 0);
    From = Reached;
  } while (From);
}

bool Worker::run(uint64_t First, uint64_t End) {
  Current = this;
  if (_setjmp(Escape))
    return false;
  FirstOfRun = First;
  uint64_t Linear = First;
  if (!forEachBlock(First, End, Group, [&] {
        if (Counts)
          Counts->beginBlock(Linear++);
        runBlock();
        if (!Try.HasEndedBlock.load(std::memory_order_relaxed))
          Try.HasEndedBlock = true;
        return !Try.hasStopped();
      }))
    return false;
  Try.GlobalAtomics.finish(First, End, Released);
  return true;
}

SharedVariable *Worker::findShared(uint64_t Address) {
  for (SharedVariable &Variable : Shared)
    if (Address - uintptr_t(Variable.Bytes.data()) < Variable.Bytes.size())
      return &Variable;
  return nullptr;
}

BufferView *Worker::findView(const Allocation &Memory) {
  for (BufferView &View : Views)
    if (&View.Whole.Memory == &Memory)
      return &View;
  return nullptr;
}

/// How many aligned places a site's test of its route may pass.
static uint64_t limitOf(const SiteRoute &Route) {
  const abi::WarpSite &Site = Route.Site;
  if (Route.Size < Site.Span || Route.Start % Site.Alignment)
    return 0;
  return (Route.Size - Site.Span) / Site.Alignment + 1;
}

/// Returns false if the site may not use it in the way that was planned.
bool Worker::enterBuffer(SiteRoute &Route, Allocation &Memory) {
  const abi::WarpSite &Site = Route.Site;
  std::scoped_lock Guard(Try.Lock);
  BufferView *View = findView(Memory);
  Route.View = View ? View : &Views.emplace_back(Try.bufferOf(Memory));
  Buffer &Whole = Route.View->Whole;
  Route.ChecksReads = Site.Flags & abi::SiteReads && !Whole.IsWhollyWritten;
  Route.Mode = SiteRoute::Stamping;
  Whole.IsRead |= bool(Site.Flags & abi::SiteReads);
  Whole.HasAtomics |= bool(Site.Flags & abi::SiteIsAtomic);
  // A footprint must tell each byte apart, and has no atomics of a block's
  // scope.
  if (Whole.NeedsFootprint) {
    unsigned &Shift = Try.Better.Global.Shift;
    Shift =
        std::min<unsigned>(Shift, std::countr_zero(Site.Size | Site.Alignment));
    if (Shift < Route.Shift || Site.Flags & abi::SiteHasBlockScope)
      return false;
  }

  if (Site.Flags & abi::SiteWrites) {
    Route.View->HasWrites = true;
    if (!std::exchange(Whole.IsWritten, true))
      Whole.Saved = decltype(Whole.Saved)(Memory.Size / PageBytes + 1);
    if (Route.How == Touch::Agree) {
      Agreement Own(Site.Operand, Site.Size);
      Whole.Agreed = Whole.Agreed.value_or(Own);
      Route.How = Whole.Agreed == Own ? Touch::Agree : Touch::Write;
    }
    if (Route.How == Touch::Update &&
        Try.Chosen.Global.Order == AtomicOrder::Deferred) {
      Route.Mode = SiteRoute::Marking;
      Whole.HasDeferredAtomics = true;
    }
  } else if (!Route.MustStamp) {
    Route.Mode = Route.ChecksReads || Whole.NeedsFootprint ? SiteRoute::Marking
                                                           : SiteRoute::Open;
    if (!std::ranges::count(Whole.UnstampedSites, Route.Number))
      Whole.UnstampedSites.push_back(Route.Number);
  }

  if (Route.Mode == SiteRoute::Open)
    Route.Limit = Route.OpenLimit;
  else if (!Route.View->Directory.data())
    Route.View->Directory = ZeroedArray<Page *>(Memory.Size / PageBytes + 1);
  Route.Directory = Route.View->Directory.data();
  Route.LineBits = std::countr_zero(PageBytes / CellsPerLine) - Route.Shift;
  // Between blocks, an atomic of a block's scope is a plain write.
  Touch Outward =
      Site.Flags & abi::SiteHasBlockScope ? Touch::Write : Route.How;
  Route.UseOfCell = useOf(1, Outward);
  Route.RacingWithCell = racingWith(1, Outward);
  if (Route.Mode != SiteRoute::Open && Site.Size == 1U << Route.Shift &&
      Site.Alignment >= Site.Size && Route.Start % Site.Size == 0)
    Route.PlainStride = Site.Size;
  if (Route.ChecksReads && Try.Chosen.CountsUnwritten &&
      canCountUnwritten(Route)) {
    Route.CountsUnwritten = true;
    Route.ChecksReads = false;
    Route.PlainStride = UINT32_MAX;
  }
  if (!Whole.IsWritten || Whole.UnstampedSites.empty())
    return true;
  for (unsigned Number : Whole.UnstampedSites)
    Try.Better.MustStamp[Number] = true;
  return false;
}

void Worker::findRoute(SiteRoute &Route, uint64_t Origin) {
  Route.Origin = Origin;
  if (Origin - Route.Start < Route.Size)
    return;
  uint32_t Flags = Route.Site.Flags;
  auto Enter = [&](const char *Start, size_t Size, unsigned Shift) {
    static_cast<abi::Route &>(Route) = {uintptr_t(Start), Size, 0};
    Route.Shift = Shift;
    Route.OpenLimit = limitOf(Route);
    Route.OpenIn = 0;
    Route.CountsUnwritten = false;
    Route.PlainStride = UINT32_MAX;
    Route.How = Flags & abi::SiteIsAtomic         ? Touch::Update
                : Flags & abi::SiteStoresConstant ? Touch::Agree
                : Flags & abi::SiteWrites         ? Touch::Write
                                                  : Touch::Read;
    // Cells are counted from the start, and a write must cover whole ones.
    if (Flags & abi::SiteWrites && Route.Start % (1U << Shift))
      suspect();
  };

  if (SharedVariable *Variable = findShared(Origin)) {
    if (!(Flags & abi::SiteMayBeShared))
      suspect();
    Enter(Variable->Bytes.data(), Variable->Bytes.size(),
          Try.Chosen.Shared.Shift);
    Route.Mode = SiteRoute::InShared;
    Route.Variable = Variable;
    return;
  }
  Allocation *Memory = findAllocation(reinterpret_cast<void *>(Origin));
  if (!Memory || Memory->Freed || !(Flags & abi::SiteMayBeGlobal) ||
      (Flags & abi::SiteWrites && Memory->Kind == MemoryKind::ConstantVariable))
    suspect();
  if (Route.Start == uintptr_t(Memory->Start))
    return;
  Enter(Memory->Start, Memory->Size, Try.Chosen.Global.Shift);
  if (!enterBuffer(Route, *Memory))
    suspect();
}

Page &Worker::addPage(BufferView &View, size_t Index) {
  size_t Count = PageBytes / CellsPerLine >> Try.Chosen.Global.Shift;
  auto *New = new (Room.take(sizeof(Page))) Page{
      Index, Room.takeZeroed<LineUse>(Count), Room.takeZeroed<uint32_t>(Count)};
  View.Pages.push_back(New);
  return *(View.Directory[Index] = New);
}

void Worker::growLines() {
  // A block that needs more would take less memory on fibers.
  constexpr size_t MostLines = size_t{1} << 23;
  if (Lines.size() >= MostLines)
    suspect();
  Lines.resize(std::max<size_t>(2 * Lines.size(), 64));
}

void Worker::noteKind(Page &In, size_t Line, CellMask Cells, ValueKind Kind) {
  if (In.Kind == ValueKind::Unwritten) {
    In.Kind = Kind;
    return;
  }
  if (In.Kind != Page::SeveralKinds) {
    size_t Count = PageBytes >> Try.Chosen.Global.Shift;
    In.CellKinds = reinterpret_cast<ValueKind *>(Room.take(Count));
    std::fill_n(In.CellKinds, Count, ValueKind{In.Kind});
    In.Kind = Page::SeveralKinds;
  }
  forEachLane(Cells, [&](unsigned Cell) {
    In.CellKinds[Line * CellsPerLine + Cell] = Kind;
  });
}

/// Lets a site use its shared variable without stamps until the next barrier,
/// if nothing has used it in another way since the last.
bool Worker::tryToOpen(SiteRoute &Route) {
  SharedVariable &Variable = *Route.Variable;
  bool Reads = Route.How == Touch::Read;
  if ((Reads ? Variable.WrittenIn : Variable.StampedIn) == Time.Epoch ||
      (Variable.OpenIn == Time.Epoch && Variable.OpenFor != Route.How) ||
      Variable.IncompleteIn == Time.Epoch ||
      (!Reads && Variable.Kind != Route.Site.Kind))
    return false;
  if (!Variable.IsWhollyWritten &&
      std::memchr(Variable.Kinds, 0, Variable.Cells)) {
    Variable.IncompleteIn = Time.Epoch;
    return false;
  }
  Variable.IsWhollyWritten = true;
  Route.OpenIn = Variable.OpenIn = Time.Epoch;
  Variable.OpenFor = Route.How;
  open(Route);
  return true;
}

void Worker::open(SiteRoute &Route) {
  Route.Limit = Route.OpenLimit;
  OpenRoutes.push_back(&Route);
}

/// Makes the checks that following the trace has left out.
void Worker::catchUp() {
  Clock Own = Time;
  abi::ValueKind Kind = LastKind;
  Time.Epoch = 0;
  for (const SharedAccess &Old : Trace.leave()) {
    Clock Then = Old.When.clock(BlockStart);
    if (std::exchange(Time, Then).Epoch != Then.Epoch)
      closeRoutes();
    follow(*Old.Route, Old.Origin);
    checkRoutedRow(*Old.Route, Old.Base, Old.Stride, Old.Lanes);
  }
  if (std::exchange(Time, Own).Epoch != Own.Epoch)
    closeRoutes();
  LastKind = Kind;
}

[[gnu::noinline]] void Worker::checkNewSharedRow(SiteRoute &Route,
                                                 uint64_t Origin, uint64_t Base,
                                                 uint64_t Stride,
                                                 LaneMask Lanes) {
  if (Trace.isFollowed())
    catchUp();
  follow(Route, Origin);
  size_t WereOpen = OpenRoutes.size();
  checkRoutedRow(Route, Base, Stride, Lanes);
  Trace.add({&Route, Origin, Base, Lanes, Present, uint32_t(Stride),
             OpenRoutes.size() > WereOpen});
}

[[gnu::noinline]] void Worker::reopen(SiteRoute &Route, uint64_t Origin) {
  follow(Route, Origin);
  open(Route);
}

GPUPORT_INLINE inline void
Worker::checkSharedRow(SiteRoute &Route, uint64_t Origin, uint64_t Base,
                       uint64_t Stride, LaneMask Lanes) {
  const SharedAccess *Same = Trace.follow(Route, Origin, Base, Lanes, Present);
  if (!Same)
    return checkNewSharedRow(Route, Origin, Base, Stride, Lanes);
  LastKind = Route.Site.Kind;
  if (Same->Opens)
    reopen(Route, Origin);
}

void Worker::stampOpenSites(const SharedVariable &Variable) {
  {
    std::scoped_lock Guard(Try.Lock);
    // A site that has moved on to another variable may have been at this one.
    for (const SiteRoute *Route : OpenRoutes)
      if (Route->Variable == &Variable ||
          Route->Site.Flags & abi::SiteMayBeGlobal)
        Try.Better.MustStamp[Route->Number] = true;
    if (Try.Better == Try.Chosen)
      for (const SiteRoute *Route : OpenRoutes)
        Try.Better.MustStamp[Route->Number] = true;
  }
  suspect();
}

void Worker::stopDeferringShared() {
  {
    std::scoped_lock Guard(Try.Lock);
    Try.Better.Shared.Order = AtomicOrder::AtOnce;
  }
  suspect();
}

extern "C" {

[[noreturn]] void __gpuport_warp_suspect() { Worker::current().suspect(); }

void __gpuport_warp_check_shared_row(SiteRoute *Route, uint64_t Origin,
                                     uint64_t Base, uint64_t Stride,
                                     LaneMask Lanes) {
  Worker::current().checkSharedRow(*Route, Origin, Base, Stride, Lanes);
}

void __gpuport_warp_vote(LaneMask Lanes) { Worker::current().vote(Lanes); }

uint32_t __gpuport_warp_votes() { return Worker::current().votes(); }
}

} // namespace gpuport::rt::warp
