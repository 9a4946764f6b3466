// Textures, surfaces and arrays in plain memory, for gfx942 has no texture
// hardware. Their handles keep HIP's types but point to the structs here.

//@ Texels
// Some AMD GPUs have no texture hardware, so texels lie in plain memory.
struct Texels {
  char *data;
  hipChannelFormatDesc format;
  size_t width, height, depth, pitch;
  __host__ __device__ size_t texel_bytes() const {
    return (format.x + format.y + format.z + format.w) / 8;
  }
  __host__ __device__ char *byte_at(size_t x, size_t y, size_t z = 0) const {
    return data + (z * height + y) * pitch + x;
  }
};

//@ Texture
// What a texture or surface object points to.
struct Texture {
  Texels texels;
  hipTextureDesc sampling;
  hipResourceDesc source;
};

//@ cudaMalloc3DArray
inline hipError_t malloc3DArray(hipArray_t *array, const hipChannelFormatDesc *format,
                                hipExtent size, unsigned /*flags*/ = 0) {
  Texels t = {nullptr, *format, size.width, size.height + !size.height, size.depth + !size.depth,
              0};
  t.pitch = t.width * t.texel_bytes();
  hipError_t status = hipMalloc(&t.data, t.pitch * t.height * t.depth);
  *array = status == hipSuccess ? (hipArray_t) new Texels(t) : nullptr;
  return status;
}

//@ cudaMallocArray
inline hipError_t mallocArray(hipArray_t *array, const hipChannelFormatDesc *format, size_t width,
                              size_t height = 0, unsigned flags = 0) {
  return malloc3DArray(array, format, make_hipExtent(width, height, 0), flags);
}

//@ cudaFreeArray
inline hipError_t freeArray(hipArray_t array) {
  hipError_t status = hipFree(array ? ((Texels *)array)->data : nullptr);
  delete (Texels *)array;
  return status;
}

//@ cudaGetChannelDesc
inline hipError_t getChannelDesc(hipChannelFormatDesc *format, hipArray_const_t array) {
  *format = ((const Texels *)array)->format;
  return hipSuccess;
}

//@ cudaMemcpyToArray
inline hipError_t memcpyToArray(hipArray_t array, size_t x, size_t y, const void *from,
                                size_t bytes, hipMemcpyKind kind) {
  return hipMemcpy(((Texels *)array)->byte_at(x, y), from, bytes, kind);
}

//@ cudaMemcpyToArrayAsync
inline hipError_t memcpyToArrayAsync(hipArray_t array, size_t x, size_t y, const void *from,
                                     size_t bytes, hipMemcpyKind kind, hipStream_t stream = 0) {
  return hipMemcpyAsync(((Texels *)array)->byte_at(x, y), from, bytes, kind, stream);
}

//@ cudaMemcpyFromArray
inline hipError_t memcpyFromArray(void *to, hipArray_const_t array, size_t x, size_t y,
                                  size_t bytes, hipMemcpyKind kind) {
  return hipMemcpy(to, ((const Texels *)array)->byte_at(x, y), bytes, kind);
}

//@ cudaMemcpy2DToArray
inline hipError_t memcpy2DToArray(hipArray_t array, size_t x, size_t y, const void *from,
                                  size_t pitch, size_t bytes, size_t rows, hipMemcpyKind kind) {
  const Texels &t = *(Texels *)array;
  return hipMemcpy2D(t.byte_at(x, y), t.pitch, from, pitch, bytes, rows, kind);
}

//@ cudaMemcpy2DToArrayAsync
inline hipError_t memcpy2DToArrayAsync(hipArray_t array, size_t x, size_t y, const void *from,
                                       size_t pitch, size_t bytes, size_t rows, hipMemcpyKind kind,
                                       hipStream_t stream = 0) {
  const Texels &t = *(Texels *)array;
  return hipMemcpy2DAsync(t.byte_at(x, y), t.pitch, from, pitch, bytes, rows, kind, stream);
}

//@ cudaMemcpy2DFromArray
inline hipError_t memcpy2DFromArray(void *to, size_t pitch, hipArray_const_t array, size_t x,
                                    size_t y, size_t bytes, size_t rows, hipMemcpyKind kind) {
  const Texels &t = *(const Texels *)array;
  return hipMemcpy2D(to, pitch, t.byte_at(x, y), t.pitch, bytes, rows, kind);
}

