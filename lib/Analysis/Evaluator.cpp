#include "Analysis/Evaluator.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace gpuport::analysis {

/// Scatters its arguments over 30 bits, alike in every run.
static int64_t arbitrary(uint64_t Tag, uint64_t A, uint64_t B, uint64_t C) {
  uint64_t Bits = 0;
  for (uint64_t Part : {Tag, A, B, C}) {
    Bits = (Bits ^ Part) * 0x9e3779b97f4a7c15;
    Bits ^= Bits >> 29;
  }
  return Bits >> 34;
}

void Evaluator::bind(Term Symbol, std::vector<int64_t> Values) {
  std::erase_if(Columns, [&](const auto &Entry) {
    return Entry.first->Kind != Op::Symbol &&
           Entry.first->dependsOn(Symbol->Sources);
  });
  if (all_equal(Values))
    Values.resize(1);
  Columns[Symbol] = {std::move(Values)};
}

const Column &Evaluator::operator()(Term T) {
  if (auto Found = Columns.find(T); Found != Columns.end())
    return Found->second;
  Column Result = compute(T);
  return Columns[T] = std::move(Result);
}

Column Evaluator::compute(Term T) {
  if (T->Fixed)
    return {{*T->Fixed}};
  if (T->Kind == Op::Symbol)
    return {
        {T->dependsOn(AnyData) ? arbitrary(T->Tag, 0, 0, 0) : T->Bounds.Low}};

  // A step of 0 repeats an operand that is the same at all points.
  const int64_t Absent = 0;
  const int64_t *Data[3] = {&Absent, &Absent, &Absent};
  size_t Step[3] = {}, Points = 1;
  for (auto [Index, Operand] : enumerate(T->Operands)) {
    const std::vector<int64_t> &Values = (*this)(Operand).Values;
    Data[Index] = Values.data();
    Step[Index] = Values.size() > 1;
    Points = std::max(Points, Values.size());
  }
  int64_t Mask = T->isLoad() ? 1 : -1;
  std::vector<int64_t> Result(Points);
  for (size_t I = 0; I < Points; ++I) {
    int64_t A = Data[0][I * Step[0]], B = Data[1][I * Step[1]],
            C = Data[2][I * Step[2]];
    Result[I] = T->Kind == Op::Opaque ? arbitrary(T->Tag, A, B, C) & Mask
                                      : apply(T->Kind, A, B, C);
  }
  if (all_equal(Result))
    Result.resize(1);
  return {std::move(Result)};
}

} // namespace gpuport::analysis
