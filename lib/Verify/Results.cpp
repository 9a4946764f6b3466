#include "Verify/Results.h"

#include "Verify/Text.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace gpuport {
namespace {

using record::Reach;
using Span = Recording::Span;

/// Single values may well pass through one variable of the host's, or lie
/// anywhere.
constexpr uint64_t LargestValue = 16;

StringRef variableIn(StringRef DestinationName) {
  return DestinationName.split(' ').first;
}

/// What the host had of a buffer at one time: one copy, copies of separate
/// parts, or managed memory as the host found it.
struct View {
  const Recording::Result &last() const { return *Last; }
  Spans used() const;
  Spans available() const;
  bool canTake(const Recording::Result &Copy) const;
  bool copiesOverEachOther() const;
  bool isWholeOnHost() const;

  /// By offset.
  std::map<uint64_t, const Recording::Result *> Parts;
  const Recording::Result *Last = nullptr;
};

Spans View::used() const {
  Spans Data;
  for (const Recording::Result *Part : make_second_range(Parts))
    Data.push_back(Part->Contents.slice(Part->UsedFrom - Part->Contents.Offset,
                                        Part->UsedTo - Part->UsedFrom));
  return Data;
}

Spans View::available() const {
  Spans Data;
  for (const Recording::Result *Part : make_second_range(Parts))
    Data.push_back(Part->Contents);
  return Data;
}

bool View::canTake(const Recording::Result &Copy) const {
  auto After = Parts.lower_bound(Copy.UsedTo);
  return Copy.How == Reach::Copied && Last->How == Reach::Copied &&
         (After == Parts.begin() ||
          std::prev(After)->second->UsedTo <= Copy.UsedFrom);
}

bool View::copiesOverEachOther() const {
  std::map<uint64_t, uint64_t> Ends;
  for (const Recording::Result *Part : make_second_range(Parts))
    if (Part->Contents.Size > LargestValue &&
        !Ends.emplace(Part->Destination,
                      Part->Destination + Part->Contents.Size)
             .second)
      return true;
  uint64_t Reached = 0;
  return any_of(Ends, [&](auto Range) {
    return Range.first < std::exchange(Reached, Range.second);
  });
}

/// Whether its parts lie on the host in their order, with no gaps.
bool View::isWholeOnHost() const {
  uint64_t Next = Parts.begin()->second->Destination;
  return all_of(make_second_range(Parts), [&](const Recording::Result *Part) {
    return Part->How == Reach::Copied &&
           std::exchange(Next, Next + Part->Contents.Size) == Part->Destination;
  });
}

/// The views of one buffer, in order.
struct Series {
  Spans used() const {
    Spans Data;
    for (const View &Each : Views)
      append_range(Data, Each.used());
    return Data;
  }
  Reach how() const { return Views.back().last().How; }
  /// The host's variable that has it in the end, if that is known.
  StringRef destination() const { return Views.back().last().DestinationName; }
  bool everGoesTo(StringRef Name) const {
    return any_of(Views, [&](const View &Each) {
      return Each.last().DestinationName == Name;
    });
  }

  const Recording::Buffer *Of = nullptr;
  std::vector<View> Views;
  bool Matched = false;
  /// The port's series of the same name.
  Series *Namesake = nullptr;
};

bool hostUses(Reach How) { return How == Reach::Copied || How == Reach::Read; }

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
    // What the host let the device overwrite unread was no result.
    if (!Views.empty() && !hostUses(Views.back().last().How))
      Views.pop_back();
    if (Views.empty() || !Views.back().canTake(Result))
      Views.emplace_back();
    Views.back().Parts[Result.UsedFrom] = Views.back().Last = &Result;
  }
  std::vector<Series> InOrder;
  for (Series &Each : make_second_range(All)) {
    if (Each.Views.size() > 1 && Each.how() == Reach::PassedOn)
      Each.Views.pop_back();
    InOrder.push_back(std::move(Each));
  }
  return InOrder;
}

/// The parts of \p A and of \p B that lie at the same offsets.
std::pair<Spans, Spans> overlap(const Spans &A, const Spans &B) {
  std::pair<Spans, Spans> Common;
  for (auto X = A.begin(), Y = B.begin(); X != A.end() && Y != B.end();) {
    uint64_t EndX = X->Offset + X->Size, EndY = Y->Offset + Y->Size;
    uint64_t From = std::max(X->Offset, Y->Offset), To = std::min(EndX, EndY);
    if (From < To) {
      Common.first.push_back(X->slice(From - X->Offset, To - From));
      Common.second.push_back(Y->slice(From - Y->Offset, To - From));
    }
    ++(EndX <= EndY ? X : Y);
  }
  return Common;
}

