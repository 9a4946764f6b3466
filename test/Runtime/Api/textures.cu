// Textures and surfaces give an H100's values, to the last bit.
// RUN: gpuport run %s | diff %S/Inputs/textures.h100 -

#include "Inputs/show.h"

#include <cstring>
#include <vector>

constexpr int Count = 256, Width = 7, Height = 5, Depth = 3;

enum Fetch { Line, Plane, Volume, Layers, Gather, Index };

template <typename T>
__global__ void sample(cudaTextureObject_t t, Fetch how, const float4 *at, T *out) {
  float4 p = at[threadIdx.x];
  out[threadIdx.x] = how == Line     ? tex1D<T>(t, p.x)
                     : how == Plane  ? tex2D<T>(t, p.x, p.y)
                     : how == Volume ? tex3D<T>(t, p.x, p.y, p.z)
                     : how == Layers ? tex2DLayered<T>(t, p.x, p.y, threadIdx.x % 4)
                     : how == Index  ? tex1Dfetch<T>(t, int(threadIdx.x) - 2)
                                     : tex2Dgather<T>(t, p.x, p.y, 1);
}

__global__ void paint(cudaSurfaceObject_t s, int *out) {
  int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(make_ushort2(x, y + 10), s, 4 * x, y, cudaBoundaryModeZero);
  __syncthreads();
  out[y * 8 + x] = surf2Dread<int>(s, 4 * x + 4, y - 1, y % 2 ? cudaBoundaryModeZero : cudaBoundaryModeClamp);
}

static unsigned state = 1;
static unsigned next() { return (state = state * 1664525 + 1013904223) >> 8; }
static float between(float low, float high) { return low + (high - low) * (next() / 16777216.0f); }

static float4 *points;
static void *results;

template <typename Texel> static cudaResourceDesc makeArray(int height, int depth, unsigned flags = 0) {
  std::vector<Texel> texels(Width * Height * Depth);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<Texel>();
  for (size_t i = 0; i < texels.size() * sizeof(Texel) / 4; ++i) {
    float real = int(next() % 4096 - 1000) / 16.0f;
    unsigned bits = next() * 257;
    memcpy((char *)texels.data() + 4 * i, format.f == cudaChannelFormatKindFloat ? (void *)&real : &bits, 4);
  }
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(Width, height, depth), flags);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = make_cudaPitchedPtr(texels.data(), Width * sizeof(Texel), Width, Height);
  copy.dstArray = resource.res.array.array;
  copy.extent = make_cudaExtent(Width, height ? height : 1, depth ? depth : 1);
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  return resource;
}

template <typename T>
static void show(const char *name, cudaResourceDesc resource, Fetch how, cudaTextureDesc desc) {
  float4 at[Count];
  for (float4 &p : at) {
    p.z = between(-0.5f, 1.5f), p.y = between(-0.5f, 1.5f), p.x = between(-1.5f, 2.5f), p.w = 0;
    if (!desc.normalizedCoords)
      p.z = between(-1, Depth + 1), p.y = between(-1, Height + 1), p.x = between(-2, Width + 2);
  }
  cudaMemcpy(points, at, sizeof at, cudaMemcpyHostToDevice);
  cudaTextureObject_t texture;
  printf("%s, address %d, filter %d, normalized %d:", name, desc.addressMode[0], desc.filterMode, desc.normalizedCoords);
  if (cudaError_t error = cudaCreateTextureObject(&texture, &resource, &desc, nullptr)) {
    printf(" %s\n", nameOf(error));
    return;
  }
  sample<<<1, Count>>>(texture, how, points, (T *)results);
  unsigned words[Count * 4], hash = 0;
  cudaMemcpy(words, results, sizeof words, cudaMemcpyDeviceToHost);
  for (unsigned word : words)
    hash = hash * 31 + word;
  printf(" %08x %08x %08x, all %08x\n", words[8], words[9], words[15], hash);
  cudaDestroyTextureObject(texture);
}

template <typename T>
static void sweep(const char *name, cudaResourceDesc resource, Fetch how, bool scaled = false, bool coloured = false) {
  for (int setting = 0; setting < 16; ++setting) {
    cudaTextureDesc desc = {};
    for (cudaTextureAddressMode &mode : desc.addressMode)
      mode = cudaTextureAddressMode(setting % 4);
    desc.filterMode = cudaTextureFilterMode(setting / 4 % 2);
    desc.normalizedCoords = setting / 8;
    if (coloured)
      for (int channel = 0; channel < 4; ++channel)
        desc.borderColor[channel] = 0.25f * channel + 0.13f;
    desc.readMode = scaled ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    if (how == Line || how == Plane || setting == 1 || setting == 7 || setting == 12)
      show<T>(name, resource, how, desc);
  }
}

