// Comparing device data value by value: integers exactly, floats by tolerance,
// pointers by what they point to, and padding not at all.

#ifndef GPUPORT_VERIFY_VALUES_H
#define GPUPORT_VERIFY_VALUES_H

#include "Verify/Layouts.h"
#include "Verify/Rules.h"
#include "llvm/ADT/DenseSet.h"

namespace gpuport {

/// Spans that are read as one run of bytes.
using Spans = std::vector<Recording::Span>;

uint64_t sizeOf(llvm::ArrayRef<Recording::Span> Data);

/// The differences between floats that were small enough to pass. They bound
/// how far whatever the host computes from those floats may differ.
struct Rounding {
  uint64_t Count = 0;
  double SumOfSquares = 0, LargestRelative = 0;
  /// Some doubles passed only for having been computed from floats.
  bool DoublesAsFloats = false;
  /// The bits of the first such pairs, to recognise them in binary files.
  llvm::DenseSet<std::pair<uint64_t, uint64_t>> Pairs;

  void add(double Original, double Port);
  void merge(const Rounding &Other);
};

/// The first value that differs.
struct Mismatch {
  const Recording::Buffer *In = nullptr;
  /// "x[3]".
  std::string Element;
  std::string Original, Port;
  /// How many values differ in all.
  uint64_t Count = 0;
  /// The largest difference, relative and absolute, if only floats differ.
  std::optional<std::pair<double, double>> Distance;

  /// "x[3] is 7 in CUDA and 5 in HIP".
  std::string describe() const;
};

struct ValueComparison {
  /// Some bytes that were not kept cannot be shown to be equal.
  bool Unknown = false;
  std::optional<Mismatch> Differs;
  Rounding Passed;

  bool agrees() const { return !Unknown && !Differs; }
};

class ValueComparer {
public:
  ValueComparer(const Recording &Original, const Recording &Port,
                const Tolerance &Floats, Layouts &Types)
      : Original(Original), Port(Port), Floats(Floats), Types(Types) {}

  enum Extent { StopAtFirst, CountAll };

  /// \p A is the original's and \p B the port's. They are of one size.
  ValueComparison compare(const Spans &A, const Spans &B,
                          Extent How = CountAll) const;

  bool haveEqualSums(const Spans &A, const Spans &B, Rounding &Passed) const;

  /// The least value and the greatest, if both have it and it is not zero.
  static llvm::SmallVector<double, 2> sharedExtremes(const Spans &A,
                                                     const Spans &B);

  /// Whether both hold the same values in some order.
  static bool arePermutations(const Spans &A, const Spans &B);

  /// How many values were stored as numbers.
  static uint64_t countNumbers(const Spans &Data);

  const Recording &Original, &Port;
  const Tolerance &Floats;
  Layouts &Types;
};

} // namespace gpuport

#endif
