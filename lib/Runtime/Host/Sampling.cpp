// What kernels call to use textures and surfaces. The arithmetic of filtering
// is that of an H100's texture unit, worked out from its results.
//
// A texel has four 32-bit channels, which lowered code fetches in two pairs.

#include "Runtime/Host/Images.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

namespace gpuport::rt::host {
namespace {

/// Whole texels along each axis.
using Place = std::array<int64_t, 3>;

constexpr int WeightBits = 8, FullWeight = 1 << WeightBits;

bool isInside(const Image &In, const Place &At) {
  return std::ranges::equal(At, In.Size, [](int64_t Index, int64_t Size) {
    return Index >= 0 && Index < Size;
  });
}

char *texelAt(const Image &In, const Place &At) {
  return In.Texels.at(At[0] * In.Format.bytes(), At[1], At[2]);
}

template <typename T> T loadAs(const char *Texel, int Channel) {
  T Value;
  std::memcpy(&Value, Texel + Channel * sizeof(T), sizeof(T));
  return Value;
}

/// The number in a channel. A double holds every kind exactly.
double channelValue(const Image &In, const Place &At, int Channel) {
  const char *Texel = texelAt(In, At);
  auto As = [&]<typename Byte, typename Short, typename Word>() -> double {
    int Bits = In.Format.Bits[0];
    return Bits == 8    ? static_cast<double>(loadAs<Byte>(Texel, Channel))
           : Bits == 16 ? static_cast<double>(loadAs<Short>(Texel, Channel))
                        : static_cast<double>(loadAs<Word>(Texel, Channel));
  };
  if (In.Format.Kind == ChannelKind::Float)
    return As.operator()<uint8_t, _Float16, float>();
  return In.Format.Kind == ChannelKind::Signed
             ? As.operator()<int8_t, int16_t, int32_t>()
             : As.operator()<uint8_t, uint16_t, uint32_t>();
}

float largestInteger(ChannelKind Kind, int Bits) {
  return (1 << (Bits - (Kind == ChannelKind::Signed))) - 1;
}

uint32_t scaledWord(double Value, ChannelKind Kind, int Bits) {
  float Fraction = static_cast<float>(Value) / largestInteger(Kind, Bits);
  return std::bit_cast<uint32_t>(std::max(Fraction, -1.0F));
}

/// What a kernel gets for one texel's channel.
uint32_t channelWord(const Image &In, const Place &At, int Channel) {
  const TexelFormat &Format = In.Format;
  // Programs keep integers in float textures, so NaNs must not be touched.
  if (Format.Bits[0] == 32)
    return loadAs<uint32_t>(texelAt(In, At), Channel);
  double Value = channelValue(In, At, Channel);
  if (Format.Kind == ChannelKind::Float)
    return std::bit_cast<uint32_t>(static_cast<float>(Value));
  return In.How.ScalesValues ? scaledWord(Value, Format.Kind, Format.Bits[0])
                             : static_cast<int32_t>(Value);
}

/// Only scaled coordinates can repeat.
AddressMode addressing(const Image &In, size_t Axis) {
  AddressMode Mode = In.How.Addressing[Axis];
  return In.How.ScalesCoordinates || Mode == AddressMode::Border
             ? Mode
             : AddressMode::Clamp;
}

/// Brings \p At into the image. Nothing if it is on the border.
std::optional<Place> address(const Image &In, Place At) {
  for (size_t Axis = 0; Axis < At.size(); ++Axis) {
    int64_t &Index = At[Axis], Size = In.Size[Axis];
    if (Index >= 0 && Index < Size)
      continue;
    AddressMode Mode = addressing(In, Axis);
    if (Mode == AddressMode::Border)
      return std::nullopt;
    if (Mode == AddressMode::Clamp) {
      Index = Index < 0 ? 0 : Size - 1;
      continue;
    }
    int64_t Period = Mode == AddressMode::Mirror ? 2 * Size : Size;
    Index = (Index % Period + Period) % Period;
    Index = std::min(Index, 2 * Size - 1 - Index);
  }
  return At;
}

/// The border's colour, on the scale of channelValue.
double borderValue(const Image &In, int Channel) {
  double Colour = In.How.Border[Channel];
  if (In.Format.Kind == ChannelKind::Float)
    return Colour;
  return std::round(Colour * largestInteger(In.Format.Kind, In.Format.Bits[0]));
}

uint32_t nearestWord(const Image &In, const Place &At, int Channel) {
  if (std::optional<Place> Inside = address(In, At))
    return channelWord(In, *Inside, Channel);
  return In.How.ScalesValues && In.Format.Kind != ChannelKind::Float
             ? scaledWord(borderValue(In, Channel), In.Format.Kind,
                          In.Format.Bits[0])
             : std::bit_cast<uint32_t>(In.How.Border[Channel]);
}

/// A coordinate in texels.
double texelCoordinate(const Image &In, float Given, int Axis) {
  constexpr double Far = 0x1p40;
  double Value = std::isnan(Given) ? 0 : Given;
  if (In.How.ScalesCoordinates) {
    int64_t Size = In.Size[Axis];
    double Steps = Size <= 8192 ? 0x1p21 : Size <= 65536 ? 0x1p22 : 0x1p23;
    Value = std::floor(Value * Steps) / Steps * Size;
  }
  return std::clamp(Value, -Far, Far);
}

/// The first of the texels that a filter blends, and how far past it the
/// sample lies along each axis, in steps of 1 / FullWeight.
struct Footprint {
  Place First{};
  std::array<int, 3> Fraction{};

