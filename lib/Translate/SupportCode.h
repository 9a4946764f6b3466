// The code that a port carries where HIP lacks or changes something.
//
// It is written in SupportCode/*.hip as pieces, each opened by a line
// "//@ NAME...". A NAME is either the CUDA name that the piece stands in for,
// which the API map then records, or the name of a helper. A piece depends on
// each piece whose name it mentions.
//
// A NAME may be qualified, as in "libcu::atomic". The piece is then put in that
// namespace, and follows the piece of the namespace's name if there is one. A
// word "+NAME" says that the piece adds overloads to a name of the standard
// library. What follows a line "//@::" goes in the global namespace.

#ifndef GPUPORT_TRANSLATE_SUPPORTCODE_H
#define GPUPORT_TRANSLATE_SUPPORTCODE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <set>
#include <string>
#include <vector>

namespace gpuport {

/// How ported code names what the support code defines.
inline constexpr llvm::StringLiteral SupportScope = "gpuport::";

struct SupportPiece {
  std::vector<llvm::StringRef> Names;
  llvm::StringRef Text;
  /// The names marked with "+".
  std::vector<llvm::StringRef> Overloaded;

  /// Its namespace within SupportScope, or empty.
  llvm::StringRef scope() const;
};

llvm::ArrayRef<SupportPiece> supportPieces();

/// The piece that defines \p Name, as supportName() gives it, or null.
const SupportPiece *findSupportPiece(llvm::StringRef Name);

/// What stands in for \p CudaName inside the support namespace: "shfl_sync" for
/// "__shfl_sync", "mallocArray" for "cudaMallocArray".
std::string supportName(llvm::StringRef CudaName);

/// Adds each name that \p Code qualifies with SupportScope.
void collectSupportNames(llvm::StringRef Code, std::set<std::string> &Names);

/// The pieces that define \p Names and all that they need, ready to paste after
/// HIP's runtime header. With \p Guarded, they may be pasted more than once.
std::string renderSupport(const std::set<std::string> &Names, bool Guarded);

/// A header with those pieces, which may be included more than once. A piece
/// that brings in a header of ROCm's, or adds to the global namespace, is only
/// there for a file that has defined its switch.
std::string renderSupportHeader(const std::set<std::string> &Names);

/// The lines by which a file gets \p Names from the header \p Header.
std::string renderSupportInclude(const std::set<std::string> &Names,
                                 llvm::StringRef Header);

/// Hides from \p Support those of \p Macros that share a name with its words.
std::string shielded(const std::string &Support,
                     const std::set<std::string, std::less<>> &Macros);

} // namespace gpuport

#endif
