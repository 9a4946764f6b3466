// A proof as real numbers settles a difference that the tolerance does not.
// RUN: prove-both-ways %s %t | FileCheck %s
// RUN: not gpuport verify %s %t.hip %{portable} -I%S/Inputs 2> /dev/null
// CHECK: rounding: equivalent
// CHECK: allowed {{.*}} only by rounding, as they are equal as real numbers

#include "Harness.h"

int main() {
  float *large = upload(1e8f), *small = upload(3.0f);
  EACH(float, rest, out = EITHER(large[i] + small[i] - large[0], large[i] - large[0] + small[i]))
}