  Place corner(int Which) const {
    return {First[0] + (Which & 1), First[1] + (Which >> 1 & 1),
            First[2] + (Which >> 2)};
  }
};

enum class Lookup { Nearest, Blend, Gather };

/// A layer is no coordinate, and a line is sampled as a plane of one row.
Footprint locate(const Image &In, int Axes, std::array<float, 3> Given,
                 uint32_t Layer, Lookup How) {
  Footprint Found;
  Found.First[2] = std::min<int64_t>(Layer, In.Size[2] - 1);
  for (int Axis = 0; Axis < std::max(Axes, 2); ++Axis) {
    double Texels = texelCoordinate(In, Given[Axis], Axis);
    if (How == Lookup::Nearest) {
      Found.First[Axis] = std::floor(Texels);
      continue;
    }
    int64_t Fixed = std::floor((Texels - 0.5) * FullWeight + 0.5);
    if (How == Lookup::Blend && addressing(In, Axis) == AddressMode::Clamp)
      Fixed = std::clamp<int64_t>(Fixed, 0, (In.Size[Axis] - 1) * FullWeight);
    Found.First[Axis] = Fixed >> WeightBits;
    Found.Fraction[Axis] = Fixed & (FullWeight - 1);
  }
  return Found;
}

/// The weights of the four texels of a slice, which add up to \p Total.
std::array<int, 4> sliceWeights(int Total, int X, int Y) {
  constexpr int Half = FullWeight / 2;
  int Right = (Total * X + Half) >> WeightBits, Left = Total - Right;
  int LowerLeft = (Left * Y + Half - 1) >> WeightBits;
  int LowerRight = (Right * Y + Half) >> WeightBits;
  return {Left - LowerLeft, Right - LowerRight, LowerLeft, LowerRight};
}

/// The weighted sum of one slice. Its terms keep only 28 bits of the largest.
double blendSlice(const Image &In, const Footprint &Around, int Slice,
                  int Channel) {
  constexpr int KeptBits = 28;
  auto [X, Y, Z] = Around.Fraction;
  std::array<int, 4> Weights = sliceWeights(Slice ? Z : FullWeight - Z, X, Y);
  std::array<double, 4> Values{};
  double Largest = 0;
  for (int Corner = 0; Corner < 4; ++Corner) {
    if (Weights[Corner] == 0)
      continue;
    std::optional<Place> At = address(In, Around.corner(4 * Slice + Corner));
    Values[Corner] =
        At ? channelValue(In, *At, Channel) : borderValue(In, Channel);
    Largest = std::max(Largest, std::abs(Values[Corner]));
  }
  double Step = Largest > 0 && std::isfinite(Largest)
                    ? std::ldexp(1, std::ilogb(Largest) + 1 - KeptBits)
                    : 1;
  double Sum = 0;
  for (int Corner = 0; Corner < 4; ++Corner)
    Sum += Weights[Corner] * std::trunc(Values[Corner] / Step) * Step;
  return Sum / FullWeight;
}

/// To \p Digits binary digits, with ties away from zero.
float roundAway(double Value, int Digits) {
  int Exponent = 0;
  double Fraction = std::frexp(Value, &Exponent);
  return std::ldexp(std::round(std::ldexp(Fraction, Digits)),
                    Exponent - Digits);
}

/// Blended integers come out as 16-bit fractions.
double widenTo16Bits(double Value, const TexelFormat &Format) {
  if (Format.Bits[0] == 16)
    return std::floor(Value + 0.5);
  if (Format.Kind == ChannelKind::Unsigned)
    return std::floor(Value * 257 + 0.5);
  auto Fixed = static_cast<int>(Value * FullWeight);
  return Fixed + (((Fixed >> 4) + (Fixed >> 12) + 4) >> 3);
}

uint32_t blendedWord(const Image &In, const Footprint &Around, int Channel) {
  constexpr int FloatDigits = 24, HalfDigits = 11;
  double Sum = blendSlice(In, Around, 0, Channel);
  if (Around.Fraction[2] != 0)
    Sum += blendSlice(In, Around, 1, Channel);
  const TexelFormat &Format = In.Format;
  if (Format.Kind != ChannelKind::Float)
    return scaledWord(widenTo16Bits(Sum, Format), Format.Kind, 16);
  return std::bit_cast<uint32_t>(
      roundAway(Sum, Format.Bits[0] == 32 ? FloatDigits : HalfDigits));
}

/// Channels 2 * \p Pair and the next, from \p Word. Those beyond \p Count are
/// 0.
uint64_t pairOf(int Pair, int Count, auto Word) {
  uint64_t Low = 2 * Pair < Count ? Word(2 * Pair) : 0;
  uint64_t High = 2 * Pair + 1 < Count ? Word(2 * Pair + 1) : 0;
  return Low | High << 32;
}

void store(const Image &In, char *To, const void *From, size_t Bytes) {
  std::memcpy(To, From, Bytes);
  if (In.Memory->Kinds)
    In.Memory->Kinds.fill(In.Memory->offsetOf(To), Bytes,
                          abi::ValueKind::Bytes);
}

/// In the order of PTX's modifiers.
enum class Boundary { Trap, Clamp, Zero };

/// The \p Bytes of a surface at \p At, whose first coordinate is in bytes. Null
/// if the access is to do nothing.
char *surfaceBytes(const Image &In, Place At, int Bytes, Boundary Outside) {
  if (At[0] % Bytes != 0) {
    failImageAccess(Status::MisalignedAddress, "misaligned",
                    "gives a surface an x that is not a multiple of the "
                    "value's size: x counts bytes");
    return nullptr;
  }
  Place Last = {(In.Size[0] * In.Format.bytes() / Bytes - 1) * Bytes,
                In.Size[1] - 1, In.Size[2] - 1};
  Place Clamped;
  std::ranges::transform(At, Last, Clamped.begin(), [](int64_t X, int64_t End) {
    return std::min(std::max<int64_t>(X, 0), End);
  });
  if (Last[0] >= 0 && (Clamped == At || Outside == Boundary::Clamp))
    return In.Texels.at(Clamped[0], Clamped[1], Clamped[2]);
  if (Outside == Boundary::Trap)
    failImageAccess(Status::IllegalAddress, "out-of-bounds",
                    "reads or writes outside a surface");
  return nullptr;
}

} // namespace

extern "C" {

uint64_t __gpuport_texture_sample(int Pair, uint64_t Handle, int Axes, float X,
                                  float Y, float Z, uint32_t Layer) {
  const Image *In = useImage(Handle);
  if (!In || 2 * Pair >= In->Format.channels())
    return 0;
  bool Blends = In->How.Interpolates;
  Footprint Around = locate(*In, Axes, {X, Y, Z}, Layer,
                            Blends ? Lookup::Blend : Lookup::Nearest);
  return pairOf(Pair, In->Format.channels(), [&](int Channel) {
    return Blends ? blendedWord(*In, Around, Channel)
                  : nearestWord(*In, Around.First, Channel);
  });
}

/// One channel of each texel that a filter would blend, anticlockwise from the
/// lower left.
uint64_t __gpuport_texture_gather(int Pair, uint64_t Handle, int Channel,
                                  float X, float Y) {
  const Image *In = useImage(Handle);
  if (!In || Channel >= In->Format.channels())
    return 0;
  Footprint Around = locate(*In, 2, {X, Y}, 0, Lookup::Gather);
  return pairOf(Pair, 4, [&](int Which) {
    constexpr int Corners[] = {2, 3, 1, 0};
    return nearestWord(*In, Around.corner(Corners[Which]), Channel);
  });
}

uint64_t __gpuport_texel_load(int Pair, uint64_t Handle, int X, int Y, int Z) {
  const Image *In = useImage(Handle);
  if (!In || !isInside(*In, {X, Y, Z}))
    return 0;
  return pairOf(Pair, In->Format.channels(), [&](int Channel) {
    return channelWord(*In, {X, Y, Z}, Channel);
  });
}

void __gpuport_texel_store(uint64_t Handle, int X, int Y, int Z, uint64_t Low,
                           uint64_t High) {
  const Image *In = useImage(Handle);
  if (!In || !isInside(*In, {X, Y, Z}))
    return;
  auto Words = std::bit_cast<std::array<uint32_t, 4>>(std::array{Low, High});
  int Bytes = In->Format.Bits[0] / 8;
  for (int Channel = 0; Channel < In->Format.channels(); ++Channel) {
    uint32_t Word = Words[Channel];
    if (In->Format.Kind == ChannelKind::Float && Bytes == 2)
      Word = std::bit_cast<uint16_t>(
          static_cast<_Float16>(std::bit_cast<float>(Word)));
    store(*In, texelAt(*In, {X, Y, Z}) + Channel * Bytes, &Word, Bytes);
  }
}

int __gpuport_texel_channels(uint64_t Handle) {
  const Image *In = useImage(Handle);
  return In ? In->Format.channels() : 1;
}

int __gpuport_texel_channel_bytes(uint64_t Handle) {
  const Image *In = useImage(Handle);
  return In ? In->Format.Bits[0] / 8 : 1;
}

/// Eight of up to 16 \p Bytes.
uint64_t __gpuport_surface_load(int Half, uint64_t Handle, int X, int Y, int Z,
                                int Bytes, Boundary Outside) {
  std::array<uint64_t, 2> Loaded{};
  if (const Image *In = useImage(Handle))
    if (const char *From = surfaceBytes(*In, {X, Y, Z}, Bytes, Outside))
      std::memcpy(Loaded.data(), From, Bytes);
  return Loaded[Half];
}

void __gpuport_surface_store(uint64_t Handle, int X, int Y, int Z, int Bytes,
                             Boundary Outside, uint64_t Low, uint64_t High) {
  if (const Image *In = useImage(Handle))
    if (char *To = surfaceBytes(*In, {X, Y, Z}, Bytes, Outside))
      store(*In, To, std::array{Low, High}.data(), Bytes);
}
}

} // namespace gpuport::rt::host
