// Comparing device data value by value: integers exactly, floats by tolerance,
// pointers by what they point to, and padding not at all.

#ifndef GPUPORT_COMPARE_VALUES_H
#define GPUPORT_COMPARE_VALUES_H

#include "Compare/DeviceValue.h"
#include "Compare/Difference.h"
#include "Compare/Layouts.h"
#include "Compare/Rules.h"

namespace gpuport {

/// Two values in corresponding places that are not the same.
struct Unequal {
  std::array<Recording::Span, 2> Place;
  std::array<DeviceValue, 2> Held;
  /// They are floats within the tolerance.
  bool IsClose = false;
  /// They are pointers that kernels stored, to what is no buffer.
  bool IsUnplaced = false;
  /// Set if that side's kernels stored their value, and the other's did not.
  std::optional<Which> OnlyStoredBy;

  abi::ValueKind kind() const { return Held[TheOriginal].Kind; }
  /// Whether both are finite floats that kernels stored, as rounding leaves
  /// them.
  bool couldBeRounding() const;
  double gap() const;
};

/// The first value that differs.
struct Mismatch {
  /// "x[3]".
  std::string Element;
  std::array<std::string, 2> Values;
  /// How many values differ in all.
  uint64_t Count = 0;
  /// The largest difference, relative and absolute, if rounding could be all.
  std::optional<std::pair<double, double>> Distance;

  /// "x[3] is 7 in CUDA and 5 in HIP".
  std::string describe(const SideNames &Names) const;
};

struct ValueComparison {
  /// Some bytes that were not kept cannot be shown to be equal.
  bool Unknown = false;
  /// Kernels stored pointers to what is no buffer, and cannot be told apart.
  bool Unplaced = false;
  std::optional<Mismatch> Differs;
  /// How many floats passed by the tolerance.
  uint64_t Close = 0;
};

/// The original's spans and the port's, of one size.
using SpanPair = std::array<Spans, 2>;

class ValueComparer {
public:
  ValueComparer(const Recording &Original, const Recording &Port,
                const Tolerance &Floats, Layouts &Types)
      : Original(Original), Port(Port), Floats(Floats), Types(Types) {}

  using Test = llvm::function_ref<bool(const Unequal &)>;

  /// Calls \p Continue until it returns false. Returns whether all the bytes
  /// that it came to were kept, or else are equal.
  bool forEachUnequal(const SpanPair &Data, Test Continue) const;

  enum Extent { StopAtFirst, CountAll };

  /// Values for which \p IsExcused holds do not count.
  ValueComparison compare(const SpanPair &Data, Extent How = CountAll,
                          Test IsExcused = {}) const;

  const Recording &Original, &Port;
  const Tolerance &Floats;
  Layouts &Types;
};

} // namespace gpuport

#endif
