#include "Compare/Results.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace gpuport {

using record::Reach;

/// Single values may well pass through one variable of the host's, or lie
/// anywhere. The largest is a vector of four floats.
constexpr uint64_t LargestValue = 16;

bool View::take(const Recording::Result &Next) {
  if (Last) {
    auto After = Parts.lower_bound(Next.Data.Offset + Next.Data.Size);
    const record::Snapshot *Before =
        After == Parts.begin() ? nullptr : &std::prev(After)->second->Data;
    if (Next.isCopied() != Last->isCopied() ||
        (!Next.isCopied() && Next.Moment != Last->Moment) ||
        (Before && Before->Offset + Before->Size > Next.Data.Offset))
      return false;
  }
  Parts[Next.Data.Offset] = Last = &Next;
  IsRead |= Next.How == Reach::Read;
  return true;
}

Spans View::used() const {
  Spans Data;
  for (const Recording::Result *Part : make_second_range(Parts))
    if (Part->isUsed() || !IsRead)
      Data.push_back(
          Part->Contents.slice(Part->UsedFrom - Part->Contents.Offset,
                               Part->UsedTo - Part->UsedFrom));
  return Data;
}

Spans View::available() const {
  Spans Data;
  for (const Recording::Result *Part : make_second_range(Parts))
    Data.push_back(Part->Contents);
  return Data;
}

bool View::copiesOverEachOther() const {
  std::map<uint64_t, uint64_t> Ends;
  for (const Recording::Result *Part : make_second_range(Parts))
    if (Part->isCopied() && Part->Contents.Size > LargestValue &&
        !Ends.emplace(Part->Destination,
                      Part->Destination + Part->Contents.Size)
             .second)
      return true;
  uint64_t Reached = 0;
  return any_of(Ends, [&](auto Range) {
    return Range.first < std::exchange(Reached, Range.second);
  });
}

bool View::fillsOneVariable() const {
  return !Last->DestinationName.empty() &&
         all_of(make_second_range(Parts), [&](const Recording::Result *Part) {
           return Part->DestinationName == Last->DestinationName &&
                  Part->Contents.Size > LargestValue;
         });
}

std::vector<StringRef> View::destinations() const {
  std::vector<StringRef> Names;
  for (const Recording::Result *Part : make_second_range(Parts))
    Names.push_back(Part->DestinationName);
  return Names;
}

Spans Series::used() const {
  Spans Data;
  for (const View &Each : Views)
    append_range(Data, Each.used());
  return Data;
}

bool Series::isUsed() const { return Views.front().isUsed(); }

StringRef Series::destination() const {
  for (const View &Each : reverse(Views))
    if (Each.last().isCopied())
      return Each.last().DestinationName;
  return "";
}

std::vector<Series> collectSeries(const Recording &Run, const Rules &Allowed,
                                  bool LeftBehind) {
  MapVector<const Recording::Buffer *, Series> All;
  for (const Recording::Result &Result : Run.Results) {
    const Recording::Buffer *Of = Result.Contents.Of;
    if ((Result.How == Reach::LeftBehind) != LeftBehind ||
        Result.Contents.Size == 0 || Allowed.ignoresBuffer(Of->Name))
      continue;
    All[Of].Of = Of;
    std::vector<View> &Views = All[Of].Views;
    if (!Views.empty() && Views.back().take(Result))
      continue;
    // What the host let the device overwrite unread was no result.
    if (!Views.empty() && !Views.back().isUsed())
      Views.pop_back();
    Views.emplace_back().take(Result);
  }
  std::vector<Series> InOrder;
  for (Series &Each : make_second_range(All)) {
    if (Each.Views.size() > 1 && Each.isScratch())
      Each.Views.pop_back();
    InOrder.push_back(std::move(Each));
  }
  return InOrder;
}

bool isWholeOnHost(const Spans &Data) {
  uint64_t Next = Data.front().In->Destination;
  return all_of(Data, [&](const Recording::Span &Part) {
    return Part.In->isCopied() &&
           std::exchange(Next, Next + Part.Size) == Part.In->Destination;
  });
}

std::array<Spans, 2> overlap(const Spans &A, const Spans &B) {
  std::array<Spans, 2> Common;
  for (auto X = A.begin(), Y = B.begin(); X != A.end() && Y != B.end();) {
    uint64_t EndX = X->Offset + X->Size, EndY = Y->Offset + Y->Size;
    uint64_t From = std::max(X->Offset, Y->Offset), To = std::min(EndX, EndY);
    if (From < To) {
      Common[0].push_back(X->slice(From - X->Offset, To - From));
      Common[1].push_back(Y->slice(From - Y->Offset, To - From));
    }
    ++(EndX <= EndY ? X : Y);
  }
  return Common;
}

StringRef variableIn(StringRef Destination) {
  return Destination.split(' ').first;
}

} // namespace gpuport
