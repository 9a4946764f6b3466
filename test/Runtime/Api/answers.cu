// With the answers of the other vendor's device, a program that only reports
// the hardware prints what the other side printed.
//
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: sed -f %S/Inputs/to-hip.sed -e 's/hipDeviceProp /hipDeviceProp_t /' \
// RUN:   -e 's/hipDevAttr/hipDeviceAttribute/' %s > port.hip
// RUN: gpuport cc %s -o cuda && gpuport cc port.hip -o hip
// RUN: GPUPORT_ANSWERS_OUT=cuda.answers ./cuda > cuda.out
// RUN: GPUPORT_ANSWERS_OUT=hip.answers ./hip > hip.out
// RUN: not grep -Fxf cuda.out hip.out
// RUN: GPUPORT_ANSWERS_IN=cuda.answers ./hip 2>&1 | diff cuda.out -
// RUN: GPUPORT_ANSWERS_IN=hip.answers ./cuda 2>&1 | diff hip.out -
// RUN: GPUPORT_ANSWERS_IN=cuda.answers GPUPORT_ANSWERS_OUT=again ./cuda && diff cuda.answers again
//
// Other questions get the device's own answers, and an attribute is a property.
// RUN: GPUPORT_ANSWERS_IN=cuda.answers ./hip other | FileCheck %s --check-prefix=OTHER
// OTHER: pitch 256, blocks 16, heap 4096, warp 32, lanes 64
//
// Answers outlast a crash, and a run that asks nothing leaves none.
// RUN: (GPUPORT_ANSWERS_OUT=crashed ./cuda abort || true) && FileCheck %s --check-prefix=CRASHED < crashed
// CRASHED: gpuport answers 1
// CRASHED-NEXT: warpSize 1 32
// RUN: GPUPORT_ANSWERS_OUT=none ./cuda quiet && not test -e none
// RUN: GPUPORT_ANSWERS_IN=none ./hip | diff hip.out -
//
// A number is narrowed to its field, and a damaged file is refused.
// RUN: printf 'gpuport answers 1\nwarpSize\t1\t99999999999\n' > wide
// RUN: GPUPORT_ANSWERS_IN=wide ./hip other | grep 'warp 2147483647'
// RUN: printf 'gpuport answers 1\nwarpSize\t1\t3' > cut
// RUN: exits 2 env GPUPORT_ANSWERS_IN=cut ./hip 2>&1 | grep "cut' are damaged at line 2"
// RUN: exits 2 env GPUPORT_ANSWERS_IN=cuda.out ./hip 2>&1 | grep 'do not begin with'
// RUN: exits 2 env GPUPORT_ANSWERS_OUT=no/folder ./hip 2>&1 | grep 'cannot be written'

#include <cstdio>
#include <cstdlib>

__global__ void touch(char *last, int sharedBytes) {
  extern __shared__ char scratch[];
  scratch[sharedBytes - 1] = 7;
  *last = scratch[sharedBytes - 1];
}
__global__ void width(int *lanes) { *lanes = warpSize; }

static void askOtherQuestions() {
  int *lanes, blocks, warp, real;
  size_t pitch, heap;
  cudaMallocPitch(&lanes, &pitch, 101, 1);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, touch, 96, 0);
  cudaDeviceSetLimit(cudaLimitMallocHeapSize, 4096);
  cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
  cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0);
  width<<<1, 1>>>(lanes);
  cudaMemcpy(&real, lanes, sizeof real, cudaMemcpyDeviceToHost);
  printf("pitch %zu, blocks %d, heap %zu, warp %d, lanes %d\n", pitch, blocks, heap, warp, real);
  cudaFree(lanes);
}

int main(int argc, char **argv) {
  int number, other;
  if (argc > 1) {
    if (*argv[1] == 'o')
      askOtherQuestions();
    if (*argv[1] == 'a')
      cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0), _Exit(9);
    return 0;
  }
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  printf("%s %d.%d, %d SMs, %d kHz, %zu bytes, block depth %d, textures %d\n", p.name, p.major, p.minor,
         p.multiProcessorCount, p.clockRate, p.totalGlobalMem, p.maxThreadsDim[2], p.maxTexture2DLayered[2]);
  cudaDeviceGetAttribute(&number, cudaDevAttrMemoryClockRate, 0);
  printf("memory clock %d\n", number);
  cudaDriverGetVersion(&number);
  cudaRuntimeGetVersion(&other);
  printf("versions %d %d\n", number, other);

  cudaStream_t stream;
  cudaDeviceGetStreamPriorityRange(&number, &other);
  printf("priorities %d %d\n", number, other);
  cudaStreamCreateWithPriority(&stream, 0, other);
  cudaStreamGetPriority(stream, &number);
  printf("priority %d\n", number);

  size_t before, after, total, pitch, heap;
  char *rows;
  cudaMemGetInfo(&before, &total);
  cudaMallocPitch(&rows, &pitch, 100, 3);
  cudaMemGetInfo(&after, &total);
  cudaDeviceGetLimit(&heap, cudaLimitMallocHeapSize);
  printf("pitch %zu, free %zu then %zu of %zu, heap %zu\n", pitch, before, after, total, heap);

  cudaFuncAttributes kernel;
  cudaFuncGetAttributes(&kernel, (const void *)touch);
  printf("kernel %d %d %d\n", kernel.numRegs, kernel.binaryVersion, kernel.maxDynamicSharedSizeBytes);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, touch, 64, 20000);
  printf("blocks %d\n", number);
  cudaOccupancyMaxPotentialBlockSize(&number, &other, touch, 0, 700);
  printf("suggested %d x %d\n", number, other);

  // All that the answers promise can be used.
  char *last = rows + 3 * pitch - 1;
  touch<<<1, 1, p.sharedMemPerBlock>>>(last, p.sharedMemPerBlock);
  cudaFuncSetAttribute((const void *)touch, cudaFuncAttributeMaxDynamicSharedMemorySize, p.sharedMemPerBlockOptin);
  touch<<<1, 1, p.sharedMemPerBlockOptin>>>(last, p.sharedMemPerBlockOptin);
  number = cudaGetLastError();
  char value = 0;
  cudaMemcpy(&value, last, 1, cudaMemcpyDeviceToHost);
  printf("with %zu shared bytes: %d %d\n", p.sharedMemPerBlockOptin, number, value);
  cudaFree(rows);
  return number;
}
