// Copies and fills.

#include "Runtime/Adapter/Copies.h"
#include "Runtime/Host/Device.h"
#include "Runtime/Host/Textures.h"

namespace gpuport::adapter {
namespace {

Region region(const API(PitchedPtr) & Memory) {
  return {Memory.ptr, Memory.pitch, Memory.ysize};
}

Error copy3D(const API(Memcpy3DParms) * Parameters, Issue How) {
  return call([&] {
    Copy What{};
    return ifValid(readCopy(Parameters, What), [&] { return copy(What, How); });
  });
}

Error copyPeer(void *To, int ToDevice, const void *From, int FromDevice,
               size_t Bytes, Issue How) {
  return call([&] {
    if (failed(checkDevice(ToDevice)) || failed(checkDevice(FromDevice)))
      return Status::InvalidDevice;
    return copy(linearCopy(To, From, Bytes, Direction::DeviceToDevice), How);
  });
}

Error fillBox(Region To, Extent Size, int Value, Issue How) {
  return call(fill, {To, Size, static_cast<uint32_t>(Value)}, How);
}

} // namespace

Status readCopy(const API(Memcpy3DParms) * Parameters, Copy &Read) {
  if (!Parameters)
    return Status::InvalidValue;
  const auto &P = *Parameters;
  // Where an array takes part, widths count its texels.
  size_t Unit = 1;
  if (const void *Either = P.dstArray ? P.dstArray : P.srcArray) {
    ArrayInfo Info{};
    if (Status Result = describeArray(Either, Info); failed(Result))
      return Result;
    Unit = Info.Format.bytes();
  }
  Read.Size = {P.extent.width * Unit, P.extent.height, P.extent.depth};
  Read.Way = direction(P.kind);
  auto Locate = [&](const void *Array, const API(PitchedPtr) & Memory,
                    API(Pos) At, Region & Found) {
    return Array ? locateInArray(Array, {At.x * Unit, At.y, At.z}, Read.Size,
                                 Found)
                 : give(&Found, region(Memory).from(At.x, At.y, At.z));
  };
  return ifValid(Locate(P.dstArray, P.dstPtr, P.dstPos, Read.To), [&] {
    return Locate(P.srcArray, P.srcPtr, P.srcPos, Read.From);
  });
}

extern "C" {

Error API(Memcpy)(void *To, const void *From, size_t Bytes, CopyKind Kind) {
  return call(copy, linearCopy(To, From, Bytes, direction(Kind)), {});
}

Error API(MemcpyAsync)(void *To, const void *From, size_t Bytes, CopyKind Kind,
                       Stream In) {
  return call(copy, linearCopy(To, From, Bytes, direction(Kind)), async(In));
}

Error API(Memcpy2D)(void *To, size_t ToPitch, const void *From,
                    size_t FromPitch, size_t RowBytes, size_t Rows,
                    CopyKind Kind) {
  return call(
      copy,
      {{To, ToPitch}, {From, FromPitch}, {RowBytes, Rows}, direction(Kind)},
      {});
}

Error API(Memcpy2DAsync)(void *To, size_t ToPitch, const void *From,
                         size_t FromPitch, size_t RowBytes, size_t Rows,
                         CopyKind Kind, Stream In) {
  return call(
      copy,
      {{To, ToPitch}, {From, FromPitch}, {RowBytes, Rows}, direction(Kind)},
      async(In));
}

Error API(Memcpy3D)(const API(Memcpy3DParms) * Parameters) {
  return copy3D(Parameters, {});
}

Error API(Memcpy3DAsync)(const API(Memcpy3DParms) * Parameters, Stream In) {
  return copy3D(Parameters, async(In));
}

Error API(MemcpyPeer)(void *To, int ToDevice, const void *From, int FromDevice,
                      size_t Bytes) {
  return copyPeer(To, ToDevice, From, FromDevice, Bytes, {});
}

Error API(MemcpyPeerAsync)(void *To, int ToDevice, const void *From,
                           int FromDevice, size_t Bytes, Stream In) {
  return copyPeer(To, ToDevice, From, FromDevice, Bytes, async(In));
}

Error API(MemcpyToSymbol)(const void *Symbol, const void *From, size_t Bytes,
                          size_t Offset, CopyKind Kind) {
  return call(copyToSymbol, Symbol, From, Bytes, Offset, direction(Kind), {});
}

Error API(MemcpyToSymbolAsync)(const void *Symbol, const void *From,
                               size_t Bytes, size_t Offset, CopyKind Kind,
                               Stream In) {
  return call(copyToSymbol, Symbol, From, Bytes, Offset, direction(Kind),
              async(In));
}

Error API(MemcpyFromSymbol)(void *To, const void *Symbol, size_t Bytes,
                            size_t Offset, CopyKind Kind) {
  return call(copyFromSymbol, To, Symbol, Bytes, Offset, direction(Kind), {});
}

Error API(MemcpyFromSymbolAsync)(void *To, const void *Symbol, size_t Bytes,
                                 size_t Offset, CopyKind Kind, Stream In) {
  return call(copyFromSymbol, To, Symbol, Bytes, Offset, direction(Kind),
              async(In));
}

Error API(Memset)(void *To, int Value, size_t Bytes) {
  return fillBox({To, Bytes}, {Bytes}, Value, {});
}

Error API(MemsetAsync)(void *To, int Value, size_t Bytes, Stream In) {
  return fillBox({To, Bytes}, {Bytes}, Value, async(In));
}

Error API(Memset2D)(void *To, size_t Pitch, int Value, size_t RowBytes,
                    size_t Rows) {
  return fillBox({To, Pitch}, {RowBytes, Rows}, Value, {});
}

Error API(Memset2DAsync)(void *To, size_t Pitch, int Value, size_t RowBytes,
                         size_t Rows, Stream In) {
  return fillBox({To, Pitch}, {RowBytes, Rows}, Value, async(In));
}

Error API(Memset3D)(API(PitchedPtr) To, int Value, API(Extent) Size) {
  return fillBox(region(To), {Size.width, Size.height, Size.depth}, Value, {});
}

Error API(Memset3DAsync)(API(PitchedPtr) To, int Value, API(Extent) Size,
                         Stream In) {
  return fillBox(region(To), {Size.width, Size.height, Size.depth}, Value,
                 async(In));
}
}

} // namespace gpuport::adapter
