#include "Runtime/Proof/OpaqueLaunch.h"

#include <cstring>
#include <string_view>

namespace gpuport::proof {

using rt::Allocation;

const OpaqueLaunch::Digest &OpaqueLaunch::digestOf(Allocation &Buffer) {
  auto [Entry, IsNew] = Digests.try_emplace(Buffer.Number);
  Digest &Whole = Entry->second;
  if (!IsNew)
    return Whole;
  Whole.add(Buffer.Kinds.firstUnwritten(0, Buffer.Size).value_or(Buffer.Size));
  size_t Done = 0;
  auto AddKnownUpTo = [&](size_t End) {
    Whole.add(mix(
        End, std::hash<std::string_view>()({Buffer.Start + Done, End - Done})));
  };
  Memory.forEach(uintptr_t(Buffer.Start), Buffer.Size,
                 [&](size_t Offset, size_t Size, Shadow Held) {
                   AddKnownUpTo(Offset);
                   Done = Offset + Size;
                   if (Held.form() != Shadow::Bytes)
                     Held = Terms.term(Held, Held.isPart() ? integerOf(Size)
                                                           : Held.sort());
                   Whole.add(mix(Size, Held.form(), uint64_t(Held.sort())));
                   Whole.add({Held.hash(), Held.Value, Held.flags()});
                 });
  AddKnownUpTo(Buffer.Size);
  return Whole;
}

void OpaqueLaunch::reach(const void *Address, Allocation &Buffer,
                         bool IsWritten) {
  auto Known = std::ranges::find(Reached, &Buffer,
                                 &std::pair<Allocation *, bool>::first);
  if (Identity) {
    Identity->add(mix(Known - Reached.begin(), Buffer.offsetOf(Address)));
    Identity->add(digestOf(Buffer));
  }
  if (Known == Reached.end())
    Reached.emplace_back(&Buffer, IsWritten);
  else
    Known->second |= IsWritten;
}

void OpaqueLaunch::begin(const rt::Launch &What, const KernelFacts &Facts) {
  Reached.clear();
  Identity.reset();
  Strays = Facts.Strays;
  Digest Shape;
  for (abi::Dim3 Size : {What.Grid, What.Block})
    Shape.add(mix(Size.X, Size.Y, Size.Z));
  Shape.add(mix(Facts.Fingerprint, What.DynamicSharedBytes, What.Cooperative));
  if (Facts.Fingerprint && Facts.MayMeetObstacle && !Strays)
    Identity = Shape;

  auto Take = [&](const void *Address, bool IsUsed, bool IsWritten) {
    if (Allocation *Buffer = rt::findAllocation(Address);
        Buffer && !Buffer->Freed && Buffer->contains(Address, 0))
      return reach(Address, *Buffer, IsWritten);
    // An index can lead from anywhere into a buffer.
    Strays |= IsUsed && Address;
    if (Identity)
      Identity->add(uintptr_t(Address));
  };
  for (auto [Offset, Size] :
       std::span(What.Code->Parameters, What.Code->ParameterCount))
    for (uint32_t At = Offset; At < Offset + Size; At += sizeof(void *)) {
      uintptr_t Word = 0;
      std::memcpy(&Word, static_cast<const char *>(What.Arguments) + At,
                  std::min<size_t>(sizeof Word, Offset + Size - At));
      auto IsIn = [&](uint64_t Words) {
        return At / sizeof Word >= 64 || Words >> At / sizeof Word & 1;
      };
      Take(reinterpret_cast<void *>(Word), IsIn(Facts.UsedArguments),
           IsIn(Facts.WrittenArguments));
    }
  for (auto [Address, IsWritten] :
       std::span(Facts.Variables, Facts.VariableCount))
    Take(Address, /*IsUsed=*/true, IsWritten);
  if (Strays)
    Identity.reset();
}

uint64_t OpaqueLaunch::conclude(std::span<Allocation *const> Written,
                                uint64_t Unique,
                                std::vector<Allocation *> &Changed) {
  auto Replace = [&](Allocation &Buffer, Digest From, uint64_t Number) {
    From.add(Number);
    Memory.fill(
        uintptr_t(Buffer.Start), Buffer.Size,
        Shadow::bytes(From.Hash, From.Value,
                      (From.Flags & Shadow::Rounded) | Shadow::Blocked));
    forget(Buffer);
    Changed.push_back(&Buffer);
  };
  Digest Alone = {Unique, Unique};
  for (Allocation *Buffer : Strays
                                ? rt::liveAllocations()
                                : std::vector(Written.begin(), Written.end()))
    if (!Buffer->Freed)
      Replace(*Buffer, Alone, Buffer->Number);
  for (size_t Index = 0; Index < Reached.size(); ++Index)
    if (Reached[Index].second)
      Replace(*Reached[Index].first, Identity.value_or(Alone), ~Index);
  return Identity.value_or(Alone).Value;
}

} // namespace gpuport::proof
