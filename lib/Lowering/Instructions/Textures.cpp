// Textures and surfaces: PTX's tex, tld4, suld and sust, and ockl's image
// functions. All are calls into Runtime/Host/Sampling.cpp.

#include "Lowering/Instructions/Calls.h"
#include "Lowering/Instructions/Ptx.h"

using namespace llvm;

namespace gpuport {
namespace {

using Values = SmallVector<Value *>;

/// The 16 bytes that \p Name gives in two halves, as an i128.
Value *fetch(NeutralBuilder &B, StringRef Name, Values Arguments) {
  Value *Halves = PoisonValue::get(FixedVectorType::get(B.getInt64Ty(), 2));
  Arguments.insert(Arguments.begin(), nullptr);
  for (unsigned Half : {0, 1}) {
    Arguments[0] = B.getInt32(Half);
    Halves = B.CreateInsertElement(
        Halves, B.callRuntime(Name, Effect::Memory, B.getInt64Ty(), Arguments),
        Half);
  }
  return B.CreateBitCast(Halves, B.getInt128Ty());
}

/// Calls \p Name with the halves of the i128 \p Data after \p Arguments.
Value *put(NeutralBuilder &B, StringRef Name, Values Arguments, Value *Data) {
  Arguments.push_back(B.CreateTrunc(Data, B.getInt64Ty()));
  Arguments.push_back(B.CreateTrunc(B.CreateLShr(Data, 64), B.getInt64Ty()));
  return B.callRuntime(Name, Effect::Memory, B.getVoidTy(), Arguments);
}

/// An image and a place in it.
struct ImageAddress {
  Value *Handle;
  Values Coordinates;
  /// An i32, or null unless the image has layers.
  Value *Layer = nullptr;

  Value *along(unsigned Axis) const {
    return Axis < Coordinates.size()
               ? Coordinates[Axis]
               : Constant::getNullValue(Coordinates[0]->getType());
  }
  /// For whole coordinates, where the layer is the depth.
  Values arguments() const {
    return {Handle, along(0), along(1), Layer ? Layer : along(2)};
  }
};

Value *sample(NeutralBuilder &B, const ImageAddress &At) {
  return fetch(B, "texture_sample",
               {At.Handle, B.getInt32(At.Coordinates.size()), At.along(0),
                At.along(1), At.along(2), At.Layer ? At.Layer : B.getInt32(0)});
}

Value *gather(NeutralBuilder &B, const ImageAddress &At, unsigned Channel) {
  return fetch(B, "texture_gather",
               {At.Handle, B.getInt32(Channel), At.along(0), At.along(1)});
}

/// Reads the geometry of \p I, and its operand [handle, {coordinates}].
ImageAddress ptxAddress(NeutralBuilder &B, PtxInstruction &I, Type *Ty) {
  unsigned Geometry = I.takeOne({"1d", "2d", "3d", "a1d", "a2d"});
  unsigned Axes = Geometry % 3 + 1;
  bool HasLayer = Geometry >= 3;
  SmallVector<Value *, 4> Parts = I.operand(0).Parts;
  while (Parts.size() < 1 + HasLayer + Axes)
    Parts.push_back(I.reject());
  ImageAddress At{reinterpret(B, Parts[0], B.getInt64Ty())};
  if (HasLayer)
    At.Layer = reinterpret(B, Parts[1], B.getInt32Ty());
  for (Value *Part : ArrayRef(Parts).slice(1 + HasLayer, Axes))
    At.Coordinates.push_back(reinterpret(B, Part, Ty));
  return At;
}

/// The first \p Count parts of \p Data, each \p Bits wide.
Value *ptxResults(NeutralBuilder &B, PtxInstruction &I, Value *Data,
                  unsigned Count, unsigned Bits) {
  Values Parts;
  for (unsigned N = 0; N < Count; ++N)
    Parts.push_back(
        B.CreateTrunc(B.CreateLShr(Data, N * Bits), B.getIntNTy(Bits)));
  return Count == 1 ? Parts[0] : I.tuple(Parts);
}

/// The result of a texture fetch is four words, whatever their type.
void takeTexelType(PtxInstruction &I) {
  I.takeOne({"v4"});
  if (I.takeType().Ir->getPrimitiveSizeInBits() != 32)
    I.reject();
}

Value *emitTex(NeutralBuilder &B, PtxInstruction &I) {
  // No texture has mipmaps, so the level of detail decides nothing.
  if (std::optional<unsigned> Detail = I.takeAny({"level", "grad"}))
    I.operand(1 + *Detail);
  takeTexelType(I);
  bool IsWhole = !I.takeType().isFloat();
  ImageAddress At = ptxAddress(B, I, IsWhole ? B.getInt32Ty() : B.getFloatTy());
  return ptxResults(
      B, I, IsWhole ? fetch(B, "texel_load", At.arguments()) : sample(B, At), 4,
      32);
}

Value *emitGather(NeutralBuilder &B, PtxInstruction &I) {
  unsigned Channel = I.takeOne({"r", "g", "b", "a"});
  takeTexelType(I);
  I.takeFloat();
  ImageAddress At = ptxAddress(B, I, B.getFloatTy());
  return At.Layer ? I.reject()
                  : ptxResults(B, I, gather(B, At, Channel), 4, 32);
}

struct SurfaceAccess {
  unsigned Count, Bits;
  Values Arguments;
};

SurfaceAccess readSurfaceAccess(NeutralBuilder &B, PtxInstruction &I) {
  std::optional<unsigned> Vector = I.takeAny({"v2", "v4"});
  SurfaceAccess Access{Vector ? 2U << *Vector : 1, I.takeInteger().width(),
                       ptxAddress(B, I, B.getInt32Ty()).arguments()};
  if (Access.Count * Access.Bits > 128)
    I.reject();
  Access.Arguments.push_back(B.getInt32(Access.Count * Access.Bits / 8));
  Access.Arguments.push_back(B.getInt32(I.takeOne({"trap", "clamp", "zero"})));
  return Access;
}

Value *emitSurfaceLoad(NeutralBuilder &B, PtxInstruction &I) {
  auto [Count, Bits, Arguments] = readSurfaceAccess(B, I);
  return ptxResults(B, I, fetch(B, "surface_load", Arguments), Count, Bits);
}

Value *emitSurfaceStore(NeutralBuilder &B, PtxInstruction &I) {
  auto [Count, Bits, Arguments] = readSurfaceAccess(B, I);
  Value *Data = B.getIntN(128, 0);
  for (auto [N, Part] : enumerate(I.elements(1, B.getIntNTy(Bits), Count)))
    Data = B.CreateOr(
        Data, B.CreateShl(B.CreateZExt(Part, B.getInt128Ty()), N * Bits));
  return put(B, "surface_store", Arguments, Data);
}

Value *ocklHandle(NeutralBuilder &B, const DeviceCall &Call) {
  return B.CreatePtrToInt(Call[0], B.getInt64Ty());
}

/// Reads argument \p N, by the geometry that ends the function's name: 2D, 1Db
/// for a buffer, or 2Da, whose last coordinate is the layer.
ImageAddress ocklAddress(NeutralBuilder &B, const DeviceCall &Call,
                         unsigned N) {
  StringRef Geometry = Call.name().rsplit('_').second;
  auto Element = [&](unsigned Index) {
    return Call[N]->getType()->isVectorTy()
               ? B.CreateExtractElement(Call[N], Index)
               : Call[N];
  };
  ImageAddress At{ocklHandle(B, Call)};
  unsigned Axes = Geometry[0] - '0';
  for (unsigned Axis = 0; Axis < Axes; ++Axis)
    At.Coordinates.push_back(Element(Axis));
  if (Geometry.ends_with("a"))
    At.Layer = B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::fptoui_sat,
                                 {Element(Axes)});
  return At;
}

/// The base-2 logarithm of what \p Name says of the image: 1, 2 or 4.
Value *formatLogarithm(NeutralBuilder &B, const DeviceCall &Call,
                       StringRef Name) {
  return B.CreateLShr(B.callRuntime(Name, Effect::Memory, B.getInt32Ty(),
                                    {ocklHandle(B, Call)}),
                      1);
}

} // namespace

