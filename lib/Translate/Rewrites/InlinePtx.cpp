// Replaces an asm statement of PTX with the C++ that Ptx/ makes of it. Assembly
// for the host, and an empty statement that only holds back the optimiser,
// stay.

#include "Translate/AstUnit.h"
#include "Translate/FilePort.h"
#include "Translate/Ptx/Ptx.h"
#include "Translate/Rewrites/Rewrites.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace gpuport {
namespace {

struct AsmStatement {
  TokenSpan Whole;
  /// Nothing unless it is all string literals.
  std::optional<std::string> Template;
  /// The constraint and the expression of each.
  std::vector<std::pair<StringRef, TokenSpan>> Operands;
};

std::string unescape(StringRef Literal) {
  if (Literal.consume_front("R\""))
    return Literal.split('(').second.rsplit(')').first.str();
  std::string Text;
  Literal = Literal.drop_front().drop_back();
  for (size_t I = 0; I < Literal.size(); ++I) {
    bool IsEscape = Literal[I] == '\\';
    I += IsEscape;
    // PTX has use for no escapes but those of white space.
    Text += !IsEscape ? Literal[I] : Literal[I] == 'n' ? '\n' : ' ';
  }
  return Text;
}

std::optional<AsmStatement> readStatement(const Tokens &Code, int Keyword) {
  int Open = Keyword + 1;
  while (Code[Open].is({"volatile", "__volatile__", "__volatile", "inline"}))
    ++Open;
  std::optional<int> Close = Code.closing(Open);
  if (!Close || Code[Open] != "(")
    return std::nullopt;
  AsmStatement Result{{Keyword, *Close}, ""};
  int I = Open + 1;
  for (; Code[I].Kind == Token::String; ++I)
    *Result.Template += unescape(Code[I].Text);
  if (!Code[I].is({":", "::", ")"}))
    Result.Template.reset();
  for (; I < *Close; ++I) {
    if (Code[I].Kind == Token::String && Code[I + 1] == "(")
      if (std::optional<int> End = Code.closing(I + 1)) {
        Result.Operands.push_back({Code[I].Text.trim('"'), {I + 2, *End - 1}});
        I = *End;
      }
  }
  return Result;
}

/// For a statement that no parse has seen.
bool looksLikePtx(StringRef Text) {
  static const Regex Marks("\\.([busf](8|16|32|64)|pred|sync|gl|cta|sys|async)|"
                           "\"(trap|exit);");
  return Marks.match(Text);
}

void port(FilePort &F, const AsmStatement &Statement) {
  int Keyword = Statement.Whole.First;
  if (!Statement.Template)
    return F.unported(Keyword, "this inline PTX is put together by macros",
                      "write it out as string literals, or in C++");
  if (StringRef(*Statement.Template).trim().empty())
    return;
  SmallVector<AsmOperand> Operands;
  EditList Before = F.Notes.Edits;
  for (auto [Constraint, Value] : Statement.Operands) {
    StringRef Class = Constraint.ltrim("=+&");
    Operands.push_back({Class.empty() ? 'r' : Class.front(), F.take(Value),
                        Class.size() < Constraint.size()});
  }
  PtxTranslation Result = translatePtx(*Statement.Template, Operands);
  if (!Result.Obstacle.empty()) {
    F.Notes.Edits = std::move(Before);
    ++F.Statistics.Unported["PTX " + Result.Obstacle];
    return F.unported(
        Keyword, "the PTX '" + Result.Obstacle + "' has no port to AMD GPUs",
        adviceFor(Result.Obstacle));
  }
  F.take(Statement.Whole);
  F.replace(Statement.Whole, Result.Code);
  if (Result.KnowsWarp && F.Options.Warp == WarpMode::Native)
    F.report(Keyword, checks::WarpSize, Severity::Warning,
             "this PTX still works on 32 lanes",
             "use __lane_id() and HIP's shuffles if it should span 64");
}

} // namespace

void noteAssembly(AstUnit &U) {
  for (auto [Statement, Function] : U.all<clang::GCCAsmStmt>())
    if (Site Keyword = U.token(Statement->getAsmLoc()))
      Keyword.File->Assembly[Keyword.Range.Begin] |= !runsOnHost(Function);
}

void portInlinePtx(FilePort &F) {
  for (int I : F.Code.indices()) {
    if (!F.Code[I].is({"asm", "__asm", "__asm__"}))
      continue;
    std::optional<AsmStatement> Statement = readStatement(F.Code, I);
    auto Seen = F.Notes.Assembly.find(F.Code[I].Offset);
    if (Statement && ((Seen != F.Notes.Assembly.end() && Seen->second) ||
                      looksLikePtx(F.Code.text(Statement->Whole))))
      port(F, *Statement);
  }
}

} // namespace gpuport
