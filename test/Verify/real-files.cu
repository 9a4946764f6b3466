// Verifying a program leaves the real files alone, and a failed write is no pass.
// RUN: rm -rf %t && mkdir -p %t/out/frames && cd %t && echo keep > out/frames/1.txt
// RUN: gpuport verify %s | FileCheck %s
// RUN: without namespaces gpuport verify %s | FileCheck %s
// RUN: exits 2 without namespaces,landlock gpuport verify %s 2>&1 | FileCheck %s --check-prefix=REFUSED
// RUN: exits 3 gpuport verify %s -DLOST 2>&1 | FileCheck %s --check-prefix=LOST
// RUN: grep -rx keep . | FileCheck %s --check-prefix=KEPT
// RUN: find . -type f | count 1
// CHECK-NOT: both sides fail
// CHECK: equivalent
// CHECK-NOT: both sides fail
// REFUSED: error: this system gives no way to protect your files
// LOST: could not write '{{.*}}/missing/result.txt': No such file or directory
// KEPT: ./out/frames/1.txt:keep
#include <cstdio>
#include <cstdlib>
#include <fcntl.h>
#include <filesystem>
#include <fstream>
#include <sys/mman.h>

namespace fs = std::filesystem;

__global__ void seven(int *x) { *x = 7; }

int main() {
  if (!fs::is_regular_file(fs::symlink_status("out/frames/1.txt")))
    abort();
  int file = open("out/frames/1.txt", O_RDWR);
  *(char *)mmap(nullptr, 1, PROT_WRITE, MAP_SHARED, file, 0) = 'w';
  fs::copy_file("out/frames/1.txt", "copy.txt");
  if (system("grep -q weep copy.txt") || fs::remove_all("out/frames") != 2)
    abort();
  int *device, host;
  cudaMalloc(&device, sizeof host);
  seven<<<1, 1>>>(device);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(device);
  std::ofstream("out/result.txt") << host << fs::current_path();
#ifdef LOST
  std::ofstream("missing/result.txt") << host;
#endif
}
