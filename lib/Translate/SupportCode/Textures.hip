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
  const Texels *levels; // null unless it has mipmaps
  int last_level;
};

//@ Array
// What an array's handle points to. Its extent has a 0 for each axis that it lacks.
struct Array : Texels {
  hipExtent extent;
  unsigned flags;
};

//@ Mipmaps
// What a mipmapped array's handle points to.
struct Mipmaps {
  unsigned count;
  hipArray_t levels[32];
};

//@ cudaMalloc3DArray
inline hipError_t malloc3DArray(hipArray_t *array, const hipChannelFormatDesc *format,
                                hipExtent size, unsigned flags = 0) {
  Texels t = {nullptr, *format, size.width, size.height + !size.height, size.depth + !size.depth,
              0};
  t.pitch = t.width * t.texel_bytes();
  hipError_t status = hipMalloc(&t.data, t.pitch * t.height * t.depth);
  *array = status == hipSuccess ? (hipArray_t) new Array{t, size, flags} : nullptr;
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
  delete (Array *)array;
  return status;
}

//@ cudaArrayGetInfo
inline hipError_t arrayGetInfo(hipChannelFormatDesc *format, hipExtent *size, unsigned *flags,
                               hipArray_t array) {
  if (!array)
    return hipErrorInvalidHandle;
  if (format)
    *format = ((Array *)array)->format;
  if (size)
    *size = ((Array *)array)->extent;
  if (flags)
    *flags = ((Array *)array)->flags;
  return hipSuccess;
}

//@ cudaFreeMipmappedArray
inline hipError_t freeMipmappedArray(hipMipmappedArray_t array) {
  Mipmaps *chain = (Mipmaps *)array;
  hipError_t status = hipSuccess;
  while (chain && chain->count > 0 && status == hipSuccess)
    status = freeArray(chain->levels[--chain->count]);
  delete chain;
  return status;
}

//@ cudaMallocMipmappedArray
// Each level halves every axis but that of layers or faces, down to one texel.
inline hipError_t mallocMipmappedArray(hipMipmappedArray_t *array,
                                       const hipChannelFormatDesc *format, hipExtent size,
                                       unsigned levels, unsigned flags = 0) {
  Mipmaps *chain = new Mipmaps{};
  auto halve = [](size_t &length) { return length > 1 && (length /= 2); };
  bool layered = flags & (hipArrayLayered | hipArrayCubemap);
  for (bool more = true; more && (chain->count == 0 || chain->count < levels); ++chain->count) {
    if (hipError_t status = malloc3DArray(&chain->levels[chain->count], format, size, flags))
      return (void)freeMipmappedArray((hipMipmappedArray_t)chain), status;
    more = halve(size.width) + halve(size.height) + (!layered && halve(size.depth));
  }
  *array = (hipMipmappedArray_t)chain;
  return hipSuccess;
}

//@ cudaGetMipmappedArrayLevel
inline hipError_t getMipmappedArrayLevel(hipArray_t *level, hipMipmappedArray_const_t array,
                                         unsigned index) {
  const Mipmaps *chain = (const Mipmaps *)array;
  if (!chain || index >= chain->count)
    return hipErrorInvalidValue;
  *level = chain->levels[index];
  return hipSuccess;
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
  struct {
    Texture made;
    Texels levels[32];
  } whole = {{{}, *how, *where, nullptr, 0}, {}}, *copy = nullptr;
  Texture &made = whole.made;
  if (view)
    return hipErrorNotSupported;
  if (hipError_t status = hipMalloc(&copy, sizeof whole))
    return status;
  if (where->resType == hipResourceTypeMipmappedArray) {
    const Mipmaps &chain = *(const Mipmaps *)where->res.mipmap.mipmap;
    for (unsigned i = 0; i < chain.count; ++i)
      whole.levels[i] = *(const Texels *)chain.levels[i];
    made.texels = whole.levels[0];
    made.levels = copy->levels;
    made.last_level = chain.count - 1;
  } else if (where->resType == hipResourceTypeArray) {
    made.texels = *(const Texels *)where->res.array.array;
  } else if (where->resType == hipResourceTypePitch2D) {
    const auto &in = where->res.pitch2D;
    made.texels = {(char *)in.devPtr, in.desc, in.width, in.height, 1, in.pitchInBytes};
  } else {
    const auto &in = where->res.linear;
    made.texels = {(char *)in.devPtr, in.desc, 0, 1, 1, in.sizeInBytes};
    made.texels.width = in.sizeInBytes / made.texels.texel_bytes();
  }
  *object = (hipTextureObject_t)copy;
  return hipMemcpy(copy, &whole, sizeof whole, hipMemcpyHostToDevice);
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
  hipTextureObject_t made = 0;
  hipError_t status = createTextureObject(&made, where, &unused, nullptr);
  *object = (hipSurfaceObject_t)made;
  return status;
}

//@ cudaDestroySurfaceObject
inline hipError_t destroySurfaceObject(hipSurfaceObject_t object) {
  return hipFree((void *)object);
}

//@ read_channel
// One channel of one texel. A double holds every kind of channel exactly.
__device__ inline double read_channel(const Texels &t, const hipTextureDesc &how, int x, int y,
                                      int z, int channel) {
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
  if (how.readMode != hipReadModeNormalizedFloat || bits == 32)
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
                            int layer = 0, float detail = -1024) {
  const hipTextureDesc &how = texture.sampling;
  bool normalized = how.normalizedCoords || texture.levels;
  float level = floorf(detail * 256) / 256 + how.mipmapLevelBias;
  level = fminf(fmaxf(level, how.minMipmapLevelClamp), how.maxMipmapLevelClamp);
  level = fminf(fmaxf(level, 0), texture.last_level);
  if (how.mipmapFilterMode != hipFilterModeLinear)
    level = floorf(level + 0.5f);
  float blend = level - floorf(level);
  const float place[] = {x, y, z};
  bool linear = how.filterMode == hipFilterModeLinear;
  return make_texel<T>([&](int channel) {
    double sum = -0.0;
    int corners = linear ? 1 << axes : 1;
    for (int i = 0; i < (blend > 0 ? 2 : 1) * corners; ++i) {
      int corner = i % corners, coarser = i / corners;
      const Texels &t = texture.levels ? texture.levels[int(level) + coarser] : texture.texels;
      const size_t size[] = {t.width, t.height, t.depth};
      int index[] = {0, 0, texel_index(layer, size[2], hipAddressModeClamp, false)};
      double weight = coarser ? blend : 1 - blend;
      for (int a = 0; a < axes; ++a) {
        double at = normalized ? place[a] * float(size[a]) : place[a];
        at = linear ? floor((at - 0.5) * 256 + 0.5) / 256 : floor(at);
        int next = corner >> a & 1;
        weight *= next ? at - floor(at) : 1 - (at - floor(at));
        index[a] = texel_index((long long)floor(at) + next, size[a], how.addressMode[a],
                               normalized);
      }
      bool border = index[0] < 0 || index[1] < 0 || index[2] < 0;
      if (weight != 0)
        sum += weight * (border ? how.borderColor[channel]
                                : read_channel(t, how, index[0], index[1], index[2], channel));
    }
    return sum;
  });
}

//@ fetch_texel
template <typename T> __device__ T fetch_texel(const Texture &texture, int i) {
  bool inside = i >= 0 && size_t(i) < texture.texels.width;
  return make_texel<T>([&](int c) {
    return inside ? read_channel(texture.texels, texture.sampling, i, 0, 0, c) : 0;
  });
}
