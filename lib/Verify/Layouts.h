// What the bytes of a buffer are declared as. A run tells how each byte was
// last stored, but not which are padding, nor what a copied structure holds.
// The types of the kernel parameters that point to the buffer do.

#ifndef GPUPORT_VERIFY_LAYOUTS_H
#define GPUPORT_VERIFY_LAYOUTS_H

#include "Frontend/Compile.h"
#include "Verify/Recording.h"

#include <optional>

namespace gpuport {

/// The kind of each byte of one element. Padding is Unwritten, and a union or
/// bit-field is Bytes.
using Layout = std::vector<abi::ValueKind>;

/// Parses the sources when first asked, which equal results never cause.
class Layouts {
public:
  Layouts() = default;
  Layouts(std::vector<SourceFile> Sources, CompileOptions Options)
      : Sources(std::move(Sources)), Options(std::move(Options)) {}

  /// Null if \p Memory has no known type, or more than one.
  const Layout *of(const Recording::Buffer &Memory);

  /// Whether device code turns floats into doubles, which are then no more
  /// exact than floats.
  bool widensFloats();

  /// Whether device code calls printf.
  bool kernelsPrint() { return declarations().KernelsPrint; }

  struct Declarations {
    std::map<std::pair<std::string, uint64_t>, Layout> Parameters;
    std::map<std::string, Layout> Variables;
    bool WidensFloats = false, KernelsPrint = false;
  };

  explicit Layouts(Declarations Known) : Parsed(std::move(Known)) {}

  const Declarations &declarations();

private:
  std::vector<SourceFile> Sources;
  CompileOptions Options;
  std::optional<Declarations> Parsed;
};

} // namespace gpuport

#endif