ArrayRef<PtxRule> ptxTextureRules() {
  static constexpr PtxRule Rules[] = {
      {"tex", emitTex},
      {"tld4", emitGather},
      {"suld.b", emitSurfaceLoad},
      {"sust.b", emitSurfaceStore, NoDestination},
  };
  return Rules;
}

ArrayRef<CallRule> ocklImageRules() {
  using Builder = NeutralBuilder;
  static constexpr CallRule Rules[] = {
      {"__ockl_image_sample{,_lod,_grad}_{[123]D,[12]Da}",
       [](Builder &B, const DeviceCall &Call) {
         return sample(B, ocklAddress(B, Call, 2));
       }},
      {"__ockl_image_gather4[rgba]_2D",
       [](Builder &B, const DeviceCall &Call) {
         char Channel = Call.name().rsplit('_').first.back();
         return gather(B, ocklAddress(B, Call, 2),
                       StringRef("rgba").find(Channel));
       }},
      {"__ockl_image_load_{[123]D,1Db}",
       [](Builder &B, const DeviceCall &Call) {
         return fetch(B, "texel_load", ocklAddress(B, Call, 1).arguments());
       }},
      {"__ockl_image_store_[123]D",
       [](Builder &B, const DeviceCall &Call) {
         return put(B, "texel_store", ocklAddress(B, Call, 1).arguments(),
                    B.CreateBitCast(Call[2], B.getInt128Ty()));
       }},
      // HIP's headers take only a texel's size from these two codes of HSA's.
      {"__ockl_image_channel_data_type_[123]D",
       [](Builder &B, const DeviceCall &Call) {
         constexpr unsigned UnsignedInt8 = 11;
         return B.CreateAdd(formatLogarithm(B, Call, "texel_channel_bytes"),
                            B.getInt32(UnsignedInt8));
       }},
      {"__ockl_image_channel_order_[123]D",
       [](Builder &B, const DeviceCall &Call) {
         // The codes for R, RG and RGBA, a byte each.
         constexpr unsigned Orders = 0x080301;
         Value *Shift =
             B.CreateShl(formatLogarithm(B, Call, "texel_channels"), 3);
         return B.CreateAnd(B.CreateLShr(B.getInt32(Orders), Shift), 0xff);
       }},
      {"__ockl_image_*",
       [](Builder &B, const DeviceCall &Call) {
         return unsupportedCall(B, Call.Original, Call.name());
       }},
  };
  return Rules;
}

} // namespace gpuport