struct Match : ValueComparison {
  bool holds() const { return !Differs && Shape.empty(); }
  void include(Match Next) {
    Unknown |= Next.Unknown;
    Reduced |= Next.Reduced;
    Passed.merge(Next.Passed);
    Differs = std::move(Next.Differs);
    Shape = std::move(Next.Shape);
    Reordered = Next.Reordered;
    SameExtreme = Next.SameExtreme;
  }

  /// Why the two cannot be compared value by value.
  std::string Shape;
  /// They agree only as partial results of a reduction.
  bool Reduced = false;
  /// They are partial results with the same least or greatest value, but
  /// nothing shows that the program is after that value.
  bool SameExtreme = false;
  /// They hold the same values, in an order that atomics decided.
  bool Reordered = false;
};

const Recording::Launch *writerOf(const Recording &Run, const View &Result) {
  return Result.last().Writer ? &Run.Launches[Result.last().Writer - 1]
                              : nullptr;
}

/// Whether \p Writer has \p Count grids, blocks or warps.
bool isOnePerGroup(uint64_t Count, const Recording::Launch &Writer) {
  uint64_t Blocks = Writer.Grid.volume(), Threads = Writer.Block.volume();
  return is_contained({uint64_t{1}, Blocks, Blocks * divideCeil(Threads, 32),
                       Blocks * divideCeil(Threads, 64)},
                      Count);
}

class Matcher {
public:
  Matcher(const ValueComparer &Values, const Rules &Allowed, StringRef Printed,
          bool LeftBehind)
      : Values(Values), Printed(Printed), IsIndependent(Allowed.IsIndependent),
        Original(collectSeries(Values.Original, Allowed, LeftBehind)),
        Port(collectSeries(Values.Port, Allowed, LeftBehind)),
        HostUsesAny(any_of(Original, [](const Series &Each) {
          return hostUses(Each.how()) && Each.Views.back().last().Writer;
        })) {
    erase_if(Original,
             [](const Series &Each) { return Each.how() == Reach::PassedOn; });
  }

  void run(Comparison &Found);

  Rounding Passed;

private:
  using Extent = ValueComparer::Extent;

  Match compareValues(const View &A, const View &B, Extent How) const;
  Match compareViews(const View &A, const View &B, Extent How) const;
  Match compareSeries(const Series &A, const Series &B, Extent How) const;
  bool reduceAlike(const View &A, const View &B, Rounding &Noise,
                   bool &SameExtreme) const;
  bool goesAstray(const Series &A, const Series &B) const;
  bool tryPairs(ArrayRef<Series *> As, ArrayRef<Series *> Bs);
  void matchByName();
  void matchByValue();
  void matchRemainsAsOne();
  bool isRequired(const Series &A) const;
  void explain(const Series &A, Comparison &Found);

  const ValueComparer &Values;
  const StringRef Printed;
  const bool IsIndependent;
  std::vector<Series> Original, Port;
  const bool HostUsesAny;
  bool Unknown = false;
  std::vector<const Recording::Buffer *> Reduced;
};

Match Matcher::compareValues(const View &A, const View &B, Extent How) const {
  Spans UsedA = A.used(), UsedB = B.used();
  bool SameSize = sizeOf(UsedA) == sizeOf(UsedB);
  if (SameSize && A.Parts.size() == B.Parts.size() && B.copiesOverEachOther() &&
      !A.copiesOverEachOther())
    return {.Shape = "HIP copies its parts over each other on the host"};
  if (StringRef Name = A.last().DestinationName;
      SameSize && A.Parts.size() == B.Parts.size() && !Name.empty() &&
      !IsIndependent &&
      all_of(make_second_range(B.Parts),
             [&](const auto *Part) {
               return Part->DestinationName == Name &&
                      Part->Contents.Size > LargestValue;
             }) &&
      A.isWholeOnHost() && !B.isWholeOnHost())
    return {.Shape = formatv("its parts follow each other in '{0}' in CUDA, "
                             "and lie elsewhere in HIP",
                             variableIn(Name))};
  bool BothCopied =
      A.last().How == Reach::Copied && B.last().How == Reach::Copied;
  bool Covered = sizeOf(overlap(UsedA, B.available()).first) == sizeOf(UsedA);
  Span Beyond = {.Offset = A.last().Contents.Of->Size, .Size = UINT64_MAX / 2};
  bool HasMore =
      B.last().How != Reach::Unread && !IsIndependent &&
      ValueComparer::countNumbers(overlap(UsedB, {Beyond}).first) > 0;
  if (Covered && !HasMore && !(SameSize && BothCopied)) {
    auto [InA, InB] = overlap(A.available(), B.available());
    return {Values.compare(InA, InB, How)};
  }
  if (SameSize)
    return {Values.compare(UsedA, UsedB, How)};
  return {.Shape = formatv("the host gets {0} of it in CUDA and {1} in HIP",
                           countOf(sizeOf(UsedA), "byte"), sizeOf(UsedB))};
}

