// RUN: gpuport run %s | FileCheck %s
// CHECK: a0 a1 a2 b0 b2 c0 c1 c2 d0 d1 d2
//
// RUN: exits 1 gpuport run %s -- world 2>&1 | FileCheck --check-prefix=HOST %s
// HOST: Printing.h:11:{{.*}} [host-pointer]

#include <hip/hip_runtime.h>

static int synchronize() { return hipDeviceSynchronize(); }

#include "Inputs/Printing.h"
