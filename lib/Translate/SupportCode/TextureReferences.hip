// The texture references of CUDA 11 and earlier, and the driver API's textures,
// on top of Textures.hip.

//@ texture cudaBindTexture cudaBindTexture2D cudaBindTextureToArray cudaUnbindTexture
#include <type_traits>
// A texture reference. As a managed variable, both host and device see it.
template <typename T, int = 1, hipTextureReadMode Mode = hipReadModeElementType> struct texture {
  int normalized = 0;
  hipTextureFilterMode filterMode = hipFilterModePoint;
  hipTextureAddressMode addressMode[3] = {hipAddressModeClamp, hipAddressModeClamp,
                                          hipAddressModeClamp};
  hipChannelFormatDesc channelDesc = {};
  Texels texels = {};

  using Element = T;
  using Floats =
      typename std::conditional<std::is_arithmetic<T>::value, float,
                                typename std::conditional<std::is_constructible<T, int, int>::value,
                                                          float2, float4>::type>::type;
  using Result = typename std::conditional<Mode == hipReadModeElementType, T, Floats>::type;
  __device__ operator Texture() const {
    Texture bound = {texels, {}};
    for (int axis = 0; axis < 3; ++axis)
      bound.sampling.addressMode[axis] = addressMode[axis];
    bound.sampling.filterMode = filterMode;
    bound.sampling.readMode = Mode;
    bound.sampling.normalizedCoords = normalized;
    return bound;
  }
};
// A kernel that is still running must not see the new binding.
template <typename Reference> hipError_t bind_texels(Reference &t, size_t *offset, Texels texels) {
  hipError_t status = hipDeviceSynchronize();
  t.texels = texels;
  if (offset)
    *offset = 0;
  return status;
}
template <typename Reference>
hipError_t bindTexture2D(size_t *offset, Reference &t, const void *memory,
                         const hipChannelFormatDesc &format, size_t width, size_t height,
                         size_t pitch) {
  return bind_texels(t, offset, {(char *)memory, format, width, height, 1, pitch});
}
template <typename Reference>
hipError_t bindTexture2D(size_t *offset, Reference &t, const void *memory, size_t width,
                         size_t height, size_t pitch) {
  return bindTexture2D(offset, t, memory, hipCreateChannelDesc<typename Reference::Element>(),
                       width, height, pitch);
}
template <typename Reference>
hipError_t bindTexture(size_t *offset, Reference &t, const void *memory,
                       const hipChannelFormatDesc &format, size_t bytes = UINT32_MAX) {
  return bindTexture2D(offset, t, memory, format, bytes / sizeof(typename Reference::Element), 1,
                       bytes);
}
template <typename Reference>
hipError_t bindTexture(size_t *offset, Reference &t, const void *memory,
                       size_t bytes = UINT32_MAX) {
  return bindTexture(offset, t, memory, hipCreateChannelDesc<typename Reference::Element>(), bytes);
}
template <typename Reference>
hipError_t bindTextureToArray(Reference &t, hipArray_const_t array,
                              const hipChannelFormatDesc & = {}) {
  return bind_texels(t, nullptr, *(const Texels *)array);
}
template <typename Reference> hipError_t unbindTexture(Reference &) { return hipSuccess; }

template <typename Reference>
__device__ typename Reference::Result tex1Dfetch(const Reference &t, int i) {
  return fetch_texel<typename Reference::Result>(t, i);
}
template <typename Reference>
__device__ typename Reference::Result tex1D(const Reference &t, float x) {
  return sample_texture<typename Reference::Result>(t, 1, x);
}
template <typename Reference>
__device__ typename Reference::Result tex2D(const Reference &t, float x, float y) {
  return sample_texture<typename Reference::Result>(t, 2, x, y);
}
template <typename Reference>
__device__ typename Reference::Result tex3D(const Reference &t, float x, float y, float z) {
  return sample_texture<typename Reference::Result>(t, 3, x, y, z);
}

