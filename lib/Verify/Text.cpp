#include "Verify/Text.h"

#include "Verify/Align.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace gpuport {

struct TextComparer::Token {
  enum KindType { Word, Space, Phrase, Integer, Float };

  bool isNumber() const { return Kind == Integer || Kind == Float; }

  KindType Kind = Word;
  StringRef Text;
  SmallVector<StringRef, 1> Meanings;
};

namespace {

using Token = TextComparer::Token;

constexpr size_t MostDetailLines = 12;

bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

Token phraseAt(StringRef Text, const Vocabulary &Words) {
  Token Longest = {Token::Phrase};
  for (const auto &[Phrase, Meaning] : Words.Phrases) {
    if (Phrase.size() < Longest.Text.size() || !Text.starts_with(Phrase) ||
        (Text.size() > Phrase.size() && isWordCharacter(Text[Phrase.size()])))
      continue;
    if (Phrase.size() > Longest.Text.size())
      Longest = {Token::Phrase, Text.take_front(Phrase.size())};
    Longest.Meanings.push_back(Meaning);
  }
  return Longest;
}

/// Its Text is empty if no number starts \p Text.
Token numberAt(StringRef Text) {
  StringRef Rest = Text;
  auto Digits = [&] {
    StringRef Found = Rest.take_while(isDigit);
    Rest = Rest.drop_front(Found.size());
    return !Found.empty();
  };
  auto Taken = [&](Token::KindType Kind) {
    return Token{Kind, Text.drop_back(Rest.size())};
  };
  auto Follows = [&](StringRef Start) {
    return Rest.size() > Start.size() && isDigit(Rest[Start.size()]) &&
           Rest.consume_front_insensitive(Start);
  };
  if (!Rest.consume_front("-"))
    Rest.consume_front("+");
  if (Rest.take_while(isWordCharacter).equals_insensitive("nan") &&
      Rest.consume_front_insensitive("nan"))
    return Taken(Token::Float);
  if (Rest.starts_with_insensitive("0x") || !Digits())
    return {};
  bool IsFloat = Follows(".") && Digits();
  // A version, or an address on a network.
  if (IsFloat && Follows(".")) {
    Rest = Rest.ltrim("0123456789.");
    return Taken(Token::Word);
  }
  // Without its sign, an exponent may as well be a hexadecimal digit.
  IsFloat |= (Follows("e+") || Follows("e-")) && Digits();
  return Taken(IsFloat ? Token::Float : Token::Integer);
}

SmallVector<Token, 16> tokenize(StringRef Line, const Vocabulary &Words) {
  SmallVector<Token, 16> Tokens;
  while (!Line.empty()) {
    Token Next = phraseAt(Line, Words);
    if (Next.Text.empty() && !Words.PathPrefix.empty() &&
        Line.consume_front(Words.PathPrefix))
      continue;
    if (Next.Text.empty())
      Next = numberAt(Line);
    if (Next.Text.empty() && Line.front() == ' ')
      Next = {Token::Space, Line.take_while([](char C) { return C == ' '; })};
    if (Next.Text.empty())
      Next = {Token::Word, isWordCharacter(Line.front())
                               ? Line.take_while(isWordCharacter)
                               : Line.take_front()};
    Line = Line.drop_front(Next.Text.size());
    Tokens.push_back(std::move(Next));
  }
  return Tokens;
}

/// Whether the token after \p Before is where "a.cu:", "a.cu(" or "a.cu at line
/// " puts a line number.
bool expectsLineNumber(ArrayRef<Token> Before) {
  for (const Token &Each : reverse(Before.take_back(6))) {
    if (is_contained(Each.Meanings, Vocabulary::SourceName))
      return true;
    if (Each.Kind != Token::Space &&
        !is_contained({":", "(", ",", "'", "\"", "at", "line"},
                      Each.Text.lower()))
      return false;
  }
  return false;
}

/// The value of the last digit of \p Number.
double lastPlace(StringRef Number) {
  auto [Digits, Exponent] = Number.split(Number.contains('E') ? 'E' : 'e');
  int Power = 0;
  Exponent.consume_front("+");
  std::ignore = Exponent.getAsInteger(10, Power);
  return std::pow(10.0, Power - int(Digits.split('.').second.size()));
}

bool isAddress(StringRef Text, const Vocabulary &Words) {
  uint64_t Value = 0;
  return Words.IsAddress &&
         ((!Text.getAsInteger(0, Value) && Words.IsAddress(Value)) ||
          (!Text.getAsInteger(16, Value) && Words.IsAddress(Value)));
}

/// A line of a diff, safe for a terminal and cut to the part from \p Near on.
std::string detailLine(char Sign, StringRef Line, size_t Near = 0) {
  constexpr size_t Width = 120;
  std::string Text = {Sign, ' '};
  bool HasEnd = Line.consume_back("\n");
  if (Line.size() > Width && Near > Width / 2) {
    Line = Line.substr(Near - Width / 2);
    Text += "...";
  }
  for (unsigned char C : Line.take_front(Width))
    Text += (C >= ' ' && C != 0x7f) || C == '\t'
                ? std::string(1, C)
                : "\\x" + utohexstr(C, true, 2);
  return Text + (Line.size() > Width ? "..." : HasEnd ? "" : " (no line end)");
}

std::vector<std::string> showDiff(ArrayRef<StringRef> A, ArrayRef<StringRef> B,
                                  SameItem Same) {
  constexpr size_t Window = 100, MostInARow = 4;
  size_t Near = A.empty() || B.empty()
                    ? 0
                    : llvm::mismatch(A[0], B[0]).first - A[0].begin();
  std::vector<std::string> Lines;
  auto Show = [&](char Sign, ArrayRef<StringRef> Changed) {
    for (StringRef Line : Changed.take_front(MostInARow))
      Lines.push_back(detailLine(Sign, Line, Near));
    if (Changed.size() > MostInARow)
      Lines.push_back({Sign, ' ', '.', '.', '.'});
  };
  for (Stretch Part : align(A.take_front(Window), B.take_front(Window), Same)) {
    if (Lines.size() >= MostDetailLines) {
      Lines.emplace_back("  ...");
      break;
    }
    Show('-', A.slice(Part.LeftFrom, Part.LeftTo - Part.LeftFrom));
    Show('+', B.slice(Part.RightFrom, Part.RightTo - Part.RightFrom));
    if (!Lines.empty() && Lines.back().front() != ' ' &&
        Part.LeftTo < std::min(A.size(), Window))
      Lines.push_back(detailLine(' ', A[Part.LeftTo]));
  }
  return Lines;
}

} // namespace

