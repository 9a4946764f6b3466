// The file that holds a counterexample's data. docs/proofs.md describes it.

#ifndef GPUPORT_PROVE_EXAMPLEFILE_H
#define GPUPORT_PROVE_EXAMPLEFILE_H

#include "Prove/OtherData.h"

namespace gpuport {

llvm::Error writeExample(llvm::StringRef Path, const Inputs &Given,
                         llvm::ArrayRef<Change> Some);

llvm::Expected<Changes> readExample(llvm::StringRef Path, const Inputs &Given);

} // namespace gpuport

#endif
