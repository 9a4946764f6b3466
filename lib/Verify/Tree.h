// Finding the programs of a CUDA tree, and their ports in a HIP tree.
//
// Files pair by their paths without extensions. Each side's programs, files and
// flags are those of its own build, as far as that is known, and otherwise
// those of the other side's. Where neither says, each file that defines main is
// a program, and one that does not, and that no other file includes, is linked
// into the programs nearest to it.

#ifndef GPUPORT_VERIFY_TREE_H
#define GPUPORT_VERIFY_TREE_H

#include "Project/ProjectModel.h"
#include "Verify/Verify.h"

namespace gpuport {

struct Pairing {
  /// Sorted by name.
  std::vector<ProgramPair> Programs;
  /// An error for each source file that the other tree lacks.
  std::vector<Finding> Unpaired;

  /// With the user's headers that they may include.
  std::vector<std::string> allFiles() const;
};

/// Each side has one input, and both are files or both are folders. \p Hip has
/// none if there is no port, and the input of \p Cuda for a single source. The
/// folders among the user's flags go to each side's files, as that side's own.
llvm::Expected<Pairing> findPairs(const ProjectSpec &Cuda,
                                  const ProjectSpec &Hip);

/// Whether the file or folder builds as HIP where USE_HIP is defined.
bool isSingleSource(const ProjectSpec &Cuda);

} // namespace gpuport

#endif
