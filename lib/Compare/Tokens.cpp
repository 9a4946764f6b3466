#include "Compare/Tokens.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace gpuport {
namespace {

bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

/// Its Text is empty if no number starts \p Text.
TextToken numberAt(StringRef Text) {
  StringRef Rest = Text;
  auto Digits = [&] {
    StringRef Found = Rest.take_while(isDigit);
    Rest = Rest.drop_front(Found.size());
    return !Found.empty();
  };
  auto Taken = [&](TextToken::KindType Kind) {
    return TextToken{Kind, Text.drop_back(Rest.size())};
  };
  auto Follows = [&](StringRef Start) {
    return Rest.size() > Start.size() && isDigit(Rest[Start.size()]) &&
           Rest.consume_front_insensitive(Start);
  };
  if (!Rest.consume_front("-"))
    Rest.consume_front("+");
  for (StringRef Name : {"nan", "inf"})
    if (Rest.take_while(isWordCharacter).equals_insensitive(Name) &&
        Rest.consume_front_insensitive(Name))
      return Taken(TextToken::Float);
  if (Rest.starts_with_insensitive("0x") || !Digits())
    return {};
  bool IsFloat = Follows(".") && Digits();
  // A version, or an address on a network.
  if (IsFloat && Follows(".")) {
    Rest = Rest.ltrim("0123456789.");
    return Taken(TextToken::Word);
  }
  // Without its sign, an exponent may as well be a hexadecimal digit.
  IsFloat |= (Follows("e+") || Follows("e-")) && Digits();
  return Taken(IsFloat ? TextToken::Float : TextToken::Integer);
}

} // namespace

void Tokenizer::add(StringRef Text, StringRef Meaning) {
  if (!Text.empty())
    Phrases[Text.bytes_begin()[0]].push_back({Text.str(), Meaning.str()});
}

TextToken Tokenizer::phraseAt(StringRef Text) const {
  TextToken Longest = {TextToken::Known};
  for (const auto &[Known, Meaning] : Phrases[Text.bytes_begin()[0]]) {
    if (Known.size() < Longest.Text.size() || !Text.starts_with(Known) ||
        (Text.size() > Known.size() && isWordCharacter(Text[Known.size()])))
      continue;
    if (Known.size() > Longest.Text.size())
      Longest = {TextToken::Known, Text.take_front(Known.size())};
    Longest.Meanings.push_back(Meaning);
  }
  return Longest;
}

SmallVector<TextToken, 16> Tokenizer::split(StringRef Line) const {
  SmallVector<TextToken, 16> Tokens;
  while (!(Line = Line.ltrim(' ')).empty()) {
    TextToken Next = phraseAt(Line);
    if (Next.Text.empty())
      Next = numberAt(Line);
    if (Next.Text.empty())
      Next = {TextToken::Word, isWordCharacter(Line.front())
                                   ? Line.take_while(isWordCharacter)
                                   : Line.take_front()};
    Line = Line.drop_front(Next.Text.size());
    Tokens.push_back(std::move(Next));
  }
  return Tokens;
}

double valueOf(StringRef Number) {
  double Value = NAN;
  return !Number.empty() && to_float(Number, Value) ? Value : NAN;
}

double lastPlace(StringRef Number) {
  auto [Digits, Exponent] = Number.split(Number.contains('E') ? 'E' : 'e');
  int Power = 0;
  Exponent.consume_front("+");
  std::ignore = Exponent.getAsInteger(10, Power);
  return std::pow(10.0, Power - int(Digits.split('.').second.size()));
}

} // namespace gpuport
