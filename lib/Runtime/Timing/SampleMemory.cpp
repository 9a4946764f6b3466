#include "Runtime/Timing/SampleMemory.h"

#include "Runtime/Timing/Evaluate.h"

#include <cstring>

namespace gpuport::rt::timing {
namespace {

uint64_t readWithin(std::span<const char> Memory, uint64_t Offset,
                    unsigned Bytes) {
  uint64_t Value = 0;
  if (Offset < Memory.size() && Bytes <= Memory.size() - Offset)
    std::memcpy(&Value, &Memory[Offset], Bytes);
  return Value;
}

uintptr_t startOf(const abi::Range &Part) { return uintptr_t(Part.Start); }

} // namespace

SampleMemory::SampleMemory(const Launch &What, const sketch::Header &Sketch)
    : What(What), Sketch(Sketch),
      Shared(Sketch.SharedBytes + What.DynamicSharedBytes) {}

const Allocation *SampleMemory::find(const void *Address, unsigned Bytes) {
  const Allocation *Found = findAllocation(Address);
  return Found && !Found->Freed && Found->Kind != MemoryKind::Shared &&
                 Found->contains(Address, Bytes)
             ? Found
             : nullptr;
}

char *SampleMemory::ownMemory(uint64_t Address, unsigned Bytes,
                              unsigned Thread) {
  uint64_t Segment = Address & sketch::SegmentMask, Offset = uint32_t(Address);
  if (Segment == sketch::SharedSegment && Offset + Bytes <= Shared.size())
    return &Shared[Offset];
  constexpr uint64_t MostLocalBytes = 16384;
  uint64_t Frame = std::min<uint64_t>(Sketch.LocalBytes, MostLocalBytes);
  if (Segment != sketch::LocalSegment || Offset + Bytes > Frame)
    return nullptr;
  Local.resize(Frame * What.Block.volume());
  return &Local[Thread * Frame + Offset];
}

uint64_t SampleMemory::read(uint64_t Address, unsigned Bytes, unsigned Thread) {
  if (const char *Own = ownMemory(Address, Bytes, Thread))
    return readWithin({Own, Bytes}, 0, Bytes);
  uint64_t Segment = Address & sketch::SegmentMask, Offset = uint32_t(Address);
  if (Segment == sketch::LiteralSegment)
    return readWithin(Sketch[Sketch.Literals], Offset, Bytes);
  if (uint64_t Place = (Address - Segment) >> 32;
      Segment == sketch::ArgumentSegment && Place < What.Code->ParameterCount) {
    auto [Start, Size] = What.Code->Parameters[Place];
    return readWithin({static_cast<const char *>(What.Arguments) + Start, Size},
                      Offset, Bytes);
  }
  if (Segment)
    return 0;
  if (!allocationAt(Address, Bytes)) {
    HasStrayed = true;
    return 0;
  }

  const auto *Start = reinterpret_cast<const char *>(Address);
  uint64_t Into = DataRead.empty() ? 0 : Address - startOf(DataRead.back());
  if (!DataRead.empty() && Into <= DataRead.back().Size)
    DataRead.back().Size = std::max(DataRead.back().Size, Into + Bytes);
  else
    DataRead.push_back({Start, Bytes});
  uint64_t Value = readWithin({Start, Bytes}, 0, Bytes);
  auto Newer = Written.find(Address / 8);
  if (Newer == Written.end())
    return Value;
  unsigned Shift = Address % 8 * 8;
  uint64_t Mask = Newer->second.Mask >> Shift & maskOf(8 * Bytes);
  return (Value & ~Mask) | (Newer->second.Value >> Shift & Mask);
}

void SampleMemory::write(uint64_t Address, unsigned Bytes, unsigned Thread,
                         uint64_t Value) {
  if (char *Own = ownMemory(Address, Bytes, Thread)) {
    std::memcpy(Own, &Value, Bytes);
    return;
  }
  unsigned Shift = Address % 8 * 8;
  uint64_t Mask = maskOf(8 * Bytes) << Shift;
  Word &Kept = Written[Address / 8];
  Kept = {(Kept.Value & ~Mask) | (Value << Shift & Mask), Kept.Mask | Mask};
}

std::vector<abi::Range> SampleMemory::takeDataRead() {
  std::ranges::sort(DataRead, {}, startOf);
  std::vector<abi::Range> Merged;
  for (const abi::Range &Part : DataRead) {
    uint64_t Into = Merged.empty() ? 0 : startOf(Part) - startOf(Merged.back());
    if (!Merged.empty() && Into < Merged.back().Size)
      Merged.back().Size = std::max(Merged.back().Size, Into + Part.Size);
    else
      Merged.push_back(Part);
  }
  return Merged;
}

} // namespace gpuport::rt::timing
