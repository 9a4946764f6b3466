// Puts a proof into words, and into the JSON report.

#ifndef GPUPORT_VERIFY_RENDERPROOF_H
#define GPUPORT_VERIFY_RENDERPROOF_H

#include "Verify/Render.h"

namespace gpuport {

constexpr llvm::StringLiteral ProofScope =
    "all values of the uploaded data, at this run's sizes, launches and kernel "
    "arguments; not for infinities, NaNs, the sign of zero, or what C++ leaves "
    "undefined";

/// Both add nothing unless a proof or a replay was asked for.
void addProofStatements(const Verification &Report,
                        std::vector<Statement> &All);
void addProofFields(const Verification &Report, llvm::json::Object &Fields);

/// "tested: data forms an address at bins.cu:7", for a table.
std::string summarizeProof(const Verification &Report);

} // namespace gpuport

#endif
