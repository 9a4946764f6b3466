// REQUIRES: slow
// RUN: gpuport run --werror %s | FileCheck %s
// CHECK-COUNT-7: : right{{$}}

#include <cub/cub.cuh>

#include "Inputs/Algorithms.h"