static void linearMemory() {
  short data[200];
  for (short &value : data)
    value = next();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  cudaMalloc(&resource.res.linear.devPtr, sizeof data);
  cudaMemcpy(resource.res.linear.devPtr, data, sizeof data, cudaMemcpyHostToDevice);
  resource.res.linear.desc = cudaCreateChannelDesc<short2>();
  resource.res.linear.sizeInBytes = sizeof data;
  sweep<int4>("linear short2", resource, Index);
  sweep<float4>("linear short2 scaled", resource, Index, true);
  cudaTextureObject_t texture;
  cudaTextureDesc desc = {};
  resource.res.linear.devPtr = (char *)resource.res.linear.devPtr + 4;
  SHOW(cudaCreateTextureObject(&texture, &resource, &desc, nullptr));
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {(char *)results + 32, cudaCreateChannelDesc<float>(), 4, 4, 32};
  SHOW(cudaCreateTextureObject(&texture, &resource, &desc, nullptr));
  resource.res.pitch2D = {results, cudaCreateChannelDesc<float>(), 4, 4, 16};
  SHOW(cudaCreateTextureObject(&texture, &resource, &desc, nullptr));
  cudaArray_t array;
  cudaChannelFormatDesc three = cudaCreateChannelDesc(32, 32, 32, 0, cudaChannelFormatKindFloat);
  SHOW(cudaMallocArray(&array, &three, 4, 4));
}

static void surfaces() {
  cudaResourceDesc resource = makeArray<ushort2>(Height, 0, cudaArraySurfaceLoadStore);
  cudaSurfaceObject_t surface;
  SHOW(cudaCreateSurfaceObject(&surface, &resource));
  paint<<<1, dim3(8, 6)>>>(surface, (int *)results);
  int read[48], row[3];
  cudaMemcpy(read, results, sizeof read, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 48; ++i)
    printf("%x%c", read[i], i % 8 == 7 ? '\n' : ' ');
  SHOW(cudaMemcpy2DFromArray(row, 12, resource.res.array.array, 8, 2, 12, 1, cudaMemcpyDeviceToHost));
  printf("%x %x\n", row[0], row[2]);
  SHOW(cudaMemcpy2DFromArray(row, 12, resource.res.array.array, 20, 2, 12, 1, cudaMemcpyDeviceToHost));
  SHOW(cudaDestroySurfaceObject(surface));
  SHOW(cudaFreeArray(resource.res.array.array));
}

int main() {
  cudaMalloc(&points, Count * sizeof(float4));
  cudaMalloc(&results, Count * sizeof(float4));
  sweep<float4>("1D float", makeArray<float>(0, 0), Line);
  sweep<float4>("2D float4", makeArray<float4>(Height, 0), Plane);
  sweep<float4>("3D float2", makeArray<float2>(Height, Depth), Volume);
  sweep<float4>("layered float", makeArray<float>(Height, Depth, cudaArrayLayered), Layers);
  sweep<float4>("gather float2", makeArray<float2>(Height, 0, cudaArrayTextureGather), Gather);
  sweep<uint4>("3D uchar4", makeArray<uchar4>(Height, Depth), Volume);
  sweep<float4>("2D uchar4 scaled", makeArray<uchar4>(Height, 0), Plane, true);
  sweep<float4>("layered float scaled", makeArray<float>(Height, Depth, cudaArrayLayered), Layers, true);
  sweep<float4>("layered int scaled", makeArray<int>(Height, Depth, cudaArrayLayered), Layers, true);
  sweep<float4>("3D char4 scaled", makeArray<char4>(Height, Depth), Volume, true);
  sweep<float4>("3D short2 scaled", makeArray<short2>(Height, Depth), Volume, true);
  sweep<float4>("3D float2 coloured", makeArray<float2>(Height, Depth), Volume, false, true);
  sweep<float4>("3D uchar4 coloured", makeArray<uchar4>(Height, Depth), Volume, true, true);
  linearMemory();
  surfaces();
  cudaDeviceReset();
}
