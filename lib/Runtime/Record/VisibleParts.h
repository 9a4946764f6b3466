// The parts of a managed or mapped buffer that the host has touched since the
// device last changed it. Each is kept before the host can alter it. The rest
// is not, so a program that reads one number a step records one page a step.

#ifndef GPUPORT_RUNTIME_RECORD_VISIBLEPARTS_H
#define GPUPORT_RUNTIME_RECORD_VISIBLEPARTS_H

#include "Runtime/Record/Format.h"

#include <algorithm>
#include <map>
#include <utility>

namespace gpuport::rt {

class VisibleParts {
public:
  /// By offset.
  using PartMap = std::map<uint64_t, record::Result>;

  /// Has the bytes from \p From to \p To kept, of a buffer of \p Whole bytes.
  /// \p Keep takes an offset and a size, and returns that part's result.
  void cover(uint64_t From, uint64_t To, uint64_t Whole, auto Keep) {
    constexpr uint64_t Page = 4096;
    while (From < To) {
      auto After = Parts.upper_bound(From);
      const record::Snapshot *Before =
          After == Parts.begin() ? nullptr : &std::prev(After)->second.Data;
      if (Before)
        Latest = &std::prev(After)->second;
      uint64_t Reached = Before ? Before->Offset + Before->Size : 0;
      if (From < Reached) {
        From = Reached;
        continue;
      }
      uint64_t Start = From / Page * Page, End = (To + Page - 1) / Page * Page;
      // A scan from the front takes ever larger parts, and so few of them.
      if (Before && Start == Reached)
        End = std::max(End, Start + 2 * Before->Size);
      From = std::min(End, After == Parts.end() ? Whole : After->first);
      Parts[Start] = Keep(Start, From - Start);
    }
  }

  /// Whether these bytes are in the part that was last looked up.
  bool isInLatest(uint64_t From, uint64_t To) const {
    return Latest && Latest->Data.Offset <= From &&
           To <= Latest->Data.Offset + Latest->Data.Size;
  }

  /// Notes that the host reads these bytes, if they are covered.
  void markRead(uint64_t From, uint64_t To) {
    // What it has written itself is no longer the device's.
    if (WrittenFrom <= From && To <= WrittenTo)
      return;
    if (isInLatest(From, To))
      return markRead(*Latest, From, To);
    for (auto After = Parts.lower_bound(To); After != Parts.begin();) {
      auto &[Start, Part] = *--After;
      markRead(Part, std::max(From, Start),
               std::min(To, Start + Part.Data.Size));
      if (Start <= From)
        return;
    }
  }

  void markWritten(uint64_t From, uint64_t To) {
    bool Adjoins = From <= WrittenTo && WrittenFrom <= To;
    WrittenFrom = Adjoins ? std::min(WrittenFrom, From) : From;
    WrittenTo = Adjoins ? std::max(WrittenTo, To) : To;
  }

  PartMap take() { return std::exchange(*this, {}).Parts; }

private:
  static void markRead(record::Result &Part, uint64_t From, uint64_t To) {
    if (std::exchange(Part.How, record::Reach::Read) != record::Reach::Read)
      Part.UsedFrom = Part.UsedTo = From;
    Part.UsedFrom = std::min(Part.UsedFrom, From);
    Part.UsedTo = std::max(Part.UsedTo, To);
  }

  PartMap Parts;
  record::Result *Latest = nullptr;
  /// The latest bytes that the host has written with no gap.
  uint64_t WrittenFrom = 0, WrittenTo = 0;
};

} // namespace gpuport::rt

#endif
