// How a kernel stops: by its own wish, or at an instruction that is not
// modelled.
//
// RUN: gpuport cc %s -o %t
// RUN: %t 0 2>&1 | FileCheck --check-prefix=NOT-REACHED %s
// RUN: %t 1 2>&1 | FileCheck --check-prefix=ASSERT %s
// RUN: %t 2 2>&1 | FileCheck --check-prefix=TRAP %s
// RUN: exits 3 %t 3 2>&1 | FileCheck --check-prefix=OPCODE %s
// RUN: exits 3 %t 4 2>&1 | FileCheck --check-prefix=MODIFIER %s
// RUN: exits 3 %t 5 2>&1 | FileCheck --check-prefix=OPERANDS %s
// RUN: exits 3 %t 6 2>&1 | FileCheck --check-prefix=SYNTAX %s
// RUN: exits 3 %t 7 2>&1 | FileCheck --check-prefix=INTRINSIC %s
// RUN: exits 3 %t 9 2>&1 | FileCheck --check-prefix=BARRIER %s
// RUN: exits 1 gpuport run %s -- 8 2>&1 | FileCheck --check-prefix=FREE %s

#include <cassert>
#include <cstdio>
#include <cstdlib>

// NOT-REACHED: cudaSuccess
__global__ void kernel(int Case) {
  // ASSERT: failures.cu:[[@LINE+2]]: void kernel(int): block: [0,0,0], thread: [1,0,0] Assertion `Case != 1 || threadIdx.x == 0` failed.
  // ASSERT: cudaErrorAssert
  assert(Case != 1 || threadIdx.x == 0);
  // TRAP: failures.cu:[[@LINE+3]]: warning: thread (0,0,0) of block (0,0,0) traps
  // TRAP: cudaErrorLaunchFailure
  if (Case == 2)
    __trap();
  // OPCODE: failures.cu:[[@LINE+2]]:{{.*}}the PTX instruction wgmma.fence.sync.aligned
  if (Case == 3)
    asm volatile("wgmma.fence.sync.aligned;");
  // MODIFIER: the PTX instruction add.sideways.s32
  if (Case == 4)
    asm volatile("add.sideways.s32 %0, %0, 1;" : "+r"(Case));
  // OPERANDS: the PTX instruction mad.lo.s32
  else if (Case == 5)
    asm volatile("mad.lo.s32 %0, %0;" : "+r"(Case));
  // SYNTAX: inline PTX 'add.s32
  else if (Case == 6)
    asm volatile("add.s32 %0, (1 + 2) * 3, %0;" : "+r"(Case));
  // BARRIER: a barrier for part of a block
  else if (Case == 9)
    asm volatile("bar.sync 1, 32;");
  // INTRINSIC: llvm.nvvm.read.ptx.sreg.pm0
  else if (Case == 7)
    printf("%d\n", __nvvm_read_ptx_sreg_pm0());
  if (Case == 8) {
    void *Memory = malloc(4);
    free(Memory);
    // FREE: failures.cu:[[@LINE+1]]:{{.*}}already freed{{.*}} [invalid-free]
    free(Memory);
  }
}

int main(int, char **Arguments) {
  kernel<<<1, 64>>>(atoi(Arguments[1]));
  puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
