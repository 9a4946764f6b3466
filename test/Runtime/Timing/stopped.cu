// A built program that is stopped has no profile, and its findings say why.
// RUN: gpuport cc %s -o %t && not gpuport run %t --profile --timeout=1 2>&1 | FileCheck %s
// CHECK: stopped at the time limit

#include <unistd.h>

int main() { sleep(100); }
