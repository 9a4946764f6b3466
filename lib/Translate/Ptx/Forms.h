// The C++ for each PTX instruction and special register, as data.

#ifndef GPUPORT_TRANSLATE_PTX_FORMS_H
#define GPUPORT_TRANSLATE_PTX_FORMS_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace gpuport {

struct RegisterType {
  /// b, u, s, f, or p for a predicate.
  char Kind = 'b';
  unsigned Bits = 32;

  /// Reads "u32" and the like.
  static std::optional<RegisterType> parse(llvm::StringRef Name);
  bool isFloat() const { return Kind == 'f'; }
  /// Its name in C++.
  std::string spelling() const;
};

/// The C++ for \p Opcode, given without types and hints, or empty. In it,
///
///   $N  is operand N as the instruction's last type    $T  is that type
///   #N  is operand N as a 32-bit unsigned              $W  is twice as wide
///   ?N  is operand N as a predicate                    $F  is "f" for float
///   ^N  is operand N as $W                             $D  is "f" or "d"
///   @N  is the address in operand N, as a $T *
///
/// A form that starts with "=" gives the value of operand 0; with "W=", "U=" or
/// "P=", that value is a $W, a 32-bit unsigned or a predicate.
llvm::StringRef instructionForm(llvm::StringRef Opcode, RegisterType Type);

/// Whether \p Modifier changes at most speed or the last bits of a result.
bool isHint(llvm::StringRef Modifier);

/// The C++ for a register such as "laneid", or empty.
std::string specialRegister(llvm::StringRef Name);

} // namespace gpuport

#endif
