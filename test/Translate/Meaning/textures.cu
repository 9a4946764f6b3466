// Textures and surfaces keep their addressing and filtering without the hardware.
// RUN: same-when-ported %s %t

#include "show.cuh"

constexpr int Width = 8, Height = 4;

__global__ void sample(cudaTextureObject_t image, float scale) {
  float x = (threadIdx.x * 0.375f - 5) * scale, y = (threadIdx.x % 11 * 0.625f - 1) * scale;
  SHOW(tex2D<float>(image, x, y));
}

__global__ void others(cudaTextureObject_t bytes, cudaTextureObject_t volume,
                       cudaSurfaceObject_t surface) {
  int t = threadIdx.x;
  SHOW(int(tex1Dfetch<float4>(bytes, t - 2).y * 1000));
  SHOW(tex3D<float>(volume, t % 5, t % 3, t % 2 + 0.5f));
  surf2Dwrite(t * 2.0f, surface, t % Width * 4, t / Width, cudaBoundaryModeZero);
}

cudaTextureObject_t textureOf(cudaArray_t array, cudaTextureDesc how) {
  cudaResourceDesc where = {};
  where.resType = cudaResourceTypeArray;
  where.res.array.array = array;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &where, &how, nullptr);
  return texture;
}

int main() {
  float pixels[Height][Width];
  for (int i = 0; i < Width * Height; ++i)
    pixels[i / Width][i % Width] = i * i % 23;
  cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  struct cudaArray *image, *cube;
  cudaMallocArray(&image, &floats, Width, Height, cudaArraySurfaceLoadStore);
  cudaMemcpy2DToArray(image, 0, 0, pixels, sizeof pixels[0], sizeof pixels[0], Height,
                      cudaMemcpyHostToDevice);
  for (int variant = 0; variant < 16; ++variant) {
    cudaTextureDesc how = {};
    how.addressMode[0] = how.addressMode[1] = cudaTextureAddressMode(variant % 4);
    how.filterMode = variant & 4 ? cudaFilterModeLinear : cudaFilterModePoint;
    how.normalizedCoords = variant / 8;
    cudaTextureObject_t texture = textureOf(image, how);
    sample<<<1, 48>>>(texture, how.normalizedCoords ? 0.25f : 1);
    cudaDeviceSynchronize();
    cudaDestroyTextureObject(texture);
  }

  cudaMemcpy3DParms copy = {};
  copy.extent = make_cudaExtent(4, 4, 2);
  cudaMalloc3DArray(&cube, &floats, copy.extent);
  copy.srcPtr = make_cudaPitchedPtr(pixels, 4 * sizeof(float), 4, 4);
  copy.dstArray = cube;
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);

  cudaResourceDesc flat = {}, whole = {};
  flat.resType = cudaResourceTypeLinear;
  flat.res.linear.desc = cudaCreateChannelDesc<uchar4>();
  cudaMalloc(&flat.res.linear.devPtr, flat.res.linear.sizeInBytes = sizeof pixels);
  cudaMemset(flat.res.linear.devPtr, 51, sizeof pixels);
  cudaTextureDesc normalized = {};
  normalized.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t bytes;
  cudaCreateTextureObject(&bytes, &flat, &normalized, nullptr);
  cudaResourceDesc source;
  cudaTextureDesc sampling;
  cudaGetTextureObjectResourceDesc(&source, bytes);
  cudaGetTextureObjectTextureDesc(&sampling, bytes);
  printf("%zu %d\n", source.res.linear.sizeInBytes, sampling.readMode == cudaReadModeNormalizedFloat);
  whole.resType = cudaResourceTypeArray;
  whole.res.array.array = image;
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &whole);

  others<<<1, 40>>>(bytes, textureOf(cube, {}), surface);
  cudaMemcpy2DFromArray(pixels, sizeof pixels[0], image, 0, 0, sizeof pixels[0], Height,
                        cudaMemcpyDeviceToHost);
  printf("%g\n", pixels[2][5]);
  printDigests();
}