bool printsNumber(StringRef Text, double Value) {
  return any_of(split(Text, '\n'), [&](StringRef Line) {
    return any_of(tokenize(Line, {}), [&](const Token &Each) {
      double Shown = 0;
      if (!Each.isNumber() || !to_float(Each.Text, Shown))
        return false;
      return std::abs(Shown - Value) <=
             std::min(lastPlace(Each.Text) / 2, 5e-3 * std::abs(Value));
    });
  });
}

TextComparer::TextComparer(Vocabulary Original, Vocabulary Port,
                           const Rules &Allowed, const Rounding &Noise,
                           bool MayRound)
    : Original(std::move(Original)), Port(std::move(Port)), Allowed(Allowed),
      MayRound(MayRound || Noise.Count > 0),
      Slack(std::min(
          2 * std::max(std::sqrt(Noise.SumOfSquares), Noise.LargestRelative),
          10 * Allowed.Floats.relativeFor(abi::ValueKind::Float))) {
  // Equal text has to fall into equal tokens, whichever side printed it.
  append_range(this->Original.Phrases, this->Port.Phrases);
  this->Port.Phrases = this->Original.Phrases;
}

bool TextComparer::sameNumber(const Token &A, const Token &B) const {
  double X = 0, Y = 0;
  if (!to_float(A.Text, X) || !to_float(B.Text, Y))
    return false;
  if (A.Kind == Token::Integer && B.Kind == Token::Integer)
    return X == 0 && Y == 0 && A.Text.ltrim('-') == B.Text.ltrim('-');
  if (std::isnan(X) || std::isnan(Y))
    return std::isnan(X) && std::isnan(Y);
  const Tolerance &Floats = Allowed.Floats;
  double Gap = std::abs(X - Y), Size = std::max(std::abs(X), std::abs(Y));
  // "5" is not "5.0", but "-0.0" is "0.0".
  if (Gap == 0)
    return A.Kind == B.Kind && lastPlace(A.Text) == lastPlace(B.Text);
  if (Gap <= std::max(Floats.Absolute, Slack))
    return true;
  if (!MayRound && !Floats.Relative && X == std::trunc(X) &&
      Y == std::trunc(Y) && Size < 0x1p21)
    return false;
  // So many digits are a double's, and with equal results nothing has rounded
  // it.
  double Digit = std::min(lastPlace(A.Text), lastPlace(B.Text));
  bool IsDouble = !MayRound && Digit < 1e-11 * Size;
  double Relative = Floats.relativeFor(IsDouble ? abi::ValueKind::Double
                                                : abi::ValueKind::Float);
  // The least rounding can change the last digit. That is taken for the cause
  // only where the digit is a small part of the number, or the last of %f.
  bool IsSlight = Digit <= 1e-3 * Size || (Digit < 2e-5 && Digit > 5e-7);
  return Gap <= Relative * Size + (MayRound && IsSlight ? 1.001 * Digit : 0);
}

bool TextComparer::sameToken(const Token &A, const Token &B) const {
  if (A.Text == B.Text || any_of(A.Meanings, [&](StringRef Meaning) {
        return is_contained(B.Meanings, Meaning);
      }))
    return true;
  return (isAddress(A.Text, Original) && isAddress(B.Text, Port)) ||
         (A.isNumber() && B.isNumber() && sameNumber(A, B));
}

