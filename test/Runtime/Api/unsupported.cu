// What is not modelled stops the program with its name and line.
// RUN: gpuport cc %s -o %t
// RUN: exits 3 %t 2>&1 | FileCheck %s --check-prefix=CALL
// RUN: exits 3 %t argument 2>&1 | FileCheck %s --check-prefix=ARGUMENT

#include <curand.h>

int main(int argc, char **) {
  curandGenerator_t generator;
  cudaIpcMemHandle_t handle;
  if (argc == 1) // CALL: unsupported.cu:[[@LINE+1]]:{{.*}}cudaIpcGetMemHandle
    cudaIpcGetMemHandle(&handle, nullptr);
  // ARGUMENT: unsupported.cu:[[@LINE+1]]:{{.*}}random number generator type 201
  curandCreateGenerator(&generator, CURAND_RNG_QUASI_SOBOL32);
}
