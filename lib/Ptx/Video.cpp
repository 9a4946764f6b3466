#include "Ptx/Video.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace gpuport {
namespace {

using Video = VideoInstruction;

std::optional<Video::OperationKind> operationNamed(StringRef Name) {
  return StringSwitch<std::optional<Video::OperationKind>>(Name)
      .Case("add", Video::Add)
      .Case("sub", Video::Subtract)
      .Case("absdiff", Video::Distance)
      .Case("min", Video::Least)
      .Case("max", Video::Greatest)
      .Case("avrg", Video::Average)
      .Case("shl", Video::ShiftLeft)
      .Case("shr", Video::ShiftRight)
      .Case("mad", Video::MultiplyAdd)
      .Case("set", Video::Compare)
      .Default(std::nullopt);
}

/// Gives the signedness of each type that is named.
std::optional<SmallVector<bool>> readModifiers(StringRef Text, Video &Into) {
  SmallVector<bool> Signs;
  for (StringRef Modifier : split(Text, '.'))
    if (Modifier == "u32" || Modifier == "s32")
      Signs.push_back(Modifier == "s32");
    else if (is_contained({"add", "min", "max"}, Modifier))
      Into.Secondary = operationNamed(Modifier);
    else if (is_contained({"eq", "ne", "lt", "le", "gt", "ge"}, Modifier))
      Into.Comparison = Modifier;
    else if (Modifier == "shr7" || Modifier == "shr15")
      Into.Scale = Modifier == "shr7" ? 7 : 15;
    else if (Modifier == "sat")
      Into.Saturates = true;
    else if (Modifier == "po")
      Into.PlusOne = true;
    else if (Modifier == "wrap")
      Into.Wraps = true;
    else if (Modifier != "clamp")
      return std::nullopt;
  return Signs;
}

using Fields = SmallVector<Video::Field, 4>;

/// The fields that a selector such as "b3210" names, from its last digit to its
/// first. None if it names one beyond the first \p Limit bits.
Fields select(StringRef Selector, unsigned Limit, bool Signed) {
  if (Selector.empty())
    return {{0, 32, Signed}};
  unsigned Bits = Selector[0] == 'b' ? 8 : 16;
  if (!Selector.consume_front("b") && !Selector.consume_front("h"))
    return {};
  Fields All;
  for (char Digit : reverse(Selector)) {
    if (!isDigit(Digit) || (Digit - '0') * Bits >= Limit)
      return {};
    All.push_back({(Digit - '0') * Bits, Bits, Signed});
  }
  return All;
}

/// \p Selectors and \p Signs are those of the destination, a and b.
bool addSteps(Video &Into, unsigned Lanes, ArrayRef<StringRef> Selectors,
              ArrayRef<bool> Signs) {
  constexpr StringLiteral Defaults[][3] = {
      {"", "", ""}, {"h10", "h10", "h32"}, {"b3210", "b3210", "b7654"}};
  Fields Parts[3];
  for (unsigned N = 0; N < 3; ++N) {
    Parts[N] =
        select(Selectors[N].empty() ? Defaults[Lanes / 2][N] : Selectors[N],
               Lanes > 1 && N > 0 ? 64 : 32, Signs[N]);
    if (Parts[N].empty() || Parts[N].size() > Lanes ||
        (N > 0 && Parts[N].size() < Lanes) ||
        (Lanes > 1 && Parts[N][0].Bits != 32 / Lanes))
      return false;
  }
  if (Lanes == 1)
    Parts[2][0].First += 32;
  for (Video::Field Result : Parts[0]) {
    unsigned Lane = Lanes == 1 ? 0 : Result.First / Result.Bits;
    Into.Steps.push_back({Parts[1][Lane], Parts[2][Lane], Result});
  }
  return true;
}

/// As recorded on sm_90, scalar forms of these kinds depart from the manual for
/// some operands.
bool isErratic(const Video &Form) {
  auto [A, B, Result] = Form.Steps[0];
  if (Result.Bits < 32)
    return Form.Saturates || Result.First + Result.Bits == 32;
  bool HasWord = A.Bits == 32 || B.Bits == 32;
  if (Form.Operation == Video::MultiplyAdd)
    return (Form.Saturates || Form.Scale) && !(A.Signed && B.Signed) &&
           (HasWord || !Result.Signed);
  bool Shifts =
      is_contained({Video::ShiftLeft, Video::ShiftRight}, Form.Operation);
  bool Sums = is_contained({Video::Add, Video::Subtract}, Form.Operation);
  bool IsMixed = !Shifts && A.Signed != B.Signed;
  if (Form.Secondary && Form.Secondary != Video::Add &&
      (IsMixed || A.Signed != Result.Signed || (Sums && !Result.Signed)))
    return true;
  return Form.Saturates && (Form.Operation == Video::ShiftLeft ||
                            (!Result.Signed && HasWord &&
                             (Form.Operation == Video::Add || IsMixed)));
}

} // namespace

std::optional<VideoInstruction> readVideo(const PtxStatement &Statement) {
  auto [Name, Modifiers] = Statement.Name.split('.');
  unsigned Lanes = Name.consume_back("2") ? 2 : Name.consume_back("4") ? 4 : 1;
  std::optional<Video::OperationKind> Operation =
      Name.consume_front("v") ? operationNamed(Name) : std::nullopt;
  if (!Operation || !is_contained({3U, 4U}, Statement.Operands.size()))
    return std::nullopt;
  Video Result{*Operation};
  std::optional<SmallVector<bool>> Signs = readModifiers(Modifiers, Result);
  if (Signs && *Operation == Video::Compare)
    Signs->insert(Signs->begin(), false);
  if (!Signs || Signs->size() != 3 ||
      Result.Comparison.empty() == (*Operation == Video::Compare))
    return std::nullopt;

  SmallVector<StringRef> Selectors;
  for (const PtxOperandSyntax &Operand : Statement.Operands) {
    auto [Register, Selector] = Operand.Terms[0].Text.split('.');
    if (Operand.Terms.size() != 1 || Register.empty())
      return std::nullopt;
    if (Selectors.empty())
      Result.Destination = Register;
    else
      Result.Sources.push_back({Register, Operand.Terms[0].Negated});
    Selectors.push_back(Selector);
  }
  if (*Operation == Video::MultiplyAdd) {
    if (Result.Sources.size() != 3)
      return std::nullopt;
    auto TakeSign = [&](unsigned N) {
      return std::exchange(Result.Sources[N].Negated, false);
    };
    Result.NegatesProduct = TakeSign(0) != TakeSign(1);
    Result.NegatesAddend = TakeSign(2);
    (*Signs)[0] = (*Signs)[1] || (*Signs)[2] || Result.NegatesProduct ||
                  Result.NegatesAddend;
  }
  if ((Selectors.size() > 3 && !Selectors[3].empty()) ||
      !addSteps(Result, Lanes, Selectors, *Signs) ||
      (Lanes == 1 && isErratic(Result)))
    return std::nullopt;
  Result.Overflows = Result.Secondary && Result.Secondary != Video::Add &&
                     is_contained({Video::Add, Video::Subtract}, *Operation);
  return Result;
}

} // namespace gpuport
