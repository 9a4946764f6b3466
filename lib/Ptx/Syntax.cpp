#include "Ptx/Syntax.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport {
namespace {

class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}

  std::optional<std::vector<PtxStatement>> statements() {
    std::vector<PtxStatement> All;
    while (skipSpace(), !Rest.empty() && !Failed)
      if (!accept(";"))
        All.push_back(statement());
    return Failed ? std::nullopt : std::optional(std::move(All));
  }

private:
  PtxStatement statement() {
    if (accept("{"))
      return {PtxStatement::OpenScope};
    if (accept("}"))
      return {PtxStatement::CloseScope};
    if (accept(".reg")) {
      expect(".");
      return withOperands({PtxStatement::Declaration, word()});
    }
    std::optional<PtxTerm> Guard;
    if (accept("@"))
      Guard = term();
    StringRef Name = word();
    if (!Guard && accept(":"))
      return {PtxStatement::Label, Name};
    return withOperands({PtxStatement::Instruction, Name, Guard});
  }

  PtxStatement withOperands(PtxStatement Statement) {
    if (accept(";"))
      return Statement;
    do
      Statement.Operands.push_back(operand());
    while (accept(","));
    expect(";");
    return Statement;
  }

  PtxOperandSyntax operand() {
    PtxOperandSyntax Operand;
    if (accept("[")) {
      Operand.Terms.push_back(term());
      while (accept("+") || Rest.starts_with("-"))
        Operand.Offsets.push_back(term());
      while (accept(","))
        terms(Operand);
      expect("]");
      return Operand;
    }
    do
      terms(Operand);
    while (accept("|"));
    if (accept("<")) {
      Operand.Offsets.push_back(term());
      expect(">");
    }
    return Operand;
  }

  /// One term, or a list in braces.
  void terms(PtxOperandSyntax &Operand) {
    bool Braced = accept("{");
    do
      Operand.Terms.push_back(term());
    while (Braced && accept(","));
    if (Braced)
      expect("}");
  }

  PtxTerm term() {
    bool Negated = accept("-") || accept("!");
    return {word(), Negated};
  }

  StringRef word() {
    skipSpace();
    size_t End = 0;
    while (End < Rest.size()) {
      StringRef Ahead = Rest.drop_front(End);
      // The sign in 1e-3 is part of the number.
      bool ExponentSign = End > 1 && isDigit(Rest[0]) && !isAlpha(Rest[1]) &&
                          toLower(Rest[End - 1]) == 'e' && Ahead[0] == '-';
      if (Ahead.starts_with("::"))
        End += 2;
      else if (Ahead.starts_with("${") && Ahead.contains('}'))
        End += Ahead.find('}') + 1;
      else if (isAlnum(Ahead[0]) || StringRef("_$%.").contains(Ahead[0]) ||
               ExponentSign)
        ++End;
      else
        break;
    }
    Failed |= End == 0;
    StringRef Word = Rest.take_front(End);
    Rest = Rest.drop_front(End);
    return Word;
  }

  bool accept(StringRef Token) {
    skipSpace();
    return Rest.consume_front(Token);
  }

  void expect(StringRef Token) { Failed |= !accept(Token); }

  void skipSpace() {
    for (;;) {
      Rest = Rest.ltrim();
      if (Rest.starts_with("//"))
        Rest = Rest.split('\n').second;
      else if (Rest.consume_front("/*"))
        Rest = Rest.split("*/").second;
      else
        return;
    }
  }

  StringRef Rest;
  bool Failed = false;
};

} // namespace

std::optional<std::vector<PtxStatement>> parsePtx(StringRef Text) {
  return Parser(Text).statements();
}

} // namespace gpuport