/// Whether both hold partial results, and these reduce to the same.
bool Matcher::reduceAlike(const View &A, const View &B, Rounding &Noise,
                          bool &SameExtreme) const {
  const Recording::Launch *X = writerOf(Values.Original, A),
                          *Y = writerOf(Values.Port, B);
  if (!X || !Y)
    return false;
  bool SameWork = X->Name == Y->Name && X->Grid.volume() == Y->Grid.volume() &&
                  X->Block.volume() == Y->Block.volume();
  if (SameWork && A.last().Contents.Of->Size == B.last().Contents.Of->Size)
    return false;
  Spans UsedA = A.used(), UsedB = B.used();
  uint64_t CountA = ValueComparer::countNumbers(UsedA),
           CountB = ValueComparer::countNumbers(UsedB);
  bool PerGroup = isOnePerGroup(CountA, *X) && isOnePerGroup(CountB, *Y);
  if (CountA == CountB)
    return PerGroup && CountA > 1 &&
           !ValueComparer::arePermutations(UsedA, UsedB) &&
           Values.haveEqualSums(UsedA, UsedB, Noise);
  if (PerGroup) {
    // A sum that lacks a block keeps one of its extremes too.
    auto Extremes = ValueComparer::sharedExtremes(UsedA, UsedB);
    SameExtreme = !Extremes.empty();
    return Values.haveEqualSums(UsedA, UsedB, Noise) ||
           any_of(Extremes, [&](double X) { return printsNumber(Printed, X); });
  }
  // One value for each thread may as well be an ordinary array.
  return (isOnePerGroup(CountA, *X) ||
          CountA == X->Grid.volume() * X->Block.volume()) &&
         (isOnePerGroup(CountB, *Y) ||
          CountB == Y->Grid.volume() * Y->Block.volume()) &&
         A.last().Contents.Of->Size != B.last().Contents.Of->Size &&
         Values.haveEqualSums(UsedA, UsedB, Noise);
}

Match Matcher::compareViews(const View &A, const View &B, Extent How) const {
  Match Result = compareValues(A, B, How);
  if (Result.holds())
    return Result;
  if (Match Totals = {.Reduced = true};
      reduceAlike(A, B, Totals.Passed, Result.SameExtreme))
    return Totals;
  // A list that is filled through an atomic counter takes two buffers.
  const Recording::Launch *Writer = writerOf(Values.Original, A);
  Result.Reordered = How == ValueComparer::CountAll && Writer &&
                     (Writer->Flags & abi::OrderSensitive) &&
                     Writer->Written.size() > 1 &&
                     ValueComparer::arePermutations(A.used(), B.used());
  return Result;
}

Match Matcher::compareSeries(const Series &A, const Series &B,
                             Extent How) const {
  size_t CountA = A.Views.size(), CountB = B.Views.size();
  if (CountA != CountB && sizeOf(A.used()) == sizeOf(B.used()))
    return {Values.compare(A.used(), B.used(), How)};
  // The port may look more often, but must end on the same values.
  Match Result;
  size_t Next = 0;
  for (size_t Index = 0; Index < std::min(CountA, CountB) && Result.holds();
       ++Index) {
    size_t Latest = Index + (CountB - std::min(CountA, CountB));
    if (Index + 1 == CountA)
      Next = Latest;
    while (Next < Latest && !compareViews(A.Views[Index], B.Views[Next],
                                          ValueComparer::StopAtFirst)
                                 .holds())
      ++Next;
    Result.include(compareViews(A.Views[Index], B.Views[Next++], How));
  }
  if (Result.holds() && CountB < CountA)
    Result.Shape = formatv("the host gets it {0} in CUDA and {1} in HIP",
                           countOf(CountA, "time"), countOf(CountB, "time"));
  return Result;
}