//@ channel_format
inline hipChannelFormatDesc channel_format(hipArray_Format format, unsigned channels) {
  bool is_float = format == HIP_AD_FORMAT_FLOAT || format == HIP_AD_FORMAT_HALF;
  bool is_signed = format >= HIP_AD_FORMAT_SIGNED_INT8;
  int bits =
      is_float
          ? (format == HIP_AD_FORMAT_HALF ? 16 : 32)
          : 8 << (format - (is_signed ? HIP_AD_FORMAT_SIGNED_INT8 : HIP_AD_FORMAT_UNSIGNED_INT8));
  return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 3 ? bits : 0,
          is_float    ? hipChannelFormatKindFloat
          : is_signed ? hipChannelFormatKindSigned
                      : hipChannelFormatKindUnsigned};
}

//@ cuArrayCreate
inline hipError_t cuArrayCreate(hipArray_t *array, const HIP_ARRAY_DESCRIPTOR *shape) {
  hipChannelFormatDesc format = channel_format(shape->Format, shape->NumChannels);
  return mallocArray(array, &format, shape->Width, shape->Height);
}

//@ cuArrayDestroy
inline hipError_t cuArrayDestroy(hipArray_t array) { return freeArray(array); }

//@ cuMemcpy2D
inline hipError_t cuMemcpy2D(const hip_Memcpy2D *copy) {
  hip_Memcpy2D plain = *copy;
  auto describe = [](hipMemoryType &type, hipArray_t array, hipDeviceptr_t &memory, size_t &pitch) {
    if (type == hipMemoryTypeArray) {
      type = hipMemoryTypeDevice;
      memory = (hipDeviceptr_t)((Texels *)array)->data;
      pitch = ((Texels *)array)->pitch;
    }
  };
  describe(plain.srcMemoryType, plain.srcArray, plain.srcDevice, plain.srcPitch);
  describe(plain.dstMemoryType, plain.dstArray, plain.dstDevice, plain.dstPitch);
  return hipMemcpyParam2D(&plain);
}

//@ cuTexObjectCreate
inline hipError_t cuTexObjectCreate(hipTextureObject_t *object, const HIP_RESOURCE_DESC *source,
                                    const HIP_TEXTURE_DESC *sampling,
                                    const HIP_RESOURCE_VIEW_DESC *view) {
  hipResourceDesc where = {};
  where.resType = hipResourceType(source->resType);
  const auto &flat = source->res.linear;
  const auto &rows = source->res.pitch2D;
  if (where.resType == hipResourceTypeArray)
    where.res.array.array = source->res.array.hArray;
  else if (where.resType == hipResourceTypeLinear)
    where.res.linear = {(void *)flat.devPtr, channel_format(flat.format, flat.numChannels),
                        flat.sizeInBytes};
  else if (where.resType == hipResourceTypePitch2D)
    where.res.pitch2D = {(void *)rows.devPtr, channel_format(rows.format, rows.numChannels),
                         rows.width, rows.height, rows.pitchInBytes};
  hipTextureDesc how = {};
  for (int axis = 0; axis < 3; ++axis)
    how.addressMode[axis] = hipTextureAddressMode(sampling->addressMode[axis]);
  for (int channel = 0; channel < 4; ++channel)
    how.borderColor[channel] = sampling->borderColor[channel];
  how.filterMode = hipTextureFilterMode(sampling->filterMode);
  how.normalizedCoords = (sampling->flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0;
  how.readMode = sampling->flags & HIP_TRSF_READ_AS_INTEGER ? hipReadModeElementType
                                                            : hipReadModeNormalizedFloat;
  return view ? hipErrorNotSupported : createTextureObject(object, &where, &how, nullptr);
}

//@ cuTexObjectDestroy
inline hipError_t cuTexObjectDestroy(hipTextureObject_t object) {
  return destroyTextureObject(object);
}
