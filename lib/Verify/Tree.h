// Finding the programs of a CUDA tree, and their ports in a HIP tree.
//
// Files pair by their paths without extensions. Each one that defines main is a
// program. One that does not, and that no other file includes, is linked into
// the programs nearest to it.

#ifndef GPUPORT_VERIFY_TREE_H
#define GPUPORT_VERIFY_TREE_H

#include "Verify/Verify.h"

namespace gpuport {

struct Pairing {
  /// Sorted by name.
  std::vector<ProgramPair> Programs;
  /// An error for each source file that the other tree lacks.
  std::vector<Finding> Unpaired;

  std::vector<std::string> allFiles() const;
};

/// Both are files or both are folders. \p Hip may be empty.
llvm::Expected<Pairing> findPairs(llvm::StringRef Cuda, llvm::StringRef Hip);

} // namespace gpuport

#endif
