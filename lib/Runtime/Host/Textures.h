// Arrays, and the texture and surface objects through which kernels use them.

#ifndef GPUPORT_RUNTIME_HOST_TEXTURES_H
#define GPUPORT_RUNTIME_HOST_TEXTURES_H

#include "Runtime/Host/Copies.h"

#include <array>

namespace gpuport::rt::host {

using ArrayHandle = void *;
/// A texture or a surface object.
using ImageHandle = void *;

// The numbers of these enumerations are both vendors'.
enum class ChannelKind { Signed, Unsigned, Float };
enum class AddressMode { Wrap, Clamp, Mirror, Border };
enum class ResourceType { Array, Mipmapped, Linear, Pitched };

enum ArrayFlags : unsigned {
  LayeredArray = 1,
  SurfaceArray = 2,
  CubeArray = 4
};

struct TexelFormat {
  /// Of each channel. 0 for those that it lacks.
  std::array<int, 4> Bits;
  ChannelKind Kind;

  int channels() const { return bytes() * 8 / Bits[0]; }
  int bytes() const { return (Bits[0] + Bits[1] + Bits[2] + Bits[3]) / 8; }
};

struct ArrayInfo {
  TexelFormat Format;
  /// In texels. 0 for the dimensions that it lacks; layers count as depth.
  std::array<size_t, 3> Size;
  unsigned Flags;
};

Status createArray(ArrayHandle *Created, const ArrayInfo &Info);
Status destroyArray(ArrayHandle Array);
Status describeArray(const void *Array, ArrayInfo &Info);

/// Finds the part of \p Array that is \p Size large and starts at \p Origin,
/// whose first coordinate is in bytes.
Status locateInArray(const void *Array, std::array<size_t, 3> Origin,
                     const Extent &Size, Region &Found);

/// What a texture or surface object shows.
struct Resource {
  ResourceType Type;
  /// An array's handle, or else the first texel.
  void *Source;
  // The rest is for linear and pitched memory.
  TexelFormat Format;
  Extent Size;
  size_t Pitch;
};

struct Sampler {
  std::array<AddressMode, 3> Addressing;
  bool Interpolates;
  /// Whether integers are read as fractions of their largest value.
  bool ScalesValues;
  /// Whether coordinates run from 0 to 1.
  bool ScalesCoordinates;
  std::array<float, 4> Border;
};

Status createTexture(ImageHandle *Created, const Resource &Shown,
                     const Sampler &How);
Status createSurface(ImageHandle *Created, const Resource &Shown);
Status destroyImage(ImageHandle Image);
Status describeImage(ImageHandle Image, Resource &Shown);

} // namespace gpuport::rt::host

#endif
