// Types as text, spelled alike in the API map and in the rewrites that read it.

#ifndef GPUPORT_TRANSLATE_TYPENAMES_H
#define GPUPORT_TRANSLATE_TYPENAMES_H

#include "clang/AST/Decl.h"
#include "clang/AST/PrettyPrinter.h"
#include "llvm/ADT/StringExtras.h"

namespace gpuport {

/// \p Type without "struct" or "enum".
inline std::string typeName(clang::QualType Type) {
  static const clang::PrintingPolicy Policy = [] {
    clang::PrintingPolicy Cxx{clang::LangOptions()};
    Cxx.adjustForCPlusPlus();
    Cxx.AnonymousTagLocations = false;
    return Cxx;
  }();
  std::string Name = Type.getAsString(Policy);
  for (llvm::StringRef Keyword : {"struct ", "enum ", "union "})
    if (size_t At = Name.find(Keyword); At != std::string::npos)
      Name.erase(At, Keyword.size());
  return Name;
}

/// What tells one overload from another, such as "(float *, float)".
inline std::string parameterTypes(const clang::FunctionDecl &Function) {
  std::vector<std::string> Names;
  for (const clang::ParmVarDecl *Param : Function.parameters())
    Names.push_back(
        typeName(Param->getType().getCanonicalType().getUnqualifiedType()));
  return "(" + llvm::join(Names, ", ") + ")";
}

} // namespace gpuport

#endif
