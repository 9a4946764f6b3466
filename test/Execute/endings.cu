// However a program ends, there is a clear message and the right status.
//
// RUN: exits 7 gpuport run %s --json %t.json -- status | FileCheck %s --check-prefix=OUTPUT
// RUN: FileCheck %s --check-prefix=STATUS --input-file=%t.json
// RUN: echo 41 | gpuport run %s -- input | FileCheck %s --check-prefix=INPUT
// RUN: exits 3 gpuport run %s --timeout=1 -- endless 2>&1 | FileCheck %s --check-prefix=TIME
// RUN: exits 3 gpuport run %s --max-memory=100 -- memory 2>&1 | FileCheck %s --check-prefix=MEMORY
// RUN: exits 3 gpuport run %s --max-output=1 -- flood 2>&1 > %t.out | FileCheck %s --check-prefix=FLOOD
// RUN: test "$(wc -c < %t.out)" -eq 1048576
// RUN: exits 1 gpuport run %s -- crash 2>&1 | FileCheck %s --check-prefixes=OUTPUT,CRASH
// RUN: exits 1 gpuport run %s -- recursion 2>&1 | FileCheck %s --check-prefix=RECURSION
// RUN: exits 3 gpuport run %s --json %t.json -- api 2>&1 | FileCheck %s --check-prefix=API
// RUN: FileCheck %s --check-prefix=GAP --input-file=%t.json
//
// OUTPUT: started
// STATUS: "exit_status": 7
// STATUS: "verdict": "failed"
// INPUT:  42
// TIME:   error: the program was stopped at the time limit of 1 s [limit]
// MEMORY: error: the program was stopped at the memory limit of 100 MB [limit]
// FLOOD:  error: the program was stopped at the output limit of 1 MB [limit]
// CRASH:  error: the program crashed: Segmentation fault [crash]
// GAP:    "verdict": "unsupported"

#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void endless() {
  while (true) {
  }
}
__global__ void flood() {
  while (true)
    printf("again and again\n");
}
__device__ int deeper(int depth) {
  volatile int own[8] = {depth};
  return deeper(depth + 1) + own[depth % 8];
}
__global__ void recursion() { deeper(0); }

int main(int, char **arguments) {
  auto wanted = [&](const char *name) { return !strcmp(arguments[1], name); };
  puts("started");
  if (wanted("status"))
    return 7;
  if (int number; wanted("input") && scanf("%d", &number) == 1)
    printf("%d\n", number + 1);
  if (wanted("endless"))
    endless<<<1, 1>>>();
  if (wanted("flood"))
    flood<<<1, 1>>>();
  if (wanted("recursion"))
    recursion<<<1, 1>>>();
  // RECURSION: endings.cu:[[@LINE-1]]:{{.*}} error: kernel recursion crashed: Segmentation fault [crash]
  for (char *memory; wanted("memory") && cudaMalloc(&memory, 1 << 20) == cudaSuccess;)
    cudaMemset(memory, 1, 1 << 20);
  if (wanted("crash"))
    *(volatile int *)16 = 0;
  if (wanted("api"))
    cudaDestroyExternalMemory(nullptr);
  // API: endings.cu:[[@LINE-1]]:{{.*}} error: the virtual GPU does not model cudaDestroyExternalMemory [unsupported]
}