/// Whether the port copies \p B to where the original keeps another result.
bool Matcher::goesAstray(const Series &A, const Series &B) const {
  StringRef Name = B.destination();
  return !IsIndependent && !Name.empty() && !A.destination().empty() &&
         !A.everGoesTo(Name) && any_of(Original, [&](const Series &Other) {
           return Other.destination() == Name;
         });
}

/// Matches each of \p As with its fellow in \p Bs, if all of them agree.
bool Matcher::tryPairs(ArrayRef<Series *> As, ArrayRef<Series *> Bs) {
  Match All;
  for (auto [A, B] : zip_equal(As, Bs)) {
    All.include(compareSeries(*A, *B, ValueComparer::StopAtFirst));
    if (!All.holds() || goesAstray(*A, *B))
      return false;
  }
  for (auto [A, B] : zip_equal(As, Bs))
    A->Matched = B->Matched = true;
  if (All.Reduced)
    Reduced.push_back(As.front()->Of);
  Unknown |= All.Unknown;
  Passed.merge(All.Passed);
  return true;
}

void Matcher::matchByName() {
  std::map<StringRef, std::pair<std::vector<Series *>, std::vector<Series *>>>
      Groups;
  for (Series &A : Original)
    Groups[A.Of->Name].first.push_back(&A);
  for (Series &B : Port)
    Groups[B.Of->Name].second.push_back(&B);
  auto InAllocationOrder = [](std::vector<Series *> Group) {
    sort(Group,
         [](Series *X, Series *Y) { return X->Of->Number < Y->Of->Number; });
    return Group;
  };
  // A name is shared by all that one helper function allocates.
  for (auto &[As, Bs] : make_second_range(Groups)) {
    if (As.size() != Bs.size() ||
        (As.size() > 1 &&
         tryPairs(InAllocationOrder(As), InAllocationOrder(Bs))))
      continue;
    for (auto [A, B] : zip_equal(As, Bs))
      if (!tryPairs(A, B)) {
        A->Namesake = B;
        B->Namesake = A;
      }
  }
}

/// Two results that changed places must not find each other by value.
bool isBound(const Series &Each) {
  return Each.Namesake && Each.Namesake->Of->Size == Each.Of->Size &&
         hostUses(Each.how()) == hostUses(Each.Namesake->how());
}

void Matcher::matchByValue() {
  for (Series &A : Original)
    for (Series &B : Port) {
      if (A.Matched || isBound(A))
        break;
      // What the host uses is not to be found in the port's scratch.
      if (!B.Matched && !isBound(B) &&
          (B.how() != Reach::PassedOn || !hostUses(A.how())))
        tryPairs(&A, &B);
    }
}

/// The port may keep in one buffer what the original keeps in several, or the
/// other way round.
void Matcher::matchRemainsAsOne() {
  Spans A, B;
  for (const Series &Each : Original) {
    if (Each.Matched || !isRequired(Each))
      continue;
    if (isBound(Each))
      return;
    for (const View &Seen : Each.Views)
      append_range(A, Seen.available());
  }
  for (const Series &Each : Port)
    if (!Each.Matched && hostUses(Each.how()))
      append_range(B, Each.used());
  if (A.empty() || sizeOf(A) != sizeOf(B))
    return;
  ValueComparison All = Values.compare(A, B, ValueComparer::StopAtFirst);
  if (!All.agrees())
    return;
  Passed.merge(All.Passed);
  for (Series &Each : Original)
    Each.Matched = true;
}

bool Matcher::isRequired(const Series &A) const {
  if (hostUses(A.how()))
    return isBound(A) || !A.Views.back().last().OnlyUploaded;
  return isBound(A) || !HostUsesAny || any_of(A.Views, [](const View &Each) {
           return hostUses(Each.last().How);
         });
}

std::string roundingHint(const Mismatch &Found) {
  if (!Found.Distance)
    return "";
  auto [Relative, Absolute] = *Found.Distance;
  if (Relative > 1e-3 && Absolute > 1e-5)
    return "";
  bool IsRelative = Relative <= 1e-3;
  return formatv(
      "rounding, or a loss of precision: --{0}={1:e0} would accept it",
      IsRelative ? "tolerance" : "abs-tolerance",
      2 * (IsRelative ? Relative : Absolute));
}

