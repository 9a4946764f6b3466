#include "Frontend/SharedObjects.h"

#include "llvm/ADT/STLExtras.h"

using namespace clang;
using namespace llvm;

namespace gpuport {
namespace {

/// The statement of \p Line that holds \p Token, with its semicolon.
ArrayRef<RawToken> statementAround(const RawToken &Token,
                                   ArrayRef<RawToken> Line) {
  const RawToken *First = &Token, *Last = &Token;
  while (First != Line.begin() &&
         !is_contained({tok::semi, tok::l_brace, tok::r_brace}, First[-1].Kind))
    --First;
  while (Last + 1 != Line.end() && Last->Kind != tok::semi)
    ++Last;
  return {First, Last + 1};
}

/// Whether \p Words is a whole declaration, with no initialiser, of a type that
/// may have a constructor.
bool mayConstruct(ArrayRef<RawToken> Words) {
  return Words.size() > 3 && Words.back().Kind == tok::semi &&
         none_of(Words,
                 [](const RawToken &Token) {
                   return is_contained({"extern", "="}, Token.Text);
                 }) &&
         !is_contained(
             {"char", "double", "float", "int", "long", "short", "unsigned"},
             Words[1].Text);
}

/// Whether the class whose body opens \p Body gives a member a value when it is
/// made.
bool setsMembers(StringRef Name, ArrayRef<RawToken> Body) {
  int Braces = 0;
  bool IsData = true;
  for (; Body.size() > 4; Body = Body.drop_front()) {
    const RawToken &Token = Body.front();
    Braces += (Token.Kind == tok::l_brace) - (Token.Kind == tok::r_brace);
    if (Braces == 0)
      break;
    if (Braces > 1)
      continue;
    if ((Token.Kind == tok::equal && IsData) ||
        (Token.Text == Name && Body[1].Kind == tok::l_paren &&
         (Body[2].Kind == tok::r_paren
              ? Body[3].Kind == tok::colon || (Body[3].Kind == tok::l_brace &&
                                               Body[4].Kind != tok::r_brace)
              : Body[4].Kind == tok::equal)))
      return true;
    if (Token.Kind == tok::semi || Token.Kind == tok::r_brace)
      IsData = true;
    else if (is_contained({"(", "static", "using", "operator", "template"},
                          Token.Text))
      IsData = false;
  }
  return false;
}

/// Whether the type that opens \p Words has a constructor that does something.
/// Types are not known yet, and a plain object must stay as it is, since a
/// reference cannot be jumped over.
bool hasConstructor(ArrayRef<RawToken> Words, ArrayRef<RawToken> File) {
  // Thrust's complex numbers are plain, and the standard's are not.
  if (Words.front().Text == "thrust")
    return false;
  while (Words.size() > 2 &&
         (Words[0].Kind == tok::coloncolon || Words[1].Kind == tok::coloncolon))
    Words = Words.drop_front();
  StringRef Type = Words.front().Text;
  if (Type == "dim3" ||
      (Words[1].Kind == tok::less &&
       is_contained({"barrier", "complex", "pipeline_shared_state"}, Type)))
    return true;
  for (ArrayRef<RawToken> Rest = File; Rest.size() > 4;
       Rest = Rest.drop_front()) {
    if (Rest[1].Text != Type)
      continue;
    if (Rest[0].Text == "using" && Rest[2].Kind == tok::equal)
      return hasConstructor(Rest.drop_front(3), {File.begin(), Rest.begin()});
    if (is_contained({"struct", "class"}, Rest[0].Text) &&
        Rest[2].Kind == tok::l_brace)
      return setsMembers(Type, Rest.drop_front(2));
  }
  return false;
}

void overwrite(const char *At, StringRef New, std::string &Text) {
  Text.replace(At - Text.data(), New.size(), New);
}

/// \p Words are "__shared__ TYPE NAME;", and become "__shared_(TYPE,NAME)".
void respellObject(ArrayRef<RawToken> Words, ArrayRef<RawToken> Tokens,
                   std::string &Text) {
  const RawToken &Name = Words.end()[-2], &Before = Words.end()[-3];
  ArrayRef<RawToken> Head = Words.drop_back(2).take_until(
      [](const RawToken &Token) { return Token.Kind == tok::less; });
  bool IsWholeType =
      Head.end() == &Name
          ? none_of(Head,
                    [](const RawToken &Token) {
                      return is_contained({tok::comma, tok::star}, Token.Kind);
                    })
          : Before.Text.ends_with(">");
  if (Name.Kind != tok::raw_identifier || Name.Text.data()[-1] != ' ' ||
      !IsWholeType || !hasConstructor(Words.drop_front(), Tokens))
    return;
  overwrite(Words.front().Text.begin(), "__shared_(", Text);
  overwrite(Name.Text.begin() - 1, ",", Text);
  overwrite(Words.back().Text.begin(), ")", Text);
}

} // namespace

void respellSharedObjects(ArrayRef<RawToken> Tokens, std::string &Text) {
  for (ArrayRef<RawToken> Rest = Tokens; !Rest.empty();) {
    ArrayRef<RawToken> Line = takeLine(Rest);
    for (const RawToken &Token : Line) {
      if (Token.Text != "__shared__" || !directiveName(Line).empty())
        continue;
      ArrayRef<RawToken> Words = statementAround(Token, Line);
      if (!mayConstruct(Words))
        continue;
      if (Words.end()[-2].Kind == tok::r_square &&
          Words.end()[-3].Kind != tok::l_square)
        overwrite(Token.Text.begin(), "__shared_a", Text);
      else if (Words.end() - &Token > 3)
        respellObject({&Token, Words.end()}, Tokens, Text);
    }
  }
}

} // namespace gpuport
