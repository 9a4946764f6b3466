// What the solution did in a test, kept as a folder: result.json, the record,
// and the files that it wrote. A handout carries these instead of the solution.

#ifndef GPUPORT_GRADE_EXPECTED_H
#define GPUPORT_GRADE_EXPECTED_H

#include "Verify/Compare.h"

namespace gpuport {

llvm::Error saveExpected(const Observation &Solution, llvm::StringRef Folder);

/// \p Folder must outlast the result.
llvm::Expected<Observation> loadExpected(llvm::StringRef Folder);

/// What the solution declares its buffers as.
llvm::Error saveTypes(const Layouts::Declarations &Types, llvm::StringRef Path);
llvm::Expected<Layouts::Declarations> loadTypes(llvm::StringRef Path);

} // namespace gpuport

#endif