//@ cudaMemcpy2DFromArrayAsync
inline hipError_t memcpy2DFromArrayAsync(void *to, size_t pitch, hipArray_const_t array, size_t x,
                                         size_t y, size_t bytes, size_t rows, hipMemcpyKind kind,
                                         hipStream_t stream = 0) {
  const Texels &t = *(const Texels *)array;
  return hipMemcpy2DAsync(to, pitch, t.byte_at(x, y), t.pitch, bytes, rows, kind, stream);
}

//@ cudaMemcpy2DArrayToArray
inline hipError_t memcpy2DArrayToArray(hipArray_t to, size_t to_x, size_t to_y,
                                       hipArray_const_t from, size_t x, size_t y, size_t bytes,
                                       size_t rows, hipMemcpyKind kind = hipMemcpyDeviceToDevice) {
  const Texels &t = *(Texels *)to;
  return memcpy2DFromArray(t.byte_at(to_x, to_y), t.pitch, from, x, y, bytes, rows, kind);
}

//@ without_arrays
// The same copy, with each array described as the plain memory that it is.
inline hipMemcpy3DParms without_arrays(hipMemcpy3DParms copy) {
  size_t width = copy.extent.width;
  auto describe = [&](hipArray_t &array, hipPitchedPtr &memory, hipPos &start) {
    if (const Texels *t = (const Texels *)array) {
      memory = make_hipPitchedPtr(t->data, t->pitch, t->pitch, t->height);
      start.x *= t->texel_bytes();
      copy.extent.width = width * t->texel_bytes();
      array = nullptr;
    }
  };
  describe(copy.srcArray, copy.srcPtr, copy.srcPos);
  describe(copy.dstArray, copy.dstPtr, copy.dstPos);
  return copy;
}

//@ cudaMemcpy3D
inline hipError_t memcpy3D(const hipMemcpy3DParms *copy) {
  hipMemcpy3DParms plain = without_arrays(*copy);
  return hipMemcpy3D(&plain);
}

//@ cudaMemcpy3DAsync
inline hipError_t memcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream = 0) {
  hipMemcpy3DParms plain = without_arrays(*copy);
  return hipMemcpy3DAsync(&plain, stream);
}

//@ cudaCreateTextureObject
inline hipError_t createTextureObject(hipTextureObject_t *object, const hipResourceDesc *where,
                                      const hipTextureDesc *how, const hipResourceViewDesc *view) {
  Texture texture = {{}, *how, *where};
  if (view || where->resType == hipResourceTypeMipmappedArray)
    return hipErrorNotSupported;
  if (where->resType == hipResourceTypeArray) {
    texture.texels = *(const Texels *)where->res.array.array;
  } else if (where->resType == hipResourceTypePitch2D) {
    const auto &in = where->res.pitch2D;
    texture.texels = {(char *)in.devPtr, in.desc, in.width, in.height, 1, in.pitchInBytes};
  } else {
    const auto &in = where->res.linear;
    texture.texels = {(char *)in.devPtr, in.desc, 0, 1, 1, in.sizeInBytes};
    texture.texels.width = in.sizeInBytes / texture.texels.texel_bytes();
  }
  void *copy = nullptr;
  hipError_t status = hipMalloc(&copy, sizeof texture);
  *object = (hipTextureObject_t)copy;
  return status != hipSuccess ? status
                              : hipMemcpy(copy, &texture, sizeof texture, hipMemcpyHostToDevice);
}

//@ cudaGetTextureObjectResourceDesc
inline hipError_t getTextureObjectResourceDesc(hipResourceDesc *where, hipTextureObject_t object) {
  return hipMemcpy(where, &((Texture *)object)->source, sizeof *where, hipMemcpyDeviceToHost);
}

//@ cudaGetTextureObjectTextureDesc
inline hipError_t getTextureObjectTextureDesc(hipTextureDesc *how, hipTextureObject_t object) {
  return hipMemcpy(how, &((Texture *)object)->sampling, sizeof *how, hipMemcpyDeviceToHost);
}

//@ cudaDestroyTextureObject
inline hipError_t destroyTextureObject(hipTextureObject_t object) {
  return hipFree((void *)object);
}

//@ cudaCreateSurfaceObject
inline hipError_t createSurfaceObject(hipSurfaceObject_t *object, const hipResourceDesc *where) {
  hipTextureDesc unused = {};
  hipTextureObject_t texture = 0;
  hipError_t status = createTextureObject(&texture, where, &unused, nullptr);
  *object = (hipSurfaceObject_t)texture;
  return status;
}

//@ cudaDestroySurfaceObject
inline hipError_t destroySurfaceObject(hipSurfaceObject_t object) {
  return hipFree((void *)object);
}

