// HIP's image functions, on a GPU that has them.
// RUN: gpuport run --target=rx7900 %s | FileCheck %s

#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void paint(hipSurfaceObject_t surface) {
  int x = threadIdx.x, y = threadIdx.y;
  surf2Dwrite(make_float2(x + 10 * y, -x), surface, x * sizeof(float2), y);
}

__global__ void look(hipSurfaceObject_t surface, hipTextureObject_t plane, hipTextureObject_t line) {
  float2 stored, blended = tex2D<float2>(plane, 1.75f, 1.0f);
  surf2Dread(&stored, surface, 3 * sizeof(float2), 1);
  // CHECK: stored 13 -3, blended 6.25 -1.25, clamped 13, fetched -7 0
  printf("stored %g %g, blended %g %g, clamped %g, fetched %d %d\n", stored.x, stored.y, blended.x, blended.y,
         tex2D<float2>(plane, 9, 9).x, tex1Dfetch<short>(line, 1), tex1Dfetch<short>(line, 2));
}

int main() {
  hipResourceDesc array = {hipResourceTypeArray}, linear = {hipResourceTypeLinear};
  hipChannelFormatDesc format = hipCreateChannelDesc<float2>();
  hipMallocArray(&array.res.array.array, &format, 4, 2, hipArraySurfaceLoadStore);
  short values[] = {5, -7};
  linear.res.linear = {nullptr, hipCreateChannelDesc<short>(), sizeof values};
  hipMalloc(&linear.res.linear.devPtr, sizeof values);
  hipMemcpy(linear.res.linear.devPtr, values, sizeof values, hipMemcpyHostToDevice);

  hipTextureDesc nearest = {}, filtered = {.filterMode = hipFilterModeLinear};
  hipSurfaceObject_t surface;
  hipTextureObject_t plane, line;
  hipCreateSurfaceObject(&surface, &array);
  hipCreateTextureObject(&plane, &array, &filtered, nullptr);
  hipCreateTextureObject(&line, &linear, &nearest, nullptr);
  paint<<<1, dim3(4, 2)>>>(surface);
  look<<<1, 1>>>(surface, plane, line);
  hipDeviceSynchronize();

  float2 corner;
  hipArray_t part;
  hipMallocArray(&part, &format, 1, 1);
  hipMemcpy2DArrayToArray(part, 0, 0, array.res.array.array, 16, 1, 8, 1, hipMemcpyDeviceToDevice);
  hipMemcpyFromArray(&corner, part, 0, 0, sizeof corner, hipMemcpyDeviceToHost);
  printf("copied %g\n", corner.x); // CHECK: copied 12
  hipDeviceReset();
}
