#include "Runtime/Proof/Tracer.h"

#include "Runtime/Checks/Checker.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Thread.h"

#include <cstring>
#include <sys/random.h>

namespace gpuport::proof {

using rt::Allocation;

Tracer *Tracer::Active = nullptr;

/// The program's own sources of chance are pinned.
static uint64_t newIdentity() {
  uint64_t Number = 0;
  if (getrandom(&Number, sizeof Number, 0) != sizeof Number)
    rt::stopUnsupported("a proof on a machine without random numbers");
  return Number;
}

Tracer::Tracer(Task Asked, uint64_t Seed, size_t InputBytes, std::string Place,
               uint64_t Limit)
    : Asked(Asked), Folder(std::move(Place)), Identity(newIdentity()),
      Uses(InputBytes), Terms(Seed, Cuts, Uses),
      Results(std::fopen((Folder + ShadowsName).c_str(), "we")), Room(Limit) {
  if (Asked == Task::Lines)
    Lines.emplace(Cuts);
  Active = this;
}

void Tracer::fill(const Allocation &Buffer, size_t Offset, size_t Size,
                  Shadow First) {
  Memory.fill(uintptr_t(Buffer.Start + Offset), Size, First);
  Whole.forget(Buffer);
}

void Tracer::copy(const Allocation &Buffer, size_t Offset, const void *From,
                  size_t Size) {
  Memory.copy(uintptr_t(Buffer.Start + Offset), uintptr_t(From), Size);
  Whole.forget(Buffer);
}

void Tracer::block(const Allocation &Buffer, size_t Offset, size_t Size) {
  uint64_t Unique = newUnique();
  fill(Buffer, Offset, Size, Shadow::bytes(Unique, Unique, Shadow::Blocked));
}

void Tracer::noteObstacle(Obstacle Why, const abi::Site *Where) {
  std::pair New(Why, Where);
  if (std::exchange(LastObstacle, New) == New && Obstacles)
    return;
  ++Obstacles;
  rt::writeJournal("obstacle",
                   rt::JsonObject().add("why", uint32_t(Why)).addSite(Where));
}

void Tracer::giveUp(Obstacle Why, const abi::Site *Where) {
  if (!Lines && !std::exchange(HasGivenUp, true))
    noteObstacle(Why, rt::userSite(Where));
}

void Tracer::noteEscape(Obstacle Why, const abi::Site *Where) {
  if (!std::exchange(HasEscaped, true))
    rt::writeJournal("escape",
                     rt::JsonObject().add("why", uint32_t(Why)).addSite(Where));
}

void Tracer::notePrint(const abi::Site *Where) {
  if (HasReadData)
    noteEscape(Obstacle::Printing, rt::userSite(Where));
}

void Tracer::beginLaunch(const rt::Launch &What) {
  Running = &What;
  Facts = nullptr;
  HasGivenUp = HasReadData = false;
  FaultsBefore = rt::countDoubtfulFindings();
  Updates.clear();
  MayHaveWritten.clear();
  for (std::span<char> Variable : rt::locateShared(What))
    clearLocal(Variable.data(), Variable.size());
}

void Tracer::enter(const KernelFacts &Known) {
  if (!std::exchange(Facts, &Known) && !Lines)
    Whole.begin(*Running, Known);
}

void Tracer::endLaunch(std::span<Allocation *const> Written) {
  Arms.abandon();
  if (rt::countDoubtfulFindings() != FaultsBefore)
    giveUp(Obstacle::Fault, Running->Op->Where);
  for (const Allocation *Buffer : Written)
    Whole.forget(*Buffer);
  if (!HasGivenUp || !Facts)
    return;
  OpaqueSum += Whole.conclude(Written, newUnique(), MayHaveWritten);
  for (const Allocation *Buffer : MayHaveWritten)
    Blamed[Buffer->Number] = Obstacles;
  if (Facts->MayPrint)
    notePrint(Running->Op->Where);
}

Shadow Tracer::choose(const Step &What, bool Holds, Shadow Condition, Shadow A,
                      Shadow B) {
  if (Condition.isKnown())
    return Holds ? A : B;
  ++Steps;
  return Lines ? Lines->combine(What.Where, What.Result,
                                {Condition, Holds ? A : B})
               : Terms.choose(Condition, A, B, What.Result);
}

/// Returns whether \p Address may be touched. Its check comes later.
bool Tracer::prepareStore(const abi::Site *Where, char *Address, Sort Type) {
  unsigned Size = bytesOf(Type);
  Allocation *Buffer = rt::Checker::get().locate(Address);
  if (Buffer ? Buffer->Freed || !Buffer->contains(Address, Size)
             : !rt::threads().isLocal(Address)) {
    giveUp(Obstacle::Fault, Where);
    return false;
  }
  if (!Arms.isInArm())
    return true;
  if (Buffer && Buffer->Kinds.firstUnwritten(Buffer->offsetOf(Address), Size))
    Memory.store(uintptr_t(Address), Size, Shadow::unset(Type));
  Arms.noteStore(Address, Type);
  return true;
}

void Tracer::store(const Step &What, char *Address, Shadow New, uint64_t Bits) {
  if (!prepareStore(What.Where, Address, What.Result))
    return;
  unsigned Size = bytesOf(What.Result);
  if (Lines)
    New = Lines->combine(What.Where, What.Result, {New});
  // Threads may store the same value together, but it must be the same for all
  // data. Otherwise the check is made to see a change.
  else if (std::memcmp(Address, &Bits, Size) == 0 &&
           !Terms.areEqual(Memory.load(uintptr_t(Address), Size, Bits),
                           New.isKnown() ? Shadow::known(Bits) : New,
                           What.Result))
    *Address ^= 1;
  Memory.store(uintptr_t(Address), Size, New);
}

void Tracer::update(const Step &What, char *Address, Shadow Operand) {
  if (!prepareStore(What.Where, Address, What.Result))
    return;
  uint64_t Kind =
      mix(uint64_t(What.Means == Meaning::Subtract ? Meaning::Add : What.Means),
          uint64_t(What.Result), What.Flags & IsUnsigned);
  if (Updates.try_emplace(Address, Kind).first->second != Kind)
    giveUp(Obstacle::Order, What.Where);
  unsigned Size = bytesOf(What.Result);
  uint64_t Bits = 0;
  std::memcpy(&Bits, Address, Size);
  Shadow Old = load(What, Address, Bits);
  Shadow New = Lines ? Lines->combine(What.Where, What.Result, {Old, Operand})
                     : apply(What, Old, Operand);
  // A GPU adds floats in any order, so no two runs make the same operations.
  if (New.flags() & Shadow::Rounded)
    New.Tag ^= Identity << Shadow::HashShift;
  Memory.store(uintptr_t(Address), Size, New);
}

void Tracer::move(const abi::Site *Where, char *To, const char *From,
                  size_t Size) {
  constexpr size_t Most = size_t{1} << 30;
  if (Size > Most)
    return giveUp(Obstacle::Fault, Where);
  Sort Unit = (uintptr_t(To) | Size) % 4 ? Sort::Int8 : Sort::Int32;
  for (size_t At = 0; Arms.isInArm() && At < Size; At += bytesOf(Unit))
    if (!prepareStore(Where, To + At, Unit))
      return;
  if (!From)
    return clearLocal(To, Size);
  HasReadData = true;
  Memory.copy(uintptr_t(To), uintptr_t(From), Size);
}

bool Tracer::fork(const abi::Site *Where, bool Holds, Shadow Condition) {
  if (Condition.isKnown())
    return false;
  if (Asked != Task::Trace || HasGivenUp) {
    giveUp(Obstacle::Branch, Where);
    return false;
  }
  ++ForkCount;
  Arms.begin(Condition, Holds);
  return true;
}

void Tracer::keep(KeptResult Which, const Allocation &Buffer, size_t Size) {
  std::vector<Cell> Cells;
  Memory.forEach(uintptr_t(Buffer.Start + Which.Offset), Size,
                 [&](size_t Offset, size_t Count, Shadow Held) {
                   if (Held.form() != Shadow::Bytes && !Lines)
                     Held = Terms.term(Held, Held.isPart() ? integerOf(Count)
                                                           : Held.sort());
                   Cells.push_back({Which.Offset + Offset, Count, Held});
                 });
  // A result that is not kept is not proved.
  if (!Results || Cells.size() * sizeof(Cell) > Room)
    return;
  Room -= Cells.size() * sizeof(Cell);
  Which.CellCount = Cells.size();
  auto Own = Blamed.find(Buffer.Number);
  Which.Obstacle = Own == Blamed.end() ? Obstacles : Own->second;
  std::fwrite(&Which, sizeof Which, 1, Results);
  std::fwrite(Cells.data(), sizeof(Cell), Cells.size(), Results);
}

void Tracer::finish() {
  bool IsWhole = Results && std::fflush(Results) == 0 && !std::ferror(Results);
  if (FILE *File = std::fopen((Folder + UsesName).c_str(), "we")) {
    std::fwrite(Uses.data(), 1, Uses.size(), File);
    std::fclose(File);
  }
  if (Lines)
    Lines->publish();
  for (auto [Type, Bits] : Terms.Thresholds)
    rt::writeJournal("threshold", rt::JsonObject()
                                      .add("sort", unsigned(Type))
                                      .add("bits", int64_t(Bits)));
  if (IsWhole)
    rt::writeJournal("traced", rt::JsonObject()
                                   .add("steps", Steps)
                                   .add("forks", ForkCount)
                                   .add("opaque", int64_t(OpaqueSum)));
}

} // namespace gpuport::proof
