// What the bytes of a buffer are declared as. A run tells how each byte was
// last stored, but not which are padding, nor what a copied structure holds.
// The types of the kernel parameters that point to the buffer do.

#ifndef GPUPORT_COMPARE_LAYOUTS_H
#define GPUPORT_COMPARE_LAYOUTS_H

#include "Compare/Recording.h"

#include <functional>
#include <optional>

namespace gpuport {

/// The kind of each byte of one element. Padding is Unwritten, and a union or
/// bit-field is Bytes.
using Layout = std::vector<abi::ValueKind>;

/// What the original's sources declare.
struct Declarations {
  /// By the kernel's symbol and the parameter's index.
  std::map<std::pair<std::string, uint64_t>, Layout> Parameters;
  std::map<std::string, Layout> Variables;
  /// Whether device code calls printf.
  bool KernelsPrint = false;
};

class Layouts {
public:
  explicit Layouts(Declarations Known = {}) : Known(std::move(Known)) {}
  /// Calls \p Read when first asked, which equal results never cause.
  explicit Layouts(std::function<Declarations()> Read)
      : Read(std::move(Read)) {}

  /// Null if \p Memory has no known type, or more than one.
  const Layout *of(const Recording::Buffer &Memory);

  const Declarations &declarations();

private:
  std::function<Declarations()> Read;
  std::optional<Declarations> Known;
};

} // namespace gpuport

#endif
