// REQUIRES: slow
// RUN: gpuport run --werror --target=mi300x %s | FileCheck %s
// RUN: gpuport run --werror --target=rx7900 %s | FileCheck %s
// CHECK-COUNT-7: : right{{$}}

#include <hipcub/hipcub.hpp>

namespace cub = hipcub;

#include "Inputs/Algorithms.h"
