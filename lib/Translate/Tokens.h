// A file as a list of tokens, before preprocessing. Macro bodies and inactive
// branches are therefore as visible as any other code.

#ifndef GPUPORT_TRANSLATE_TOKENS_H
#define GPUPORT_TRANSLATE_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace gpuport {

struct Token {
  enum TokenKind { None, Word, Number, String, Other };

  TokenKind Kind = None;
  llvm::StringRef Text;
  unsigned Offset = 0;
  /// The index of the directive that holds it, or -1.
  int DirectiveIndex = -1;

  unsigned end() const { return Offset + Text.size(); }
  bool isWord() const { return Kind == Word; }
  bool is(std::initializer_list<llvm::StringRef> Spellings) const {
    return llvm::is_contained(Spellings, Text);
  }
  bool operator==(llvm::StringRef Spelling) const { return Text == Spelling; }
};

/// The tokens from First to Last, both included.
struct TokenSpan {
  int First = 0, Last = -1;

  int size() const { return Last - First + 1; }
  auto indices() const { return llvm::seq(First, Last + 1); }
};

struct DirectiveLine {
  /// Such as "include" or "ifdef".
  llvm::StringRef Name;
  /// From the '#' on.
  TokenSpan Span;
  /// How many conditionals enclose it, leaving out the one it is part of.
  int Depth = 0;

  bool isCondition() const {
    return Name.starts_with("if") || Name.starts_with("elif");
  }
};

struct IncludedName {
  /// Without its quotes.
  llvm::StringRef Name;
  unsigned Offset = 0;
  bool Angled = false;
};

class Tokens {
public:
  /// \p Text must outlive the tokens, and be followed by a null character.
  explicit Tokens(llvm::StringRef Text);

  llvm::StringRef text() const { return Text; }
  llvm::StringRef text(TokenSpan Span) const;
  int size() const { return All.size(); }
  auto indices() const { return llvm::seq(0, size()); }
  /// An index out of range gives an empty token, so looking around is safe.
  const Token &operator[](int Index) const;
  /// The first token that starts at or after \p Offset.
  int indexAt(unsigned Offset) const;
  /// Where \p Word occurs.
  std::vector<int> find(llvm::StringRef Word) const;
  bool contains(TokenSpan Span, llvm::StringRef Word) const;

  llvm::ArrayRef<Token> comments() const { return Comments; }
  llvm::ArrayRef<DirectiveLine> directives() const { return Directives; }
  const DirectiveLine *directiveOf(int Index) const;
  std::optional<IncludedName> includedName(const DirectiveLine &Line) const;

  /// The bracket that closes the one at \p Open.
  std::optional<int> closing(int Open) const;
  /// The '>' that closes the '<' at \p Open, if it looks like the start of
  /// template arguments.
  std::optional<int> closingAngle(int Open) const;
  /// Splits at the commas outside brackets and template arguments.
  std::vector<TokenSpan> split(TokenSpan List) const;
  /// The arguments, if the name at \p Name is called.
  std::optional<std::vector<TokenSpan>> arguments(int Name) const;

  bool isMember(int Index) const { return (*this)[Index - 1].is({".", "->"}); }
  /// Whether the word at \p Index is being declared or defined as a macro.
  bool isDeclared(int Index) const;

  unsigned lineStart(unsigned Offset) const;
  /// The start of the line after the one where the token and any comment that
  /// trails it end.
  unsigned lineEndAfter(int Index) const;
  /// What the file ends its lines with.
  llvm::StringRef newline() const;

private:
  void addToken(Token Next, bool StartsLine);
  void nestDirectives();

  llvm::StringRef Text;
  std::vector<Token> All, Comments;
  std::vector<DirectiveLine> Directives;
};

} // namespace gpuport

#endif
