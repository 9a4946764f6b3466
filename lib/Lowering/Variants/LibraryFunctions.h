// Tells the functions of the vendors' headers from the user's of the same name.

#ifndef GPUPORT_LOWERING_VARIANTS_LIBRARYFUNCTIONS_H
#define GPUPORT_LOWERING_VARIANTS_LIBRARYFUNCTIONS_H

#include "Lowering/Common/Sites.h"
#include "llvm/IR/InstIterator.h"

namespace gpuport {

/// The name of \p F in the source, if a library's header defines it. Otherwise
/// "". Nothing must have been inlined yet.
inline llvm::StringRef libraryName(const llvm::Function &F, SiteTable &Sites) {
  const llvm::DISubprogram *Source = F.getSubprogram();
  if (!Source || llvm::any_of(llvm::instructions(F), [&](const auto &I) {
        return Sites.userLocation(I) != nullptr;
      }))
    return "";
  return Source->getName();
}

} // namespace gpuport

#endif
