// The driver's status and the runtime's are one type in HIP. A template that is
// used with both keeps compiling, and the change of overload is reported.
// RUN: gpuport translate %s -o %t.hip 2>&1 | FileCheck %s
// RUN: FileCheck %s --check-prefix=PORT < %t.hip

#include <cuda.h>

static int describe(cudaError_t) { return 1; }
static int describe(CUresult) { return 2; }

// CHECK: :[[@LINE+2]]:{{.*}}warning: two overloads of 'describe' take the same types
// PORT: {{^}}template {{.*}} return describe(status);
template <typename T> int check(T status) { return describe(status); }

// PORT: {{^}}int main() {{.*}} my_describe(hipSuccess);
int main() { return check(cudaSuccess) + check(CUDA_SUCCESS) + describe(CUDA_SUCCESS); }
