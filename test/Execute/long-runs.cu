// A long run shows its progress on a terminal and nowhere else, and at the time limit says where the time went.
//
// DEFINE: %{terminal} = python3 %S/Inputs/terminal.py
// RUN: %{terminal} gpuport run %s --timeout=4 -- large | FileCheck %s --check-prefix=LARGE
// LARGE:      erased: [{{[34]}} s] kernel work, launch 2: {{[0-9]+}} of 2000000000 blocks, about
// LARGE-NOT:  {{erased: .{70}.*\|}}
// LARGE:      screen: started
// LARGE-NEXT: screen: {{[^[]*}}error:
// LARGE-NEXT: % in kernel work (2 launches){{.*}}. The last launch had finished {{[0-9]+}} of 2000000000 blocks, and needed about {{.*}} more. Use a smaller grid
//
// The line never covers the program's output, even half a line of it.
// RUN: %{terminal} sh -c 'gpuport run %s -- slow < /dev/null' | FileCheck %s --check-prefix=SLOW
// SLOW-NOT:  erased: {{[^[]}}
// SLOW:      erased: [{{[34]}} s] host code|
// SLOW-NOT:  erased: {{[^[]}}
// SLOW:      screen: started
// SLOW-NEXT: screen: half a line, and the rest
//
// RUN: gpuport run %s -- slow < /dev/null > %t.out 2>&1
// RUN: printf 'started\nhalf a line, and the rest\n' | diff - %t.out
//
// RUN: exits 3 gpuport run %s --timeout=1 -- repeated 2>&1 | FileCheck %s --check-prefix=REPEATED
// REPEATED: help: it spent {{[0-9]+}}% in kernel work ({{[0-9]+}} launches){{.*}}. Repeat the launch fewer times
// RUN: exits 3 gpuport run %s --timeout=1 --no-check -- endless 2>&1 | FileCheck %s --check-prefix=ENDLESS
// ENDLESS: % in kernel work (2 launches){{.*}} finished 0 of 1 block, and was not getting on. Look for a loop without end
// RUN: exits 3 gpuport run %s --timeout=1 -- slow < /dev/null 2>&1 | FileCheck %s --check-prefix=HOST
// HOST: help: it spent {{[0-9]+}}% in host code{{.*}}. Look for a host loop

#include <cstdio>
#include <cstring>
#include <unistd.h>

__device__ unsigned sum;
__global__ void work(unsigned long long turns) {
  unsigned value = blockIdx.x;
  for (unsigned long long i = 0; i < turns; ++i)
    value = value * value + 1;
  atomicAdd(&sum, value);
}

int main(int, char **arguments) {
  auto wanted = [&](const char *name) { return !strcmp(arguments[1], name); };
  setbuf(stdout, nullptr);
  puts("started");
  work<<<1, 1>>>(1);
  if (wanted("large"))
    work<<<2000000000, 32>>>(1000);
  if (wanted("endless"))
    work<<<1, 1>>>(-1);
  // No launch repeats another, so none could be skipped.
  for (int turns = 10000; wanted("repeated"); ++turns)
    work<<<4, 32>>>(turns);
  if (wanted("slow")) {
    usleep(3500000);
    printf("half a line");
    usleep(300000);
    puts(", and the rest");
  }
}
