// The greatest or least of many values, or their and, or or xor. Such a group
// has the same value in the field however it was bracketed and ordered, and
// except for xor, however often a member was taken.

#ifndef GPUPORT_RUNTIME_PROOF_GROUPS_H
#define GPUPORT_RUNTIME_PROOF_GROUPS_H

#include "Runtime/Proof/Field.h"

#include <deque>

namespace gpuport::proof {

struct GroupKind {
  Meaning Means;
  Sort Type;
  bool IsUnsigned;

  bool operator==(const GroupKind &) const = default;
};

class Groups {
public:
  struct Member {
    enum FormType : uint8_t { Constant, Element, Group };

    FormType Form;
    /// Its bits, an element of the field, or the number of a group.
    uint64_t Value;
  };

  explicit Groups(const Field &Numbers) : Numbers(Numbers) {}

  /// At most one of the two is a constant, and the result is none.
  Member combine(GroupKind Kind, Member A, Member B);

  /// A value that is held on one side of a constant.
  struct Limited {
    GroupKind Kind;
    Member Value;
    uint64_t Bound;
  };

  /// Unset unless \p Group was made of one value and one constant.
  std::optional<Limited> limitOf(uint64_t Group) const;

  /// Whether holding a value to \p Inner, and then to \p Bound from the other
  /// side, gives the same as the other way round.
  static bool commutes(const Limited &Inner, GroupKind Outer, uint64_t Bound);

  uint64_t valueOf(uint64_t Group);
  /// The same at no cost, unless a member was taken twice. Then it is another
  /// value, which stands for the same number.
  uint64_t quickValueOf(uint64_t Group) const;

private:
  struct Node {
    std::array<uint64_t, 2> Values;
    std::array<Member::FormType, 2> Forms;
    GroupKind Kind;
    bool HasBound;
    uint32_t VisitedIn;
    /// All the constants among its members, combined.
    uint64_t Bound;
    /// Of the hashes of its other members.
    uint64_t Sum;
    /// 0 until it is asked for.
    uint64_t Exact;
  };

  uint64_t seal(const Node &Whole, uint64_t Sum) const;

  const Field &Numbers;
  std::deque<Node> Nodes;
  uint32_t Visits = 0;
  /// How many more nodes valueOf may visit. Each new one adds a few.
  uint64_t Budget = uint64_t{1} << 26;
};

} // namespace gpuport::proof

#endif
