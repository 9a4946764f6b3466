// Tells the instructions that stand for something written on their line from
// those that Clang merely files there: the jump at a closing brace, the end of
// a scope, the life of a variable that is only declared.

#ifndef GPUPORT_LOWERING_COMMON_STATEMENTS_H
#define GPUPORT_LOWERING_COMMON_STATEMENTS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace gpuport {

/// Notes in \p Device, as Clang left it, what only the source can tell.
/// \p Sources has the text of each of the user's files, by name.
void labelStatements(llvm::Module &Device,
                     const llvm::StringMap<std::string> &Sources);

/// Whether \p I, of such a module, makes its line one of code.
bool isStatement(const llvm::Instruction &I);

} // namespace gpuport

#endif