void Matcher::explain(const Series &A, Comparison &Found) {
  Series *B = A.Namesake;
  for (Series &Other : Port)
    if (!B && !Other.Matched && !Other.Namesake &&
        sizeOf(Other.used()) == sizeOf(A.used()))
      B = &Other;
  std::string Subject = "device result " + describe(*A.Of);
  Match Result = B ? compareSeries(A, *B, ValueComparer::CountAll) : Match();
  if (B && Result.holds() && goesAstray(A, *B)) {
    B->Matched = true;
    std::string Message =
        formatv("{0} is copied to '{1}' in CUDA and to '{2}' in HIP", Subject,
                variableIn(A.destination()), variableIn(B->destination()));
    if (any_of(Port, [&](const Series &Other) {
          return Other.destination() == A.destination();
        }))
      return Found.Differences.push_back({Difference::DeviceResult, Message});
    // A port may pass its results through one array, each in turn.
    return Found.Doubts.push_back(Message + ", which another result also uses");
  }
  if (Result.holds())
    return Found.Differences.push_back(
        {Difference::DeviceResult, Subject + " never reaches the host in HIP"});
  B->Matched = true;
  if (Result.Reordered)
    Found.Doubts.push_back(Subject + " holds the same values in another order, "
                                     "which may be up to the kernel's atomics");
  else if (Result.SameExtreme)
    Found.Doubts.push_back(
        Subject +
        " holds partial results with another sum but the same least or "
        "greatest value, and the output does not show which counts");
  else if (!Result.Differs)
    Found.Differences.push_back(
        {Difference::DeviceResult, Subject + ": " + Result.Shape});
  else
    Found.Differences.push_back(
        {Difference::DeviceResult,
         formatv("{0}: {1} ({2} in all)", Subject, Result.Differs->describe(),
                 countOf(Result.Differs->Count, "difference")),
         {},
         roundingHint(*Result.Differs)});
}

void Matcher::run(Comparison &Found) {
  matchByName();
  matchByValue();
  matchRemainsAsOne();
  constexpr size_t MostExplained = 4;
  size_t Count = 0, Unmatched = 0;
  uint64_t Bytes = 0;
  for (const Series &A : Original) {
    if (!A.Matched && !isRequired(A)) {
      Found.Notes.push_back(
          describe(*A.Of) +
          " has no equal in HIP, but holds no result that the host reads");
      continue;
    }
    Count += A.Views.size();
    Bytes += sizeOf(A.used());
    if (!A.Matched && ++Unmatched <= MostExplained)
      explain(A, Found);
  }
  if (Unmatched > MostExplained)
    Found.Differences.push_back(
        {Difference::DeviceResult,
         "and " + countOf(Unmatched - MostExplained, "more device result")});
  if (Unknown)
    Found.Doubts.emplace_back(
        "some device results were too large to keep, and are not equal bit for "
        "bit; raise --record-limit");
  for (const Recording::Buffer *Partial : Reduced)
    Found.Notes.push_back(describe(*Partial) +
                          " holds partial results that follow the launch's "
                          "shape, so they were compared once reduced");
  if (Count)
    Found.Compared.push_back(formatv(
        "{0} ({1})", countOf(Count, "device result"), countOf(Bytes, "byte")));
}

} // namespace

Rounding compareResults(const ValueComparer &Values, const Rules &Allowed,
                        StringRef Printed, Comparison &Found) {
  Matcher Results(Values, Allowed, Printed, /*LeftBehind=*/false);
  Results.run(Found);
  const Recording &Original = Values.Original;
  auto FromKernel = [](const Recording::Result &Result) {
    return Result.How != Reach::LeftBehind && Result.Writer;
  };
  if (Original.Launches.empty() || !Original.Prints.empty() ||
      any_of(Original.Results, FromKernel))
    return std::move(Results.Passed);

  // Output alone says nothing about these kernels.
  Found.Notes.emplace_back(
      "nothing that the kernels computed reaches the host");
  Comparison Leftovers;
  if (none_of(Values.Port.Results, FromKernel))
    Matcher(Values, Allowed, Printed, /*LeftBehind=*/true).run(Leftovers);
  if (!Leftovers.agrees())
    Found.Doubts.emplace_back(
        "the buffers that the kernels leave on the device differ, and none is "
        "copied back to show whether that matters");
  return std::move(Results.Passed);
}

} // namespace gpuport
