// A symbol call that is given anything but a device variable is reported.
// RUN: exits 1 gpuport run %s 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: sed -f %S/Inputs/to-hip.sed %s > %t.hip
// RUN: exits 1 gpuport run %t.hip 2>&1 | FileCheck %s --implicit-check-not=error:

__constant__ float gain;
static __device__ float unused[4];
__managed__ float shared;

int main() {
  float value = 1;
  void *address;
  size_t bytes;
  cudaMemcpyToSymbol(gain, &value, 4);
  cudaMemcpyToSymbol((const void *)&gain, &value, 4);
  cudaMemcpyToSymbol(unused, &value, 4, 8);
  cudaMemcpyToSymbol(shared, &value, 4);
  cudaGetSymbolAddress(&address, gain);

  cudaMemcpyToSymbol(&gain, &value, 4);   // CHECK: :[[@LINE]]:{{.*}}error{{:.*}}host-pointer
  cudaMemcpyFromSymbol(&value, &gain, 4); // CHECK: :[[@LINE]]:{{.*}}error{{:.*}}host-pointer
  cudaMemcpyToSymbol("gain", &value, 4);  // CHECK: :[[@LINE]]:{{.*}}error{{:.*}}host-pointer
  cudaMemcpyToSymbol(address, &value, 4); // CHECK: :[[@LINE]]:{{.*}}error{{:.*}}host-pointer
  cudaGetSymbolAddress(&address, &gain);  // CHECK: :[[@LINE]]:{{.*}}error{{:.*}}host-pointer
  cudaGetSymbolSize(&bytes, &gain);       // CHECK: :[[@LINE]]:{{.*}}error{{:.*}}host-pointer
  cudaMemcpyToSymbolAsync(&gain, &value, 4, 0, cudaMemcpyHostToDevice, 0);   // CHECK: :[[@LINE]]:{{.*}}error{{:.*}}host-pointer
  cudaMemcpyFromSymbolAsync(&value, &gain, 4, 0, cudaMemcpyDeviceToHost, 0); // CHECK: :[[@LINE]]:{{.*}}error{{:.*}}host-pointer
}
