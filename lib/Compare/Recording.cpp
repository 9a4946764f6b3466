#include "Compare/Recording.h"

#include "Support/Error.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cstring>

using namespace llvm;

namespace gpuport {
namespace {

using record::EntryType;

constexpr uint64_t LargestBuffer = uint64_t{1} << 48;

/// Takes \p Size bytes of fields from the front of \p Rest. Those that are
/// missing read as 0.
template <typename Fields>
Fields take(StringRef &Rest, size_t Size = sizeof(Fields)) {
  Fields Value = {};
  StringRef Bytes = Rest.take_front(Size);
  memcpy(static_cast<void *>(&Value), Bytes.data(), Bytes.size());
  Rest = Rest.substr(Size);
  return Value;
}

StringRef takeText(StringRef &Rest) {
  auto [Text, After] = Rest.split('\0');
  Rest = After;
  return Text;
}

class Reader {
public:
  Reader(Recording &Run, uint32_t Version)
      : Run(Run), Whole(Run.File->getBuffer()), Version(Version) {}

  /// Returns false if an entry makes no sense.
  bool readEntries(StringRef Rest);

private:
  void readEntry(EntryType Type, StringRef Rest);
  Recording::Span resolve(const record::Snapshot &Data);
  const char *contents(uint64_t At, uint64_t Size);

  Recording &Run;
  StringRef Whole;
  uint32_t Version;
  size_t FlushedPrints = 0;
  std::map<uint64_t, uint64_t> BufferSizes;
  std::map<StringRef, uint64_t> LaunchNames;
  bool Damaged = false, Overflowed = false;
};

const char *Reader::contents(uint64_t At, uint64_t Size) {
  Damaged |= At && (At > Whole.size() || Size > Whole.size() - At);
  return At && !Damaged ? Whole.data() + At : nullptr;
}

Recording::Span Reader::resolve(const record::Snapshot &Data) {
  auto Found = Run.Buffers.find(Data.Buffer);
  Damaged |= Found == Run.Buffers.end() || Data.Offset > Found->second.Size ||
             Data.Size > Found->second.Size - Data.Offset ||
             Data.OnlyKind > uint64_t(abi::ValueKind::Pointer);
  if (Damaged)
    return {};
  return {&Found->second,
          Data.Offset,
          Data.Size,
          Data.Digest,
          contents(Data.BytesAt, Data.Size),
          reinterpret_cast<const abi::ValueKind *>(
              contents(Data.KindsAt, Data.Size)),
          abi::ValueKind(Data.OnlyKind)};
}

void Reader::readEntry(EntryType Type, StringRef Rest) {
  if (Run.Launches.empty() &&
      (Type == EntryType::Argument || Type == EntryType::Written)) {
    Damaged = true;
    return;
  }
  switch (Type) {
  case EntryType::Process:
    Run.Process = take<record::Process>(Rest);
    return;
  case EntryType::Buffer: {
    Recording::Buffer New = {take<record::Buffer>(Rest), takeText(Rest),
                             takeText(Rest)};
    Damaged |= New.Size > LargestBuffer;
    New.RankByName = Run.BufferNames[New.Name]++;
    New.RankBySize = BufferSizes[New.Size]++;
    Run.BuffersByAddress[New.Start] = &(Run.Buffers[New.Number] = New);
    return;
  }
  case EntryType::Launch:
    Run.Launches.push_back({take<record::Launch>(Rest), takeText(Rest),
                            takeText(Rest), takeText(Rest)});
    Run.Launches.back().Rank = LaunchNames[Run.Launches.back().Name]++;
    return;
  case EntryType::Argument: {
    auto [Parameter, Buffer, Offset] = take<record::Argument>(Rest);
    Run.Buffers[Buffer].Uses.insert(
        {{Run.Launches.back().Symbol, Parameter}, Offset});
    return;
  }
  case EntryType::Written:
    Run.Launches.back().Written.push_back(
        resolve(take<record::Written>(Rest).Data));
    return;
  case EntryType::Result: {
    auto Fields = take<record::Result>(
        Rest, Version == 1 ? offsetof(record::Result, Moment)
                           : sizeof(record::Result));
    Damaged |= Fields.Writer > Run.Launches.size() ||
               Fields.UsedFrom < Fields.Data.Offset ||
               Fields.UsedTo < Fields.UsedFrom ||
               Fields.UsedTo - Fields.Data.Offset > Fields.Data.Size;
    Run.Results.push_back({Fields, resolve(Fields.Data), takeText(Rest)});
    return;
  }
  case EntryType::Print: {
    auto [Thread, Size] = take<record::Print>(
        Rest, Version == 1 ? offsetof(record::Print, TextSize)
                           : sizeof(record::Print));
    Rest = Rest.substr(0, Rest.size() - 1);
    if (Version == 1)
      Run.Prints.push_back({Run.Launches.size(), Thread, Rest, Rest});
    else
      Run.Prints.push_back({Run.Launches.size(), Thread, Rest.take_front(Size),
                            Rest.substr(Size).substr(1)});
    return;
  }
  case EntryType::Wording:
    take<record::Wording>(Rest);
    Run.Wordings.push_back({takeText(Rest), takeText(Rest)});
    return;
  case EntryType::Clocks:
    Run.ClockReadings = take<record::Clocks>(Rest).Readings;
    return;
  case EntryType::Contents:
    return;
  case EntryType::Flush:
    FlushedPrints = Run.Prints.size();
    return;
  case EntryType::End:
    Run.Complete = true;
    return;
  case EntryType::Overflow:
    Overflowed = true;
    return;
  }
  Damaged = true;
}

bool Reader::readEntries(StringRef Rest) {
  // A crash cuts the last entry short. What came before it is still good.
  while (!Damaged && Rest.size() >= sizeof(record::EntryHeader)) {
    auto [Type, Size] = take<record::EntryHeader>(Rest);
    if (Size > Rest.size())
      break;
    readEntry(Type, Rest.take_front(Size));
    Rest = Rest.drop_front(Size);
  }
  if (Damaged)
    return false;
  for (Recording::Result &Each : Run.Results) {
    Each.Contents.In = &Each;
    Run.ResultsByMoment.insert(
        {{Each.Data.Buffer, Each.isCopied(), Each.Moment, Each.Data.Offset},
         &Each});
  }
  Run.Prints.resize(FlushedPrints);
  Run.Complete &= !Overflowed && Rest.empty();
  return true;
}

} // namespace

Recording::Span Recording::Span::slice(uint64_t From, uint64_t Count) const {
  assert(From + Count <= Size);
  return {Of,
          Offset + From,
          Count,
          Count == Size ? Digest : 0,
          Bytes ? Bytes + From : nullptr,
          Kinds ? Kinds + From : nullptr,
          OnlyKind,
          In};
}

bool Recording::Span::holds(abi::ValueKind Kind) const {
  return Kinds ? memchr(Kinds, int(Kind), Size) != nullptr : OnlyKind == Kind;
}

uint64_t sizeOf(ArrayRef<Recording::Span> Data) {
  uint64_t Size = 0;
  for (const Recording::Span &Part : Data)
    Size += Part.Size;
  return Size;
}

Expected<Recording> Recording::read(StringRef Path) {
  auto Mapped = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!Mapped)
    return cannotTell("the run left no record: " + Mapped.getError().message());
  return read(std::move(*Mapped));
}

