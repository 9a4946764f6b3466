// The device functions that read and write what Textures.hip lays out.

//@ tex1Dfetch
template <typename T> __device__ T tex1Dfetch(hipTextureObject_t object, int i) {
  return fetch_texel<T>(*(const Texture *)object, i);
}
template <typename T> __device__ void tex1Dfetch(T *out, hipTextureObject_t object, int i) {
  *out = gpuport::tex1Dfetch<T>(object, i);
}

//@ tex1D
template <typename T> __device__ T tex1D(hipTextureObject_t object, float x) {
  return sample_texture<T>(*(const Texture *)object, 1, x);
}
template <typename T> __device__ void tex1D(T *out, hipTextureObject_t object, float x) {
  *out = gpuport::tex1D<T>(object, x);
}

//@ tex2D
template <typename T> __device__ T tex2D(hipTextureObject_t object, float x, float y) {
  return sample_texture<T>(*(const Texture *)object, 2, x, y);
}
template <typename T> __device__ void tex2D(T *out, hipTextureObject_t object, float x, float y) {
  *out = gpuport::tex2D<T>(object, x, y);
}

//@ tex3D
template <typename T> __device__ T tex3D(hipTextureObject_t object, float x, float y, float z) {
  return sample_texture<T>(*(const Texture *)object, 3, x, y, z);
}
template <typename T>
__device__ void tex3D(T *out, hipTextureObject_t object, float x, float y, float z) {
  *out = gpuport::tex3D<T>(object, x, y, z);
}

//@ tex1DLayered
template <typename T> __device__ T tex1DLayered(hipTextureObject_t object, float x, int layer) {
  return sample_texture<T>(*(const Texture *)object, 1, x, 0, 0, layer);
}
template <typename T>
__device__ void tex1DLayered(T *out, hipTextureObject_t object, float x, int layer) {
  *out = gpuport::tex1DLayered<T>(object, x, layer);
}

//@ tex2DLayered
template <typename T>
__device__ T tex2DLayered(hipTextureObject_t object, float x, float y, int layer) {
  return sample_texture<T>(*(const Texture *)object, 2, x, y, 0, layer);
}
template <typename T>
__device__ void tex2DLayered(T *out, hipTextureObject_t object, float x, float y, int layer) {
  *out = gpuport::tex2DLayered<T>(object, x, y, layer);
}

//@ tex1DLod
template <typename T>
__device__ T tex1DLod(hipTextureObject_t object, float x, float level) {
  return sample_texture<T>(*(const Texture *)object, 1, x, 0, 0, 0, level);
}
template <typename T>
__device__ void tex1DLod(T *out, hipTextureObject_t object, float x, float level) {
  *out = gpuport::tex1DLod<T>(object, x, level);
}

//@ tex2DLod
template <typename T>
__device__ T tex2DLod(hipTextureObject_t object, float x, float y, float level) {
  return sample_texture<T>(*(const Texture *)object, 2, x, y, 0, 0, level);
}
template <typename T>
__device__ void tex2DLod(T *out, hipTextureObject_t object, float x, float y, float level) {
  *out = gpuport::tex2DLod<T>(object, x, y, level);
}

//@ tex3DLod
template <typename T>
__device__ T tex3DLod(hipTextureObject_t object, float x, float y, float z, float level) {
  return sample_texture<T>(*(const Texture *)object, 3, x, y, z, 0, level);
}
template <typename T>
__device__ void tex3DLod(T *out, hipTextureObject_t object, float x, float y, float z, float level) {
  *out = gpuport::tex3DLod<T>(object, x, y, z, level);
}

//@ tex1DLayeredLod
template <typename T>
__device__ T tex1DLayeredLod(hipTextureObject_t object, float x, int layer, float level) {
  return sample_texture<T>(*(const Texture *)object, 1, x, 0, 0, layer, level);
}
template <typename T>
__device__ void tex1DLayeredLod(T *out, hipTextureObject_t object, float x, int layer, float level) {
  *out = gpuport::tex1DLayeredLod<T>(object, x, layer, level);
}

//@ tex2DLayeredLod
template <typename T>
__device__ T tex2DLayeredLod(hipTextureObject_t object, float x, float y, int layer, float level) {
  return sample_texture<T>(*(const Texture *)object, 2, x, y, 0, layer, level);
}
template <typename T>
__device__ void tex2DLayeredLod(T *out, hipTextureObject_t object, float x, float y, int layer, float level) {
  *out = gpuport::tex2DLayeredLod<T>(object, x, y, layer, level);
}

//@ texCubemapLayered
// The largest coordinate picks one of six faces, which are stored as layers.
template <typename T>
__device__ T texCubemapLayered(hipTextureObject_t object, float x, float y, float z, int layer) {
  Texture face = *(const Texture *)object;
  face.sampling.normalizedCoords = 1;
  face.sampling.addressMode[0] = face.sampling.addressMode[1] = hipAddressModeClamp;
  auto on = [&](int index, float major, float s, float t) {
    return sample_texture<T>(face, 2, (s / fabsf(major) + 1) / 2, (t / fabsf(major) + 1) / 2, 0,
                             6 * layer + index + (major < 0));
  };
  if (fabsf(x) > fabsf(y) && fabsf(x) > fabsf(z))
    return on(0, x, x < 0 ? z : -z, -y);
  if (fabsf(y) > fabsf(z))
    return on(2, y, x, y < 0 ? -z : z);
  return on(4, z, z < 0 ? -x : x, -y);
}

