// Thrust's and CUB's algorithms, or their ROCm counterparts, checked against
// the standard library's. The includer provides the latter as cub.

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/sort.h>
#include <thrust/unique.h>
#include <vector>

using Numbers = std::vector<int>;
using DeviceNumbers = thrust::device_vector<int>;

constexpr int Count = 20000, Threads = 128, PerThread = 4;

struct IsOdd {
  __host__ __device__ bool operator()(int X) const { return X & 1; }
};

static void expect(const char *Name, const DeviceNumbers &Actual,
                   const Numbers &Wanted) {
  Numbers Copy(Wanted.size());
  thrust::copy_n(Actual.begin(), Copy.size(), Copy.begin());
  printf("%s: %s\n", Name, Copy == Wanted ? "right" : "WRONG");
}

static int *raw(DeviceNumbers &All) {
  return thrust::raw_pointer_cast(All.data());
}

static void deviceWide(Numbers Host) {
  DeviceNumbers Device(Host.begin(), Host.end()), Result(Count);
  Numbers Wanted(Count);
  Result[0] = thrust::reduce(Device.begin(), Device.end());
  expect("reduce", Result, {std::reduce(Host.begin(), Host.end())});
  thrust::inclusive_scan(Device.begin(), Device.end(), Result.begin());
  std::partial_sum(Host.begin(), Host.end(), Wanted.begin());
  expect("scan", Result, Wanted);
  thrust::copy_if(Device.begin(), Device.end(), Result.begin(), IsOdd());
  Wanted.erase(std::copy_if(Host.begin(), Host.end(), Wanted.begin(), IsOdd()),
               Wanted.end());
  expect("select", Result, Wanted);
  thrust::sort(Device.begin(), Device.end());
  std::sort(Host.begin(), Host.end());
  expect("sort", Device, Host);
}

__global__ void blockWide(const int *In, int *Sorted, int *Scanned,
                          int *WarpSums) {
  using Sort = cub::BlockRadixSort<int, Threads, PerThread>;
  using Scan = cub::BlockScan<int, Threads>;
  using Reduce = cub::WarpReduce<int, 16>;
  __shared__ Sort::TempStorage SortSpace;
  __shared__ Scan::TempStorage ScanSpace;
  __shared__ Reduce::TempStorage ReduceSpace[Threads / 16];
  int Items[PerThread], Sums[PerThread];
  cub::LoadDirectBlocked(threadIdx.x, In, Items);
  Scan(ScanSpace).InclusiveSum(Items, Sums);
  cub::StoreDirectBlocked(threadIdx.x, Scanned, Sums);
  Sort(SortSpace).Sort(Items);
  cub::StoreDirectBlocked(threadIdx.x, Sorted, Items);
  int Sum = Reduce(ReduceSpace[threadIdx.x / 16]).Sum(In[threadIdx.x]);
  if (threadIdx.x % 16 == 0)
    WarpSums[threadIdx.x / 16] = Sum;
}

static void oneBlock(Numbers Host) {
  Host.resize(Threads * PerThread);
  DeviceNumbers In(Host.begin(), Host.end()), Sorted = In, Scanned = In,
                                              WarpSums = In;
  blockWide<<<1, Threads>>>(raw(In), raw(Sorted), raw(Scanned), raw(WarpSums));
  Numbers Wanted;
  for (int First = 0; First < Threads; First += 16)
    Wanted.push_back(std::reduce(&Host[First], &Host[First + 16]));
  expect("warp reduce", WarpSums, Wanted);
  Wanted = Host;
  std::partial_sum(Host.begin(), Host.end(), Wanted.begin());
  expect("block scan", Scanned, Wanted);
  std::sort(Host.begin(), Host.end());
  expect("block sort", Sorted, Host);
}

int main() {
  Numbers Host;
  for (int I = 0; I < Count; ++I)
    Host.push_back(I * 7919 % 10007 - 5000);
  deviceWide(Host);
  oneBlock(Host);
}
