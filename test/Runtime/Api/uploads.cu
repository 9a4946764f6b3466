// A copy from pageable memory may return before its data has arrived, which
// only a stream that does not wait for the default one can see.
// RUN: exits 1 gpuport run %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: sed -f %S/Inputs/to-hip.sed %s > %t.hip
// RUN: exits 1 gpuport run %t.hip 2>&1 | FileCheck %s --implicit-check-not=error:

__device__ int symbol;
__global__ void bump(int *v) { ++*v; }
__global__ void bumpSymbol() { ++symbol; }

int main() {
  int pageable = 1, *pinned, *managed, *a, *b;
  cudaStream_t blocking, independent;
  cudaStreamCreate(&blocking);
  cudaStreamCreateWithFlags(&independent, cudaStreamNonBlocking);
  cudaMalloc(&a, 4);
  cudaMalloc(&b, 4);
  cudaMallocHost(&pinned, 4);
  cudaMallocManaged(&managed, 4);
  *pinned = 1;
  auto upload = [](int *to, int *from) {
    cudaDeviceSynchronize();
    cudaMemcpy(to, from, 4, cudaMemcpyHostToDevice);
  };

  upload(a, &pageable);
  bump<<<1, 1, 0, blocking>>>(a);
  upload(a, pinned);
  bump<<<1, 1, 0, independent>>>(a);
  upload(managed, &pageable);
  bump<<<1, 1, 0, independent>>>(managed);
  upload(a, &pageable);
  cudaStreamSynchronize(0);
  bump<<<1, 1, 0, independent>>>(a);
  // The call does wait for all that came before it.
  upload(a, &pageable);
  bump<<<1, 1>>>(managed);
  cudaMemcpy(b, &pageable, 4, cudaMemcpyHostToDevice);
  pageable = *managed;
  bump<<<1, 1, 0, independent>>>(a);

  upload(a, &pageable);
  // CHECK: :[[@LINE+2]]:{{.*}}error:{{.*}} reads v[0] at {{.*}}:8 while a copy in another stream{{.*}}missing-sync
  // CHECK: from pageable memory may return
  bump<<<1, 1, 0, independent>>>(a);
  cudaMemcpyToSymbol(symbol, &pageable, 4);
  // CHECK: :[[@LINE+1]]:{{.*}}error:{{.*}}missing-sync
  bumpSymbol<<<1, 1, 0, independent>>>();
  cudaDeviceSynchronize();
  cudaMemcpy(a, b, 4, cudaMemcpyDeviceToDevice);
  // CHECK: :[[@LINE+1]]:{{.*}}error:{{.*}}missing-sync
  bump<<<1, 1, 0, independent>>>(a);
  cudaDeviceReset();
}
