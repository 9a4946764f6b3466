// Recognising the declarations of libcu++.

#ifndef GPUPORT_TRANSLATE_REWRITES_LIBCUDACXX_H
#define GPUPORT_TRANSLATE_REWRITES_LIBCUDACXX_H

#include "Translate/AstUnit.h"

namespace gpuport {

/// Whether the unit has a namespace cuda, as it must to use libcu++.
bool mayUseLibcudacxx(const AstUnit &U);

/// Whether a library declares \p D somewhere within the namespace cuda.
bool isLibcudacxx(AstUnit &U, const clang::Decl &D);

} // namespace gpuport

#endif
