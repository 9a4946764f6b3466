// Arrays, copies to and from them, and texture and surface objects.

#include "Runtime/Host/Textures.h"
#include "Runtime/Adapter/Copies.h"
#include "Runtime/Core/Device.h"

#include <map>

#include <algorithm>

namespace gpuport::adapter {

using Array = API(Array_t);
using ConstArray = API(Array_const_t);
using ChannelFormat = API(ChannelFormatDesc);

namespace {

TexelFormat texelFormat(const ChannelFormat &F) {
  return {{F.x, F.y, F.z, F.w}, static_cast<ChannelKind>(F.f)};
}

ChannelFormat channelFormat(const TexelFormat &F) {
  return {F.Bits[0], F.Bits[1], F.Bits[2], F.Bits[3],
          static_cast<API(ChannelFormatKind)>(F.Kind)};
}

Resource readResource(const API(ResourceDesc) & Description) {
  auto Type = static_cast<ResourceType>(Description.resType);
  if (Type == ResourceType::Array)
    return {Type, Description.res.array.array};
  if (Type == ResourceType::Linear) {
    auto [Start, Format, Bytes] = Description.res.linear;
    return {Type, Start, texelFormat(Format), {Bytes}};
  }
  if (Type != ResourceType::Pitched)
    unsupported("texture resource type", Description.resType);
  auto [Start, Format, Width, Height, Pitch] = Description.res.pitch2D;
  TexelFormat Texel = texelFormat(Format);
  return {Type, Start, Texel, {Width * Texel.bytes(), Height}, Pitch};
}

API(ResourceDesc) writeResource(const Resource &Shown) {
  API(ResourceDesc) Out{static_cast<API(ResourceType)>(Shown.Type)};
  ChannelFormat Format = channelFormat(Shown.Format);
  if (Shown.Type == ResourceType::Array)
    Out.res.array = {static_cast<Array>(Shown.Source)};
  else if (Shown.Type == ResourceType::Linear)
    Out.res.linear = {Shown.Source, Format, Shown.Size.RowBytes};
  else
    Out.res.pitch2D = {Shown.Source, Format,
                       Shown.Size.RowBytes / Shown.Format.bytes(),
                       Shown.Size.Rows, Shown.Pitch};
  return Out;
}

Sampler readSampler(const API(TextureDesc) & Description) {
  if (Description.sRGB)
    unsupported("an sRGB texture");
  Sampler How{.Interpolates = Description.filterMode == API(FilterModeLinear),
              .ScalesValues =
                  Description.readMode == API(ReadModeNormalizedFloat),
              .ScalesCoordinates = Description.normalizedCoords != 0,
              .Border = std::to_array(Description.borderColor)};
  std::ranges::transform(
      Description.addressMode, How.Addressing.begin(),
      [](auto Mode) { return static_cast<AddressMode>(Mode); });
  return How;
}

/// An object is an integer in CUDA and a pointer in HIP.
ImageHandle image(auto Object) {
  return __builtin_bit_cast(ImageHandle, Object);
}

template <typename Object> Status createImage(Object *Out, auto Create) {
  ImageHandle Made = nullptr;
  return ifValid(Out ? Create(&Made) : Status::InvalidValue,
                 [&] { return give(Out, __builtin_bit_cast(Object, Made)); });
}

/// Copies \p What, once its side \p InArray is found at \p Origin of \p Which.
Error copyArray(Copy What, Region Copy::*InArray, ConstArray Which,
                std::array<size_t, 3> Origin, Issue How) {
  return call([&] {
    return ifValid(locateInArray(Which, Origin, What.Size, What.*InArray),
                   [&] { return copy(What, How); });
  });
}

/// The older copies run on from the end of one row to the next.
Error copyArrayBytes(Copy What, Region Copy::*InArray, ConstArray Which,
                     size_t Byte, size_t Row) {
  return call([&] {
    Region First;
    return ifValid(locateInArray(Which, {Byte, Row}, {1}, First), [&] {
      (What.*InArray).Start = First.Start;
      return copy(What, {});
    });
  });
}

/// Each texture's description, as the program gave it.
struct GivenSamplers : std::map<ImageHandle, API(TextureDesc)> {};

GivenSamplers &givenSamplers() {
  return rt::currentDevice().part<GivenSamplers>();
}

} // namespace

extern "C" {

ChannelFormat API(CreateChannelDesc)(int X, int Y, int Z, int W,
                                     API(ChannelFormatKind) Kind) {
  return {X, Y, Z, W, Kind};
}

Error API(Malloc3DArray)(Array *Out, const ChannelFormat *Format,
                         API(Extent) Size, unsigned Flags) {
  return call([&] {
    if (!Format)
      return Status::InvalidValue;
    return createArray(
        handle(Out),
        {texelFormat(*Format), {Size.width, Size.height, Size.depth}, Flags});
  });
}

Error API(MallocArray)(Array *Out, const ChannelFormat *Format, size_t Width,
                       size_t Height, unsigned Flags) {
  return API(Malloc3DArray)(Out, Format, {Width, Height, 0}, Flags);
}

Error API(FreeArray)(Array Which) { return call(destroyArray, Which); }

Error API(ArrayGetInfo)(ChannelFormat *Format, API(Extent) * Size,
                        unsigned *Flags, Array Of) {
  return call([&] {
    ArrayInfo Info{};
    return ifValid(describeArray(Of, Info), [&] {
      give(Format, channelFormat(Info.Format));
      give(Size, API(Extent){Info.Size[0], Info.Size[1], Info.Size[2]});
      give(Flags, Info.Flags);
      return Status::Success;
    });
  });
}

Error API(GetChannelDesc)(ChannelFormat *Format, ConstArray Of) {
  return API(ArrayGetInfo)(Format, nullptr, nullptr, const_cast<Array>(Of));
}

Error API(Memcpy2DToArray)(Array To, size_t Byte, size_t Row, const void *From,
                           size_t Pitch, size_t RowBytes, size_t Rows,
                           CopyKind Kind) {
  return copyArray({{}, {From, Pitch}, {RowBytes, Rows}, direction(Kind)},
                   &Copy::To, To, {Byte, Row}, {});
}

Error API(Memcpy2DToArrayAsync)(Array To, size_t Byte, size_t Row,
                                const void *From, size_t Pitch, size_t RowBytes,
                                size_t Rows, CopyKind Kind, Stream In) {
  return copyArray({{}, {From, Pitch}, {RowBytes, Rows}, direction(Kind)},
                   &Copy::To, To, {Byte, Row}, async(In));
}

Error API(Memcpy2DFromArray)(void *To, size_t Pitch, ConstArray From,
                             size_t Byte, size_t Row, size_t RowBytes,
                             size_t Rows, CopyKind Kind) {
  return copyArray({{To, Pitch}, {}, {RowBytes, Rows}, direction(Kind)},
                   &Copy::From, From, {Byte, Row}, {});
}

Error API(Memcpy2DFromArrayAsync)(void *To, size_t Pitch, ConstArray From,
                                  size_t Byte, size_t Row, size_t RowBytes,
                                  size_t Rows, CopyKind Kind, Stream In) {
  return copyArray({{To, Pitch}, {}, {RowBytes, Rows}, direction(Kind)},
                   &Copy::From, From, {Byte, Row}, async(In));
}

Error API(Memcpy2DArrayToArray)(Array To, size_t ToByte, size_t ToRow,
                                ConstArray From, size_t FromByte,
                                size_t FromRow, size_t RowBytes, size_t Rows,
                                CopyKind Kind) {
  return call([&] {
    Copy What{.Size = {RowBytes, Rows}, .Way = direction(Kind)};
    Status Found = locateInArray(To, {ToByte, ToRow}, What.Size, What.To);
    if (!failed(Found))
      Found = locateInArray(From, {FromByte, FromRow}, What.Size, What.From);
    return ifValid(Found, [&] { return copy(What, {}); });
  });
}

Error API(MemcpyToArray)(Array To, size_t Byte, size_t Row, const void *From,
                         size_t Bytes, CopyKind Kind) {
  return copyArrayBytes(linearCopy(nullptr, From, Bytes, direction(Kind)),
                        &Copy::To, To, Byte, Row);
}

Error API(MemcpyFromArray)(void *To, ConstArray From, size_t Byte, size_t Row,
                           size_t Bytes, CopyKind Kind) {
  return copyArrayBytes(linearCopy(To, nullptr, Bytes, direction(Kind)),
                        &Copy::From, From, Byte, Row);
}

Error API(CreateTextureObject)(API(TextureObject_t) * Out,
                               const API(ResourceDesc) * Shown,
                               const API(TextureDesc) * How,
                               const API(ResourceViewDesc) * View) {
  return call([&] {
    if (View)
      unsupported("a texture with a resource view");
    return createImage(Shown && How ? Out : nullptr, [&](ImageHandle *Made) {
      Status Result =
          createTexture(Made, readResource(*Shown), readSampler(*How));
      givenSamplers()[*Made] = *How;
      return Result;
    });
  });
}

Error API(CreateSurfaceObject)(API(SurfaceObject_t) * Out,
                               const API(ResourceDesc) * Shown) {
  return call([&] {
    return createImage(Shown ? Out : nullptr, [&](ImageHandle *Made) {
      return createSurface(Made, readResource(*Shown));
    });
  });
}

Error API(DestroyTextureObject)(API(TextureObject_t) Which) {
  return call(destroyImage, image(Which));
}

Error API(DestroySurfaceObject)(API(SurfaceObject_t) Which) {
  return call(destroyImage, image(Which));
}

Error API(GetTextureObjectResourceDesc)(API(ResourceDesc) * Out,
                                        API(TextureObject_t) Of) {
  return call([&] {
    Resource Shown{};
    return ifValid(describeImage(image(Of), Shown),
                   [&] { return give(Out, writeResource(Shown)); });
  });
}

Error API(GetTextureObjectTextureDesc)(API(TextureDesc) * Out,
                                       API(TextureObject_t) Of) {
  return call([&] {
    Resource Shown{};
    return ifValid(describeImage(image(Of), Shown),
                   [&] { return give(Out, givenSamplers()[image(Of)]); });
  });
}
}

} // namespace gpuport::adapter
