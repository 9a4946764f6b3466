// Comparing what two runs printed. Words and integers must be equal. Floats go
// by tolerance; errors, device names, source names and addresses by meaning.

#ifndef GPUPORT_VERIFY_TEXT_H
#define GPUPORT_VERIFY_TEXT_H

#include "Verify/Difference.h"
#include "Verify/Values.h"

namespace gpuport {

/// How one side says things that the other says differently.
struct Vocabulary {
  /// The meaning of a source file's name. A line number after it is skipped.
  static constexpr llvm::StringLiteral SourceName = "a source file";

  /// Text, then meaning. A text may have several.
  std::vector<std::pair<std::string, std::string>> Phrases;
  /// Taken out of paths: the root of the run's private files.
  std::string PathPrefix;
  std::function<bool(uint64_t)> IsAddress;
};

/// Whether \p Text holds \p Value, to three digits or more.
bool printsNumber(llvm::StringRef Text, double Value);

class TextComparer {
public:
  /// \p Noise is the rounding found in the device results. If those do not tell
  /// the whole story, as when kernels print, \p MayRound says so.
  TextComparer(Vocabulary Original, Vocabulary Port, const Rules &Allowed,
               const Rounding &Noise, bool MayRound);

  /// Unset if the texts agree. Numbers of \p A that are others in \p Retimed,
  /// the same text from a run with other clocks, are timings and do not count.
  std::optional<Difference> compare(Difference::KindType Kind,
                                    const llvm::Twine &What, llvm::StringRef A,
                                    llvm::StringRef B,
                                    llvm::StringRef Retimed = "") const;

  /// Likewise for pieces of text in any order.
  std::optional<Difference>
  compareUnordered(Difference::KindType Kind, const llvm::Twine &What,
                   llvm::ArrayRef<std::string> A,
                   llvm::ArrayRef<std::string> B) const;

  struct Token;

private:
  bool sameLine(llvm::StringRef A, llvm::StringRef B,
                llvm::StringRef Retimed = "") const;
  bool sameToken(const Token &A, const Token &B) const;
  bool sameNumber(const Token &A, const Token &B) const;
  std::vector<llvm::StringRef> countedLines(llvm::StringRef Text) const;

  Vocabulary Original, Port;
  const Rules &Allowed;
  const bool MayRound;
  /// How far rounding in the device results can move a number made from them.
  const double Slack;
};

} // namespace gpuport

#endif
