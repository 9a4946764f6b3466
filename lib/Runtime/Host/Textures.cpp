#include "Runtime/Core/Device.h"
#include "Runtime/Core/Journal.h"
#include "Runtime/Core/Program.h"
#include "Runtime/Host/Allocations.h"
#include "Runtime/Host/Answers.h"
#include "Runtime/Host/Handles.h"
#include "Runtime/Host/Images.h"
#include "Runtime/Host/Pointers.h"
#include "Target/Target.h"

#include <optional>
#include <utility>

namespace gpuport::rt::host {
namespace {

struct ArrayState {
  ArrayInfo Info;
  Extent Size;
  void *Start = nullptr;

  Region texels() const { return {Start, Size.RowBytes, Size.Rows}; }
};

struct AccessFailure {
  Status Error;
  const char *Check, *Message;
};

struct TextureState {
  HandleTable<ArrayState> Arrays;
  HandleTable<Image> Images;
  std::mutex FailureLock;
  std::optional<AccessFailure> FirstFailure;
};

TextureState &textures() { return currentDevice().part<TextureState>(); }

/// One, two or four channels of one width.
Status checkFormat(const TexelFormat &Format) {
  auto [X, Y, Z, W] = Format.Bits;
  if (Format.Kind > ChannelKind::Float && X != 0)
    unsupported("channel format kind", static_cast<int>(Format.Kind));
  bool GoodWidth =
      X == 32 || X == 16 || (X == 8 && Format.Kind != ChannelKind::Float);
  bool GoodCount = Z == W && (Y == X ? Z == 0 || Z == X : Y == 0 && Z == 0);
  return GoodWidth && GoodCount ? Status::Success
                                : Status::InvalidChannelDescriptor;
}

bool fitsDevice(const ArrayInfo &Info) {
  const Datasheet &Sheet = gpu().Sheet;
  auto [Width, Height, Depth] = Info.Size;
  auto Within = [&](std::span<const int> Limits) {
    return std::ranges::equal(
        std::span(Info.Size).first(Limits.size()), Limits,
        [](size_t Size, size_t Limit) { return Size != 0 && Size <= Limit; });
  };
  if (Depth != 0 && !(Info.Flags & LayeredArray))
    return Within(Sheet.MaxTexture3D);
  return Height ? Within(Sheet.MaxTexture2D) : Within({&Sheet.MaxTexture1D, 1});
}

Status checkSampler(const Sampler &How, const Image &Of) {
  bool IsInteger = Of.Format.Kind != ChannelKind::Float;
  bool CanScale = IsInteger && Of.Format.Bits[0] < 32;
  if (How.Interpolates && IsInteger && !(CanScale && How.ScalesValues))
    return Status::InvalidFilterSetting;
  // Programs ask to scale halves, which are read as floats either way.
  return How.ScalesValues && Of.Format.Bits[0] == 32
             ? Status::InvalidNormSetting
             : Status::Success;
}

Status checkMemory(const Resource &Shown) {
  const Datasheet &Sheet = gpu().Sheet;
  if (Status Result = checkFormat(Shown.Format); failed(Result))
    return Result;
  size_t Alignment = leastAlignment("textureAlignment", Sheet.TextureAlignment);
  if (Shown.Type == ResourceType::Pitched &&
      (Shown.Pitch % leastAlignment("texturePitchAlignment",
                                    Sheet.TexturePitchAlignment) ||
       Shown.Pitch < Shown.Size.RowBytes))
    return Status::InvalidValue;
  if (Shown.Size.bytes() == 0 || uintptr_t(Shown.Source) % Alignment)
    return Status::InvalidValue;
  return checkUse({"the texture covers", Shown.Source,
                   (Shown.Size.Rows - 1) * Shown.Pitch + Shown.Size.RowBytes});
}

Status resolve(const Resource &Shown, Image &Made) {
  if (!gpu().HasTextures)
    return Status::NotSupported;
  Made = {Shown, {}, Shown.Format, {Shown.Source, Shown.Pitch}};
  Extent Size = Shown.Size;
  if (Shown.Type == ResourceType::Array) {
    const ArrayState *Array = textures().Arrays.find(Shown.Source);
    if (!Array)
      return Status::InvalidHandle;
    Made.Format = Array->Info.Format;
    Made.Texels = Array->texels();
    Size = Array->Size;
  } else if (Status Result = checkMemory(Shown); failed(Result)) {
    return Result;
  }
  Made.Size = {static_cast<int64_t>(Size.RowBytes / Made.Format.bytes()),
               static_cast<int64_t>(Size.Rows),
               static_cast<int64_t>(Size.Slices)};
  Made.Memory = findAllocation(Made.Texels.Start);
  return Status::Success;
}

} // namespace

Status createArray(ArrayHandle *Created, const ArrayInfo &Info) {
  if (!gpu().HasTextures)
    return Status::NotSupported;
  if (Info.Flags & CubeArray)
    unsupported("a cubemap array");
  if (Status Result = checkFormat(Info.Format); failed(Result))
    return Result;
  if (!Created || !fitsDevice(Info))
    return Status::InvalidValue;
  auto [Width, Height, Depth] = Info.Size;
  ArrayState New{Info,
                 {Width * Info.Format.bytes(), std::max<size_t>(Height, 1),
                  std::max<size_t>(Depth, 1)}};
  Status Result = allocateDevice(&New.Start, New.Size.bytes());
  return failed(Result) ? Result : textures().Arrays.create(Created, New);
}

Status destroyArray(ArrayHandle Array) {
  const ArrayState *Found = textures().Arrays.find(Array);
  if (!Found)
    return Array ? Status::InvalidValue : Status::Success;
  Status Result = freeDevice(Found->Start);
  if (!failed(Result))
    textures().Arrays.erase(Array);
  return Result;
}

Status describeArray(const void *Array, ArrayInfo &Info) {
  const ArrayState *Found = textures().Arrays.find(Array);
  return Found ? give(&Info, Found->Info) : Status::InvalidHandle;
}

Status locateInArray(const void *Array, std::array<size_t, 3> Origin,
                     const Extent &Size, Region &Found) {
  const ArrayState *In = textures().Arrays.find(Array);
  if (!In)
    return Status::InvalidHandle;
  auto Fits = [](size_t Start, size_t Count, size_t Limit) {
    return Start <= Limit && Count <= Limit - Start;
  };
  auto [Byte, Row, Slice] = Origin;
  if (!Fits(Byte, Size.RowBytes, In->Size.RowBytes) ||
      !Fits(Row, Size.Rows, In->Size.Rows) ||
      !Fits(Slice, Size.Slices, In->Size.Slices))
    return Status::InvalidValue;
  return give(&Found, In->texels().from(Byte, Row, Slice));
}

Status createTexture(ImageHandle *Created, const Resource &Shown,
                     const Sampler &How) {
  Image Made{};
  Status Result = resolve(Shown, Made);
  if (!failed(Result))
    Result = checkSampler(How, Made);
  Made.How = How;
  return failed(Result) ? Result : textures().Images.create(Created, Made);
}

Status createSurface(ImageHandle *Created, const Resource &Shown) {
  Image Made{};
  Status Result = Shown.Type == ResourceType::Array ? resolve(Shown, Made)
                                                    : Status::InvalidValue;
  return failed(Result) ? Result : textures().Images.create(Created, Made);
}

Status destroyImage(ImageHandle Image) {
  return !Image || textures().Images.erase(Image) ? Status::Success
                                                  : Status::InvalidValue;
}

Status describeImage(ImageHandle Image, Resource &Shown) {
  const auto *Found = textures().Images.find(Image);
  return Found ? give(&Shown, Found->Shown) : Status::InvalidValue;
}

const Image *useImage(uint64_t Handle) {
  const Image *Found = textures().Images.find(reinterpret_cast<void *>(Handle));
  if (Found && !Found->Memory->Freed)
    return Found;
  failImageAccess(Status::IllegalAddress, "use-after-free",
                  Found
                      ? "uses a texture or surface whose memory was freed"
                      : "uses a texture or surface object that was destroyed, "
                        "or never created");
  return nullptr;
}

void failImageAccess(Status Error, const char *Check, const char *Message) {
  std::scoped_lock Only(textures().FailureLock);
  if (!textures().FirstFailure)
    textures().FirstFailure = {Error, Check, Message};
}

Status takeImageFailure(const Operation &Kernel) {
  std::optional<AccessFailure> Failure =
      std::exchange(textures().FirstFailure, {});
  if (!Failure)
    return Status::Success;
  report({.Check = Failure->Check,
          .Where = Kernel.Where,
          .Message = std::string(Kernel.Name) + " " + Failure->Message});
  return Failure->Error;
}

void resetImages() {
  textures().Arrays.clear();
  textures().Images.clear();
}

} // namespace gpuport::rt::host
