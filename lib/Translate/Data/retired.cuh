// What programs for CUDA 11 and 12 use and later toolkits no longer declare. It
// is enough for such a program to parse, which is all that porting it needs.
#pragma clang system_header

#if CUDART_VERSION >= 12000
template <class T, int = 1, cudaTextureReadMode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};

template <class T, cudaTextureReadMode, size_t = 0> struct __gpuport_texel { using type = T; };
template <class T> struct __gpuport_texel<T, cudaReadModeNormalizedFloat> {
  static float pick(long long);
  template <class V> static auto pick(V v) -> decltype(v.y, float2());
  static float4 pick(char4), pick(uchar4), pick(short4), pick(ushort4);
  using type = decltype(pick(T()));
};

#define __GPUPORT_FETCH(NAME, ...)                                                                 \
  template <class T, int N, cudaTextureReadMode M>                                                 \
  __device__ typename __gpuport_texel<T, M>::type NAME(texture<T, N, M>, __VA_ARGS__);
__GPUPORT_FETCH(tex1Dfetch, int)
__GPUPORT_FETCH(tex1D, float)
__GPUPORT_FETCH(tex2D, float, float)
__GPUPORT_FETCH(tex3D, float, float, float)
#undef __GPUPORT_FETCH

template <class... Arguments> cudaError_t cudaBindTexture(const Arguments &...);
template <class... Arguments> cudaError_t cudaBindTexture2D(const Arguments &...);
template <class... Arguments> cudaError_t cudaBindTextureToArray(const Arguments &...);
template <class Reference> cudaError_t cudaUnbindTexture(const Reference &);
#endif

#if CUDART_VERSION >= 13000
namespace cub {
struct __gpuport_operator {
  template <class T> __host__ __device__ T operator()(const T &, const T &) const;
};
struct Sum : __gpuport_operator {};
struct Min : __gpuport_operator {};
struct Max : __gpuport_operator {};
} // namespace cub
#endif