//@ read_channel
// One channel of one texel. A double holds every kind of channel exactly.
__device__ inline double read_channel(const Texture &texture, int x, int y, int z, int channel) {
  const Texels &t = texture.texels;
  int bits = t.format.x;
  if (size_t(channel * bits / 8) >= t.texel_bytes())
    return 0;
  const char *at = t.byte_at(x * t.texel_bytes(), y, z) + channel * bits / 8;
  unsigned raw = bits == 8    ? *(const unsigned char *)at
                 : bits == 16 ? *(const unsigned short *)at
                              : *(const unsigned *)at;
  if (t.format.f == hipChannelFormatKindFloat && bits == 32)
    return __uint_as_float(raw);
  if (t.format.f == hipChannelFormatKindFloat) {
    int exponent = raw >> 10 & 31, fraction = raw & 1023;
    float size = exponent == 31
                     ? __uint_as_float(0x7f800000 | fraction << 13)
                     : ldexpf(fraction + (exponent ? 1024 : 0), exponent + !exponent - 25);
    return raw >> 15 ? -size : size;
  }
  bool is_signed = t.format.f == hipChannelFormatKindSigned;
  double value = is_signed ? double(int(raw << (32 - bits)) >> (32 - bits)) : double(raw);
  if (texture.sampling.readMode != hipReadModeNormalizedFloat || bits == 32)
    return value;
  return fmax(value / ((1ull << (bits - is_signed)) - 1), -1.0);
}

//@ make_texel
#include <type_traits>
// Builds a scalar or a vector from the value of each channel.
template <typename T> __device__ auto channels_of(T &v, int) -> decltype(&v.x) { return &v.x; }
template <typename T> __device__ T *channels_of(T &v, long) { return &v; }
template <typename T, typename Channel> __device__ T make_texel(Channel channel) {
  T texel;
  auto *out = channels_of(texel, 0);
  using Exact = typename std::conditional<std::is_same<decltype(out), float *>::value, float,
                                          long long>::type;
  for (int c = 0; c < int(sizeof texel / sizeof *out); ++c)
    out[c] = Exact(channel(c));
  return texel;
}

//@ sample_texture
// Where texel `i` of `size` lies under an address mode; -1 for the border.
__device__ inline int texel_index(long long i, long long size, hipTextureAddressMode mode,
                                  bool normalized) {
  if (mode == hipAddressModeBorder)
    return i < 0 || i >= size ? -1 : i;
  if (!normalized || mode == hipAddressModeClamp)
    return i < 0 ? 0 : i < size ? i : size - 1;
  long long period = mode == hipAddressModeWrap ? size : 2 * size;
  i = (i % period + period) % period;
  return i < size ? i : period - 1 - i;
}
// Samples at the first `axes` coordinates. Weights have 8 bits, as on NVIDIA.
template <typename T>
__device__ T sample_texture(const Texture &texture, int axes, float x, float y = 0, float z = 0,
                            int layer = 0) {
  const hipTextureDesc &how = texture.sampling;
  const size_t size[] = {texture.texels.width, texture.texels.height, texture.texels.depth};
  const float place[] = {x, y, z};
  bool linear = how.filterMode == hipFilterModeLinear;
  return make_texel<T>([&](int channel) {
    double sum = -0.0;
    for (int corner = 0; corner < (linear ? 1 << axes : 1); ++corner) {
      int index[] = {0, 0, texel_index(layer, size[2], hipAddressModeClamp, false)};
      double weight = 1;
      for (int a = 0; a < axes; ++a) {
        double at = how.normalizedCoords ? place[a] * float(size[a]) : place[a];
        at = linear ? floor((at - 0.5) * 256 + 0.5) / 256 : floor(at);
        int next = corner >> a & 1;
        weight *= next ? at - floor(at) : 1 - (at - floor(at));
        index[a] = texel_index((long long)floor(at) + next, size[a], how.addressMode[a],
                               how.normalizedCoords);
      }
      bool border = index[0] < 0 || index[1] < 0 || index[2] < 0;
      if (weight != 0)
        sum += weight * (border ? how.borderColor[channel]
                                : read_channel(texture, index[0], index[1], index[2], channel));
    }
    return sum;
  });
}

//@ fetch_texel
template <typename T> __device__ T fetch_texel(const Texture &texture, int i) {
  bool inside = i >= 0 && size_t(i) < texture.texels.width;
  return make_texel<T>([&](int c) { return inside ? read_channel(texture, i, 0, 0, c) : 0; });
}
