// Whether a call of a CUDA function suits a HIP function, and with what
// changes.

#ifndef GPUPORT_TOOLS_APIMAP_SIGNATURES_H
#define GPUPORT_TOOLS_APIMAP_SIGNATURES_H

#include "Declarations.h"

namespace gpuport::apimap {

class SignatureMatcher {
public:
  /// \p Renamed gives the HIP name of each CUDA type and constant.
  SignatureMatcher(const Declarations &Hip,
                   const std::map<std::string, std::string> &Renamed)
      : Hip(Hip), Renamed(Renamed) {}

  /// The changes that calls need, in the form of ApiName::Detail; nothing if no
  /// overload of \p Cuda can be made to call \p Candidate.
  std::optional<std::string> match(const Declaration &Cuda,
                                   const Declaration &Candidate) const;

  enum class Fit { Direct, WithCast, Never };
  /// How a value of CUDA's type, once ported, suits HIP's type.
  Fit fit(const TypeShape &Cuda, const TypeShape &Wanted) const;

private:
  using Changes = std::vector<std::string>;

  TypeShape ported(const TypeShape &Cuda) const;
  std::optional<Changes> match(const Signature &Cuda,
                               const Signature &Candidate) const;

  const Declarations &Hip;
  const std::map<std::string, std::string> &Renamed;
};

} // namespace gpuport::apimap

#endif