Expected<Recording> Recording::read(std::unique_ptr<MemoryBuffer> Bytes) {
  Recording Run = {.File = std::move(Bytes)};
  StringRef Rest = Run.File->getBuffer();
  bool HasHeader = Rest.size() >= sizeof(record::FileHeader);
  auto [Magic, Version] = take<record::FileHeader>(Rest);
  if (!HasHeader || Magic != record::FileHeader().Magic)
    return cannotTell("'" + Run.File->getBufferIdentifier() +
                          "' is not the record of a run",
                      "check that the disk of TMPDIR has room");
  if (Version < 1 || Version > record::Version)
    return cannotTell(formatv("the record is of version {0}, and this gpuport "
                              "reads up to version {1}",
                              Version, record::Version));
  if (!Reader(Run, Version).readEntries(Rest))
    return cannotTell("the record of the run is damaged");
  return Run;
}

const Recording::Buffer *Recording::bufferAt(uint64_t Address) const {
  auto After = BuffersByAddress.upper_bound(Address);
  if (After == BuffersByAddress.begin())
    return nullptr;
  const Buffer *Memory = std::prev(After)->second;
  return Address - Memory->Start <= Memory->Size ? Memory : nullptr;
}

const char *Recording::counterpartOf(const Span &Part) const {
  const Result &Wanted = *Part.In;
  auto After = ResultsByMoment.upper_bound(
      {Part.Of->Number, Wanted.isCopied(), Wanted.Moment, Part.Offset});
  if (After == ResultsByMoment.begin())
    return nullptr;
  const Result &Found = *std::prev(After)->second;
  const Span &Data = Found.Contents;
  if (Found.Data.Buffer != Part.Of->Number ||
      Found.isCopied() != Wanted.isCopied() || Found.Moment != Wanted.Moment ||
      !Data.Bytes || Part.Offset + Part.Size > Data.Offset + Data.Size)
    return nullptr;
  return Data.Bytes + (Part.Offset - Data.Offset);
}

bool Recording::isAddress(uint64_t Value) const {
  constexpr uint64_t Near = uint64_t{1} << 35;
  return Value > Near &&
         (bufferAt(Value) || any_of(Process.Landmarks, [&](uint64_t Landmark) {
            return AbsoluteDifference(Value, Landmark) < Near;
          }));
}

std::string describe(const Recording::Buffer &Memory) {
  std::string Name =
      Memory.Name.empty() ? "the buffer" : ("'" + Memory.Name + "'").str();
  if (Memory.Line == 0)
    return Name;
  return formatv("{0} ({1} at {2}:{3})", Name,
                 Memory.IsVariable ? "declared" : "allocated",
                 sys::path::filename(Memory.File), Memory.Line);
}

} // namespace gpuport
