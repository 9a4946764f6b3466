// Mipmapped textures give what an H200 printed for this program.
// RUN: gpuport translate %s -o %t.hip
// RUN: gpuport run %t.hip | FileCheck %s --match-full-lines

#include <cstdio>

// Texel i of level l holds 64 * l + i.
cudaMipmappedArray_t make(cudaExtent size, unsigned levels, unsigned flags) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaMipmappedArray_t chain;
  cudaMallocMipmappedArray(&chain, &format, size, levels, flags);
  cudaArray_t level;
  for (int l = 0; cudaGetMipmappedArrayLevel(&level, chain, l) == cudaSuccess; ++l) {
    unsigned given;
    cudaArrayGetInfo(nullptr, &size, &given, level);
    printf("%zux%zux%zu:%u ", size.width, size.height, size.depth, given);
    float texels[256];
    for (int i = 0; i < 256; ++i)
      texels[i] = 64 * l + i;
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(size.width, size.height + !size.height, size.depth + !size.depth);
    copy.srcPtr = make_cudaPitchedPtr(texels, size.width * 4, size.width, copy.extent.height);
    copy.dstArray = level;
    copy.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&copy);
  }
  printf("%d\n", cudaGetMipmappedArrayLevel(&level, chain, 9));
  return chain;
}

__global__ void sample(cudaTextureObject_t t, int shape) {
  for (float lod : {-1.f, 0.f, .3f, .49f, .5f, .51f, 1.f, 1.5f, 1.7f, 2.5f, 7.f})
    printf("%g ", shape == 1   ? tex1DLod<float>(t, .7f, lod)
                  : shape == 2 ? tex2DLod<float>(t, .7f, .3f, lod)
                  : shape == 3 ? tex3DLod<float>(t, .7f, .3f, .6f, lod)
                  : shape == 4 ? tex1DLayeredLod<float>(t, .7f, 2, lod)
                               : tex2DLayeredLod<float>(t, .7f, .3f, 2, lod));
  printf("| %g\n", shape == 2 ? tex2D<float>(t, .7f, .3f) : 0);
}

void show(cudaMipmappedArray_t chain, int shape, bool blend, float bias = 0, float least = 0,
          float most = 9, bool normalized = true) {
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypeMipmappedArray;
  where.res.mipmap.mipmap = chain;
  cudaTextureDesc how = {};
  how.normalizedCoords = normalized;
  how.mipmapFilterMode = blend ? cudaFilterModeLinear : cudaFilterModePoint;
  how.mipmapLevelBias = bias;
  how.minMipmapLevelClamp = least;
  how.maxMipmapLevelClamp = most;
  cudaTextureObject_t texture;
  if (cudaError_t status = cudaCreateTextureObject(&texture, &where, &how, nullptr))
    return (void)printf("refused %d\n", status);
  sample<<<1, 1>>>(texture, shape);
  cudaDeviceSynchronize();
  cudaDestroyTextureObject(texture);
}

int main() {
  cudaMipmappedArray_t flat = make(make_cudaExtent(8, 4, 0), 20, 0);
  show(flat, 2, false);
  show(flat, 2, true);
  show(flat, 2, true, 1);
  show(flat, 2, true, -.5f, .75f, 2);
  show(flat, 2, false, 0, 1.25f, 1.75f);
  show(flat, 2, true, 0, 0, 0);
  show(flat, 2, true, 0, 0, 9, false);
  cudaFreeMipmappedArray(flat);
  show(make(make_cudaExtent(7, 0, 0), 0, 0), 1, true);
  show(make(make_cudaExtent(7, 0, 0), 3, 0), 1, true);
  show(make(make_cudaExtent(4, 2, 8), 9, 0), 3, true);
  show(make(make_cudaExtent(4, 0, 16), 9, cudaArrayLayered), 4, false);
  show(make(make_cudaExtent(4, 4, 3), 2, cudaArrayLayered | cudaArraySurfaceLoadStore), 5, false);
}

// CHECK: 8x4x0:0 4x2x0:0 2x1x0:0 1x1x0:0 1
// CHECK-NEXT: 13 13 13 13 66 66 66 129 129 192 192 | 13
// CHECK-NEXT: 13 13 28.7344 38.8789 39.5 39.9141 66 97.5 110.051 160.5 192 | 13
// CHECK-NEXT: 13 66 84.7031 96.7617 97.5 97.9922 129 160.5 173.051 192 192 | 13
// CHECK-NEXT: 52.75 52.75 52.75 52.75 52.75 52.75 52.75 66 78.5508 129 129 | 52.75
// CHECK-NEXT: 66 66 66 66 66 66 66 129 129 129 129 | 66
// CHECK-NEXT: 13 13 13 13 13 13 13 13 13 13 13 | 13
// CHECK-NEXT: 13 13 28.7344 38.8789 39.5 39.9141 66 97.5 110.051 160.5 192 | 13
// CHECK-NEXT: 7x0x0:0 1
// CHECK-NEXT: 4 4 4 4 4 4 4 4 4 4 4 | 0
// CHECK-NEXT: 7x0x0:0 3x0x0:0 1x0x0:0 1
// CHECK-NEXT: 4 4 22.4062 34.2734 35 35.4844 66 97 109.352 128 128 | 0
// CHECK-NEXT: 4x2x8:0 2x1x4:0 1x1x2:0 1x1x1:0 1
// CHECK-NEXT: 34 34 44.3906 51.0898 51.5 51.7734 69 99 110.953 160.5 192 | 0
// CHECK-NEXT: 4x0x16:1 2x0x16:1 1x0x16:1 1
// CHECK-NEXT: 10 10 10 10 69 69 69 130 130 130 130 | 0
// CHECK-NEXT: 4x4x3:3 2x2x3:3 1
// CHECK-NEXT: 38 38 38 38 73 73 73 73 73 73 73 | 0
