// Reading from a program's sources what its buffers are declared as.

#ifndef GPUPORT_VERIFY_DECLAREDTYPES_H
#define GPUPORT_VERIFY_DECLAREDTYPES_H

#include "Compare/Layouts.h"
#include "Frontend/Compile.h"

namespace gpuport {

/// A source that cannot be parsed declares nothing.
Declarations readDeclarations(llvm::ArrayRef<SourceFile> Sources,
                              const CompileOptions &Options);

} // namespace gpuport

#endif
