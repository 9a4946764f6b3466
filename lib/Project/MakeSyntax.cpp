#include "Project/MakeSyntax.h"

#include "Project/ShellReader.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace gpuport {
namespace {

/// The first line of \p Text, with those that continue it.
StringRef logicalLine(StringRef Text) {
  size_t End = Text.find('\n');
  while (End != StringRef::npos &&
         Text.take_front(End).rtrim('\r').ends_with("\\"))
    End = Text.find('\n', End + 1);
  return End == StringRef::npos ? Text : Text.take_front(End + 1);
}

size_t commentStart(StringRef Line) {
  for (size_t From = 0;; ++From) {
    size_t Found = findOutsideReferences(Line.substr(From), "#");
    if (Found == StringRef::npos)
      return Line.rtrim("\r\n").size();
    From += Found;
    if (From == 0 || Line[From - 1] != '\\')
      return From;
  }
}

StringRef takeWord(StringRef &Text) {
  StringRef Word =
      Text.take_until([](char C) { return isSpace(C) || C == '('; });
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

StringRef withoutModifiers(StringRef Code, MakeStatement &Statement) {
  for (StringRef Rest = Code = Code.ltrim();; Code = Rest) {
    StringRef Word = takeWord(Rest);
    if (!is_contained({"export", "override", "private"}, Word))
      return Code;
    (Word == "export" ? Statement.Exports : Statement.Overrides) = true;
  }
}

bool readAssignment(StringRef Code, MakeStatement &Statement) {
  Code = withoutModifiers(Code, Statement);
  size_t At = findOutsideReferences(Code, ":=;");
  size_t Equals = Code.find_first_not_of(':', At);
  if (At == StringRef::npos || Equals == StringRef::npos || Code[Equals] != '=')
    return false;
  At -= At == Equals && At > 0 && StringRef("+?!").contains(Code[At - 1]);
  Statement.Kind = MakeStatement::Assignment;
  Statement.Name = Code.take_front(At).trim();
  Statement.Operator = Code.slice(At, Equals + 1);
  Statement.Value = Code.drop_front(Equals + 1).ltrim(" \t");
  return true;
}

void classify(MakeStatement &Statement) {
  StringRef Code = Statement.Code;
  StringRef Operand = withoutModifiers(Code, Statement);
  StringRef Word = takeWord(Operand);
  bool IsAssigned = Operand.ltrim(":+?").starts_with("=");
  Statement.Name = Word;
  Statement.Value = Operand;
  if (!IsAssigned &&
      is_contained({"ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"},
                   Word)) {
    Statement.Kind = MakeStatement::Conditional;
  } else if (!IsAssigned &&
             is_contained({"include", "-include", "sinclude"}, Word)) {
    Statement.Kind = MakeStatement::Include;
  } else if (!IsAssigned && Word == "define") {
    Statement.Kind = MakeStatement::Definition;
    Statement.Name = Operand.rtrim(" \t:+?=");
    Statement.Operator = Operand.drop_front(Statement.Name.size()).trim();
  } else if (size_t Colon = findOutsideReferences(Code, ":");
             !readAssignment(Code, Statement) && Colon != StringRef::npos &&
             Word != "vpath") {
    Statement.Targets = Code.take_front(Colon).trim();
    StringRef After = Code.drop_front(Colon).ltrim(':');
    if (readAssignment(After, Statement))
      return;
    size_t Semicolon = findOutsideReferences(After, ";");
    Statement.Kind = MakeStatement::Rule;
    Statement.Value = After.take_front(Semicolon);
    Statement.InlineRecipe = After.substr(Semicolon).substr(1);
  }
}

/// Extends \p Statement, which opens \p Text, to its "endef".
void takeDefinition(MakeStatement &Statement, StringRef Text) {
  size_t Body = Statement.Whole.size(), End = Body;
  StringRef Line;
  for (int Depth = 1; Depth > 0 && End < Text.size(); End += Line.size()) {
    Line = logicalLine(Text.drop_front(End));
    StringRef Word = Line.ltrim().take_until(isSpace);
    Depth += (Word == "define") - (Word == "endef");
  }
  Statement.Value = Text.slice(Body, End - Line.size()).rtrim("\r\n");
  Statement.Whole = Text.take_front(End);
  Statement.Code = Statement.Whole.rtrim("\r\n");
}

} // namespace

size_t findOutsideReferences(StringRef Text, StringRef Characters) {
  for (size_t At = 0; At < Text.size(); ++At) {
    if (Characters.contains(Text[At]))
      return At;
    if (Text.substr(At).starts_with("$(") || Text.substr(At).starts_with("${"))
      At = closingBracket(Text, At + 1);
  }
  return StringRef::npos;
}

std::vector<MakeStatement> parseMakefile(StringRef Text) {
  std::vector<MakeStatement> Statements;
  bool InRule = false;
  for (unsigned Line = 1; !Text.empty();) {
    MakeStatement Next{.Whole = logicalLine(Text), .Line = Line};
    if (InRule && Text.starts_with("\t")) {
      Next.Kind = MakeStatement::Recipe;
      Next.Value = Next.Code = Next.Whole.rtrim("\r\n");
    } else {
      Next.Code = Next.Whole.take_front(commentStart(Next.Whole));
      Next.Code.consume_front(Line == 1 ? "\xef\xbb\xbf" : "");
      classify(Next);
      if (Next.Kind == MakeStatement::Definition)
        takeDefinition(Next, Text);
      if (Next.Kind != MakeStatement::Conditional && !Next.Code.trim().empty())
        InRule = Next.Kind == MakeStatement::Rule;
    }
    Next.Code = Next.Whole.take_front(Next.Code.end() - Next.Whole.begin());
    Next.Rest = Next.Whole.drop_front(Next.Code.size());
    Line += Next.Whole.count('\n');
    Text = Text.drop_front(Next.Whole.size());
    Statements.push_back(Next);
  }
  return Statements;
}

} // namespace gpuport