//@ texCubemap
template <typename T>
__device__ T texCubemap(hipTextureObject_t object, float x, float y, float z) {
  return gpuport::texCubemapLayered<T>(object, x, y, z, 0);
}

//@ surface_texel
// The texel at byte `x` of a row, or null if it is outside and may be skipped.
template <typename T>
__device__ T *surface_texel(hipSurfaceObject_t object, int x, int y, int z,
                            hipSurfaceBoundaryMode mode) {
  const Texels &t = ((const Texture *)object)->texels;
  auto clamped = [](int i, int last) { return i < 0 ? 0 : i < last ? i : last; };
  int in_x = clamped(x, t.pitch - sizeof(T));
  int in_y = clamped(y, t.height - 1), in_z = clamped(z, t.depth - 1);
  if (mode == hipBoundaryModeClamp || (in_x == x && in_y == y && in_z == z))
    return (T *)t.byte_at(in_x, in_y, in_z);
  if (mode == hipBoundaryModeTrap)
    trap();
  return nullptr;
}

//@ surf1Dread
template <typename T>
__device__ T surf1Dread(hipSurfaceObject_t object, int x,
                        hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  const T *texel = surface_texel<T>(object, x, 0, 0, mode);
  return texel ? *texel : T{};
}
template <typename T>
__device__ void surf1Dread(T *out, hipSurfaceObject_t object, int x,
                           hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  *out = gpuport::surf1Dread<T>(object, x, mode);
}

//@ surf1Dwrite
template <typename T>
__device__ void surf1Dwrite(T value, hipSurfaceObject_t object, int x,
                            hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  if (T *texel = surface_texel<T>(object, x, 0, 0, mode))
    *texel = value;
}

//@ surf2Dread
template <typename T>
__device__ T surf2Dread(hipSurfaceObject_t object, int x, int y,
                        hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  const T *texel = surface_texel<T>(object, x, y, 0, mode);
  return texel ? *texel : T{};
}
template <typename T>
__device__ void surf2Dread(T *out, hipSurfaceObject_t object, int x, int y,
                           hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  *out = gpuport::surf2Dread<T>(object, x, y, mode);
}

//@ surf2Dwrite
template <typename T>
__device__ void surf2Dwrite(T value, hipSurfaceObject_t object, int x, int y,
                            hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  if (T *texel = surface_texel<T>(object, x, y, 0, mode))
    *texel = value;
}

//@ surf3Dread
template <typename T>
__device__ T surf3Dread(hipSurfaceObject_t object, int x, int y, int z,
                        hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  const T *texel = surface_texel<T>(object, x, y, z, mode);
  return texel ? *texel : T{};
}
template <typename T>
__device__ void surf3Dread(T *out, hipSurfaceObject_t object, int x, int y, int z,
                           hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  *out = gpuport::surf3Dread<T>(object, x, y, z, mode);
}

//@ surf3Dwrite
template <typename T>
__device__ void surf3Dwrite(T value, hipSurfaceObject_t object, int x, int y, int z,
                            hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  if (T *texel = surface_texel<T>(object, x, y, z, mode))
    *texel = value;
}

//@ surf1DLayeredread
template <typename T>
__device__ T surf1DLayeredread(hipSurfaceObject_t object, int x, int layer,
                               hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  const T *texel = surface_texel<T>(object, x, 0, layer, mode);
  return texel ? *texel : T{};
}
template <typename T>
__device__ void surf1DLayeredread(T *out, hipSurfaceObject_t object, int x, int layer,
                                  hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  *out = gpuport::surf1DLayeredread<T>(object, x, layer, mode);
}

//@ surf1DLayeredwrite
template <typename T>
__device__ void surf1DLayeredwrite(T value, hipSurfaceObject_t object, int x, int layer,
                                   hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  if (T *texel = surface_texel<T>(object, x, 0, layer, mode))
    *texel = value;
}

//@ surf2DLayeredread
template <typename T>
__device__ T surf2DLayeredread(hipSurfaceObject_t object, int x, int y, int layer,
                               hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  const T *texel = surface_texel<T>(object, x, y, layer, mode);
  return texel ? *texel : T{};
}
template <typename T>
__device__ void surf2DLayeredread(T *out, hipSurfaceObject_t object, int x, int y, int layer,
                                  hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  *out = gpuport::surf2DLayeredread<T>(object, x, y, layer, mode);
}

//@ surf2DLayeredwrite
template <typename T>
__device__ void surf2DLayeredwrite(T value, hipSurfaceObject_t object, int x, int y, int layer,
                                   hipSurfaceBoundaryMode mode = hipBoundaryModeTrap) {
  if (T *texel = surface_texel<T>(object, x, y, layer, mode))
    *texel = value;
}
