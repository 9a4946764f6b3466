// A verification as text for a terminal, and as the fields of a JSON report.

#ifndef GPUPORT_VERIFY_RENDER_H
#define GPUPORT_VERIFY_RENDER_H

#include "Verify/Verify.h"

namespace gpuport {

/// A label, such as "compared" or "likely cause", and what it says.
struct Statement {
  llvm::StringRef Label;
  std::string Text;
  /// The lines of a diff.
  llvm::ArrayRef<std::string> Detail;
};

/// All there is to say of \p Report but its verdict and findings, in order.
std::vector<Statement> statementsOf(const Verification &Report);

void printVerdict(llvm::raw_ostream &OS, Verdict Value);

void printVerification(llvm::raw_ostream &OS, const Verification &Report);

/// A row for each program, with what it ignores and what else a reader must
/// know.
void printTable(llvm::raw_ostream &OS, llvm::ArrayRef<Verification> Reports);

llvm::json::Object reportFields(const Verification &Report);

} // namespace gpuport

#endif
