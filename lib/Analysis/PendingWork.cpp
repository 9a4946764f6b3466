#include "Analysis/PendingWork.h"

#include "Analysis/Ranges.h"

using namespace llvm;

namespace gpuport::analysis {

/// Whether the trace saw the stream or event being created.
static bool isTraced(const Buffer *Handle) {
  return Handle && Handle->Allocation;
}

static bool copyTouches(const HostEvent &Copy, const Operand &Side,
                        Value Address) {
  if (Side.Pointer.Base != Address.Base)
    return false;
  std::optional<int64_t> Start = Side.Pointer.Number->Fixed;
  std::optional<int64_t> Offset = Address.Number->Fixed;
  if (Side.Pointer.Number == Address.Number)
    return true;
  // Parts at offsets that cannot be compared are a pipeline's chunks.
  if (!Start || !Offset)
    return Start == 0 && Copy.Bytes.Number == Address.Base->Size;
  return *Offset >= *Start &&
         *Offset - *Start < Copy.Bytes.Number->Fixed.value_or(Range::Unbounded);
}

static bool conflicts(const HostEvent &Work, const HostEvent &Host) {
  Value Address = Host.Target.Pointer;
  bool HostWrites = Host.Kind == HostEvent::Write;
  if (Work.Kind == HostEvent::Copy || Work.Kind == HostEvent::Fill)
    return copyTouches(Work, Work.Target, Address) ||
           (HostWrites && copyTouches(Work, Work.Source, Address));
  return any_of(Work.Runs, [&](const KernelRun *Run) {
    return any_of(Run->Accesses, [&](const Access &A) {
      if (A.Base != Address.Base || (!HostWrites && A.Kind == Access::Read))
        return false;
      Range Touched = Ranges(A.Condition).of(A.Offset);
      std::optional<int64_t> Offset = Address.Number->Fixed;
      return !Offset ||
             (Touched.Low <= *Offset && *Offset < Touched.High + A.Bytes);
    });
  });
}

void PendingWork::finish(const Buffer *Stream, const HostEvent *Last) {
  // Work in the default stream is ordered with that of all others.
  const HostEvent *Fence = nullptr;
  for (const HostEvent *Work : Queued)
    if (!isTraced(Work->Stream) && (!Last || Work <= Last))
      Fence = Work;
  bool All = !isTraced(Stream) || StreamsAreLinked;
  erase_if(Queued, [&](const HostEvent *Work) {
    return (!Last || Work <= Last) &&
           (All || Work->Stream == Stream || (Fence && Work <= Fence));
  });
}

void PendingWork::apply(const HostEvent &Event) {
  if (Event.IsAsync || Event.Kind == HostEvent::Record) {
    Queued.push_back(&Event);
    // A copy back to pageable memory returns only when it is done.
    const Buffer *Target = Event.Target.Pointer.Base;
    if (Event.Kind == HostEvent::Copy &&
        (!Target || Target->isPageable() || Target->Kind == Space::Unknown) &&
        Event.Way != Direction::HostToDevice)
      finish(Event.Stream);
  } else if (Event.Kind == HostEvent::Order) {
    StreamsAreLinked = true;
  } else if (Event.Kind == HostEvent::Wait && isTraced(Event.Marker)) {
    auto Record = find_if(reverse(Queued), [&](const HostEvent *Work) {
      return Work->Marker == Event.Marker;
    });
    if (Record != Queued.rend())
      finish((*Record)->Stream, *Record);
  } else if (Event.Kind == HostEvent::Wait || Event.Kind == HostEvent::Copy ||
             Event.Kind == HostEvent::Untraced ||
             (Event.Kind == HostEvent::Free && !Event.apiName().empty())) {
    finish(Event.Stream);
  }
}

SmallVector<const HostEvent *>
PendingWork::before(const HostEvent &Event) const {
  return to_vector(make_filter_range(Queued, [&](const HostEvent *Work) {
    return !exclusive(Work->Condition, Event.Condition);
  }));
}

const HostEvent *PendingWork::conflictWith(const HostEvent &Access) const {
  // The host polls a volatile on purpose.
  if (Access.Target.Pointer.Base->isDeviceOnly() ||
      Access.Where->getType().isVolatileQualified())
    return nullptr;
  SmallVector<const HostEvent *> Candidates = before(Access);
  for (const HostEvent *Work : reverse(Candidates))
    if (conflicts(*Work, Access))
      return Work;
  return nullptr;
}

} // namespace gpuport::analysis
