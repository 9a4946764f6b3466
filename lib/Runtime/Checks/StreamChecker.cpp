#include "Runtime/Checks/StreamChecker.h"

#include "Runtime/Checks/Wording.h"
#include "Runtime/Core/Device.h"
#include "Runtime/Core/HostWindows.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Monitor.h"
#include "Runtime/Core/Process.h"

namespace gpuport::rt {
namespace {

constexpr const char *Check = "missing-sync";

/// Older transfers of one allocation are forgotten, to bound the search.
constexpr size_t MostTransfers = 256;

/// A transfer stands for the kernels before it if there are more than these, so
/// that the transfers after it need not go through them all again.
constexpr size_t MostRetested = 16;

bool isFinished(OperationId Id, const Progress &Finished) {
  return Finished.includes(Id) || hostProgress().includes(Id);
}

/// Drops the latest of \p Last for as long as they have finished.
void dropFinished(std::vector<OperationId> &Last, const Progress &Finished) {
  while (!Last.empty() && isFinished(Last.back(), Finished))
    Last.pop_back();
}

/// How many of the latest of \p Last have finished.
size_t countFinished(std::span<const OperationId> Last,
                     const Progress &Finished) {
  return std::find_if_not(
             Last.rbegin(), Last.rend(),
             [&](OperationId Id) { return isFinished(Id, Finished); }) -
         Last.rbegin();
}

/// Lets \p Id, which follows \p Finished, stand for the latest that it follows.
void replaceLast(std::vector<OperationId> &Last, OperationId Id,
                 const Progress &Finished) {
  dropFinished(Last, Finished);
  Last.push_back(Id);
}

Pending summarize(const Operation &Op) {
  return {Op.Id, Op.Kind, Op.Name, Op.Where};
}

std::string describeOperation(const Pending &Op) {
  switch (Op.Kind) {
  case Operation::Kernel:
    return std::string("kernel ") + Op.Name;
  case Operation::Copy:
    return "a copy";
  case Operation::Fill:
    return "a memset";
  default:
    return Op.Name;
  }
}

bool isDefaultStreamTransfer(const Pending &Op) {
  return Op.Id.Stream == 0 &&
         (Op.Kind == Operation::Copy || Op.Kind == Operation::Fill);
}

std::string adviceOn(const Pending &Owner, bool IsHost) {
  if (IsHost)
    return "wait for it first: synchronise with its stream, an event after it, "
           "or the device";
  if (isDefaultStreamTransfer(Owner))
    return "a non-blocking stream does not wait for the default stream, where "
           "a memset, a copy within the device and a copy from pageable memory "
           "may return before they are done; use their Async forms in this "
           "stream";
  return "put both in one stream, or make this stream wait for an event "
         "recorded after the other";
}

void reportConflict(const abi::Site *Where, const std::string &Deed,
                    const Pending &Owner, bool OwnerWrites, bool IsHost) {
  report({.Check = Check,
          .Where = Where,
          .Message = Deed + " while " + describeOperation(Owner) +
                     (IsHost ? "" : " in another stream") + " may still be " +
                     (OwnerWrites ? "writing it" : "reading it"),
          .Help = adviceOn(Owner, IsHost),
          .Related = Owner.Where,
          .RelatedMessage = "it was started here, and nothing waits for it"});
}

/// Like PastUses::find, for the launches that ran on fibers.
std::optional<PastUses::Use> findStamp(AccessHistory &History, size_t Begin,
                                       size_t End, bool WithReads,
                                       auto IsPending) {
  auto [First, Last] = History.cellsOf(Begin, End - Begin);
  for (size_t Cell = First; Cell < Last; ++Cell)
    for (bool IsWrite : {true, false})
      if (Stamp Old =
              IsWrite ? History.lastWrite(Cell) : History.lastRead(Cell);
          Old && (IsWrite || WithReads) && IsPending(Old.time()))
        return PastUses::Use{std::max(Begin, History.offsetOf(Cell)),
                             Old.time(), IsWrite,
                             (Old.site().Flags & abi::Atomic) != 0};
  return std::nullopt;
}

} // namespace

void StreamChecker::beginLaunch(const Operation &Op, Time Start) {
  closeHostWindows();
  Running = summarize(Op);
  Before = Op.After;
  Before.add(Op.Id);
  replaceLast(LastKernels, Op.Id, Before);
  HasConcurrentKernel = LastKernels.size() > 1;
  Kernels.push_back({Start, Running});
}

void StreamChecker::beginUse(AccessHistory &History) {
  replaceLast(History.LastKernels, Running.Id, Before);
  History.ConcurrentTransfers.clear();
  for (const PendingTransfer &Old : History.Transfers)
    if (!isFinished(Old.Op.Id, Before))
      History.ConcurrentTransfers.push_back(Old);
}

void StreamChecker::forgetFinished() {
  while (!Kernels.empty() && hostProgress().includes(Kernels.front().Op.Id))
    Kernels.pop_front();
}

const Pending *
StreamChecker::unfinishedKernelAt(Time When, const Progress &Finished) const {
  if (Kernels.empty() || When < Kernels.front().Start)
    return nullptr;
  const Pending &Op = std::prev(std::ranges::upper_bound(Kernels, When, {},
                                                         &PendingKernel::Start))
                          ->Op;
  return isFinished(Op.Id, Finished) ? nullptr : &Op;
}

std::optional<StreamChecker::Conflict>
StreamChecker::findConflict(Allocation &Memory, const char *Address,
                            size_t Bytes, bool IsWrite,
                            const Progress &Finished) const {
  AccessHistory &History = historyOf(Memory);
  size_t Begin = Address - Memory.Start, End = Begin + Bytes;
  // The running kernel asks at every access, so its list is made beforehand.
  for (const PendingTransfer &Old :
       &Finished == &Before ? History.ConcurrentTransfers : History.Transfers)
    if (Old.Begin < End && Begin < Old.End && (IsWrite || Old.IsWrite) &&
        !isFinished(Old.Op.Id, Finished))
      return Conflict{Old.Op, Old.IsWrite,
                      Memory.Start + std::max(Begin, Old.Begin)};
  if (countFinished(History.LastKernels, Finished) ==
      History.LastKernels.size())
    return std::nullopt;
  auto IsPending = [&](Time When) {
    return unfinishedKernelAt(When, Finished) != nullptr;
  };
  std::optional<PastUses::Use> Found =
      History.OnWarps.find(Begin, End, IsWrite, IsPending);
  if (std::optional<PastUses::Use> Stamped =
          findStamp(History, Begin, End, IsWrite, IsPending);
      Stamped && (!Found || Stamped->isBefore(*Found)))
    Found = Stamped;
  if (!Found)
    return std::nullopt;
  return Conflict{*unfinishedKernelAt(Found->When, Finished), Found->IsWrite,
                  Memory.Start + Found->Offset, Found->IsAtomic};
}

bool StreamChecker::mayOverlapOthers() const {
  return Running.Id.Stream != 0 || HasConcurrentKernel ||
         process().MayHaveNonBlockingStreams;
}

bool StreamChecker::mayConflict(const Footprint &Used) const {
  Allocation &Memory = *Used.Memory;
  if (!isContended(historyOf(Memory)))
    return false;
  auto Conflicts = [&](size_t Offset, size_t Bytes, bool IsWrite) {
    return findConflict(Memory, Memory.Start + Offset,
                        std::min(Bytes, Memory.Size - Offset), IsWrite, Before)
        .has_value();
  };
  if (Used.HasUnrecordedReads)
    return Conflicts(0, Memory.Size, /*IsWrite=*/false);
  bool Found = false;
  for (const PageUse &Page : Used.Pages) {
    if (Found || !Conflicts(Page.offsetOf(0, 0), PageBytes, Used.Writes))
      continue;
    for (size_t Line = 0; Line < Page.lineCount(); ++Line)
      for (bool IsWrite : {true, false})
        forEachRun(IsWrite ? writtenCellsOf(Page[Line])
                           : cellsOf(Page[Line], Touch::Read),
                   [&](unsigned First, size_t Count) {
                     Found |= Conflicts(Page.offsetOf(Line, First),
                                        Count << Page.Shift, IsWrite);
                   });
  }
  return Found;
}

void StreamChecker::record(const Footprint &Used) const {
  historyOf(*Used.Memory)
      .OnWarps.add(Used, Kernels.back().Start, Kernels.front().Start);
}

void StreamChecker::checkKernelAccess(Allocation &Memory, const char *Address,
                                      size_t Bytes, const abi::Access &Site) {
  std::optional<Conflict> Found =
      findConflict(Memory, Address, Bytes, Site.Flags & abi::Writes, Before);
  if (!Found || (Found->IsAtomic && Site.Flags & abi::Atomic))
    return;
  const abi::Site *Access = userSite(&Site.Where);
  // The launch is at fault: in a blocking stream, it would have waited.
  bool BlamesLaunch = isDefaultStreamTransfer(Found->Owner) && Running.Where;
  const abi::Site *Where = BlamesLaunch ? Running.Where : Access;
  if (countRepeat(Check, Where))
    return;
  std::string Deed =
      describeActor(Site) + ' ' + describeElement(Memory, Address, Site);
  if (BlamesLaunch)
    Deed += " at " + describe(Access);
  reportConflict(Where, Deed, Found->Owner, Found->OwnerWrites,
                 /*IsHost=*/false);
}

abi::Range StreamChecker::checkHostAccess(Allocation &Memory,
                                          const char *Address, size_t Bytes,
                                          bool IsWrite,
                                          const abi::Site *Where) {
  AccessHistory &History = historyOf(Memory);
  if (!isInCallback()) {
    dropFinished(History.LastKernels, {});
    std::erase_if(History.Transfers, [](const PendingTransfer &Old) {
      return isFinished(Old.Op.Id, {});
    });
  }
  if (History.LastKernels.empty() && History.Transfers.empty())
    return {Memory.Start, Memory.Size};
  std::optional<Conflict> Found =
      findConflict(Memory, Address, Bytes, IsWrite, hostProgress());
  if (Found && !countRepeat(Check, Where))
    reportConflict(Where,
                   (IsWrite ? "the host writes " : "the host reads ") +
                       describeByte(Memory, Found->Address),
                   Found->Owner, Found->OwnerWrites, /*IsHost=*/true);
  if (Found ||
      countFinished(History.LastKernels, {}) < History.LastKernels.size())
    return {};
  size_t Offset = Address - Memory.Start, Begin = 0, End = Memory.Size;
  for (const PendingTransfer &Old : History.Transfers) {
    if (!(IsWrite || Old.IsWrite) || isFinished(Old.Op.Id, {}))
      continue;
    if (Old.End <= Offset)
      Begin = std::max(Begin, Old.End);
    else
      End = std::min(End, std::max(Old.Begin, Offset));
  }
  return {Memory.Start + Begin, End - Begin};
}

void StreamChecker::checkTransferSide(const Operation &Op, const void *Address,
                                      size_t Bytes, bool IsWrite) {
  Allocation *Memory = findAllocation(Address);
  if (!Memory || Memory->Freed || !Memory->contains(Address, Bytes))
    return;
  const char *Start = static_cast<const char *>(Address);
  Progress Finished = Op.After;
  Finished.add(Op.Id);
  std::optional<Conflict> Found =
      findConflict(*Memory, Start, Bytes, IsWrite, Finished);
  if (Found && !countRepeat(Check, Op.Where))
    reportConflict(Op.Where,
                   describeOperation(summarize(Op)) +
                       (IsWrite ? " writes " : " reads ") +
                       describeByte(*Memory, Found->Address),
                   Found->Owner, Found->OwnerWrites, /*IsHost=*/false);

  std::vector<OperationId> &Last = historyOf(*Memory).LastKernels;
  if (countFinished(Last, Finished) > MostRetested)
    replaceLast(Last, Op.Id, Finished);

  std::vector<PendingTransfer> &Transfers = historyOf(*Memory).Transfers;
  size_t Begin = Start - Memory->Start;
  PendingTransfer New = {summarize(Op), Begin, Begin + Bytes, IsWrite};
  std::erase_if(Transfers, [&](const PendingTransfer &Old) {
    bool IsCovered = New.Begin <= Old.Begin && Old.End <= New.End &&
                     (IsWrite || !Old.IsWrite) && Finished.includes(Old.Op.Id);
    return IsCovered || hostProgress().includes(Old.Op.Id);
  });
  if (Transfers.size() == MostTransfers)
    Transfers.erase(Transfers.begin());
  Transfers.push_back(New);
}

void StreamChecker::checkTransfer(const Transfer &What) {
  if (What.From)
    checkTransferSide(What.Op, What.From, What.Bytes, /*IsWrite=*/false);
  if (What.To)
    checkTransferSide(What.Op, What.To, What.Bytes, /*IsWrite=*/true);
}

} // namespace gpuport::rt