bool TextComparer::sameLine(StringRef A, StringRef B, StringRef Retimed) const {
  if (A == B)
    return true;
  auto Left = tokenize(A, Original), Right = tokenize(B, Port),
       Timed = tokenize(Retimed, Original);
  // Padding follows the width of what it pads, so it counts only by itself.
  bool OnlySpacesDiffer = A.count(' ') != B.count(' ') ||
                          Original.PathPrefix.empty() ||
                          !A.contains(Original.PathPrefix);
  for (auto *Tokens : {&Left, &Right, &Timed})
    erase_if(*Tokens,
             [](const Token &Each) { return Each.Kind == Token::Space; });
  if (Left.size() != Right.size())
    return false;
  for (auto [Index, X, Y] : enumerate(Left, Right)) {
    OnlySpacesDiffer &= X.Text == Y.Text;
    bool IsTiming = Timed.size() == Left.size() && Timed[Index].Text != X.Text;
    bool IsExcused =
        X.isNumber() && Y.isNumber() &&
        (IsTiming || expectsLineNumber(ArrayRef(Left).take_front(Index)));
    if (!IsExcused && !sameToken(X, Y))
      return false;
  }
  return !OnlySpacesDiffer;
}

std::vector<StringRef> TextComparer::countedLines(StringRef Text) const {
  std::vector<StringRef> Lines = splitLines(Text);
  erase_if(Lines, [&](StringRef Line) { return Allowed.ignoresLine(Line); });
  return Lines;
}

std::optional<Difference> TextComparer::compare(Difference::KindType Kind,
                                                const Twine &What, StringRef A,
                                                StringRef B,
                                                StringRef Retimed) const {
  if (A == B)
    return std::nullopt;
  std::vector<StringRef> Left = countedLines(A), Right = countedLines(B),
                         Timed = countedLines(Retimed);
  if (Timed.size() != Left.size())
    Timed.assign(Left.size(), "");
  size_t First = 0;
  while (First < Left.size() && First < Right.size() &&
         sameLine(Left[First], Right[First], Timed[First]))
    ++First;
  if (First == Left.size() && First == Right.size())
    return std::nullopt;

  StringRef Before =
      First < Left.size() ? A.take_front(Left[First].begin() - A.begin()) : A;
  Difference Found = {Kind,
                      formatv("{0} differs from line {1} on (- CUDA, + HIP)",
                              What.str(), Before.count('\n') + 1)};
  Found.Detail = showDiff(
      ArrayRef(Left).drop_front(First), ArrayRef(Right).drop_front(First),
      [&](StringRef X, StringRef Y) { return sameLine(X, Y); });
  if (First > 0)
    Found.Detail.insert(Found.Detail.begin(), detailLine(' ', Left[First - 1]));
  if (First < Left.size() && First < Right.size() &&
      Left[First].contains_insensitive("cuda") &&
      Right[First].contains_insensitive("hip"))
    Found.Hint =
        "names were translated inside a string that the program prints";
  return Found;
}

std::optional<Difference>
TextComparer::compareUnordered(Difference::KindType Kind, const Twine &What,
                               ArrayRef<std::string> A,
                               ArrayRef<std::string> B) const {
  auto Sorted = [&](ArrayRef<std::string> Pieces) {
    std::vector<StringRef> Counted(Pieces.begin(), Pieces.end());
    erase_if(Counted,
             [&](StringRef Piece) { return Allowed.ignoresLine(Piece); });
    sort(Counted);
    return Counted;
  };
  std::vector<StringRef> AllA = Sorted(A), AllB = Sorted(B), Left, Right;
  std::set_difference(AllA.begin(), AllA.end(), AllB.begin(), AllB.end(),
                      std::back_inserter(Left));
  std::set_difference(AllB.begin(), AllB.end(), AllA.begin(), AllA.end(),
                      std::back_inserter(Right));
  // What is left agrees only by tolerance, so it sorts to nearly the same
  // place.
  constexpr size_t Reach = 64, MostUnmatched = 32;
  std::vector<StringRef> OnlyLeft;
  auto Next = Right.begin();
  for (StringRef Piece : Left) {
    auto End =
        Next + std::min<size_t>(OnlyLeft.size() < MostUnmatched ? Reach : 0,
                                Right.end() - Next);
    auto Found = std::find_if(
        Next, End, [&](StringRef Other) { return sameLine(Piece, Other); });
    if (Found == End)
      OnlyLeft.push_back(Piece);
    else
      std::rotate(Next++, Found, Found + 1);
  }
  Right.erase(Right.begin(), Next);
  if (OnlyLeft.empty() && Right.empty())
    return std::nullopt;
  return Difference{
      Kind, (What + " differs, in whatever order (- CUDA, + HIP)").str(),
      showDiff(OnlyLeft, Right, [](StringRef, StringRef) { return false; })};
}

} // namespace gpuport
