// What copies, fills and the migration of managed memory cost.

#include "measure.h"

#include <cstring>

__global__ void bump(float *Data) { Data[globalIndex()] += 1; }

__global__ void copy(const float *In, float *Out) {
  Out[globalIndex()] = In[globalIndex()];
}

int main() {
  constexpr size_t Most = 256 * MiB;
  char *Device = zeroed<char>(Most), *Other = zeroed<char>(Most);
  char *Pinned, *PinnedToo;
  cudaMallocHost(&Pinned, Most);
  cudaMallocHost(&PinnedToo, Most);
  std::memset(Pinned, 1, Most);
  std::vector<char> Pageable(Most, 1);
  cudaStream_t Up, Down;
  cudaStreamCreate(&Up);
  cudaStreamCreate(&Down);

  struct Route {
    const char *Name;
    void *To, *From;
  };
  for (Route Way : {Route{"pinned_up", Device, Pinned},
                    {"pinned_down", Pinned, Device},
                    {"pageable_up", Device, Pageable.data()},
                    {"pageable_down", Pageable.data(), Device},
                    {"within_device", Other, Device},
                    {"fill", Device, nullptr}})
    for (size_t Bytes = 64; Bytes <= Most; Bytes *= Bytes < KiB ? 64 : 4) {
      int Count = Bytes <= MiB ? 50 : 2;
      auto Move = [&](bool Waits) {
        if (!Way.From)
          cudaMemsetAsync(Way.To, 0, Bytes);
        else if (Waits)
          cudaMemcpy(Way.To, Way.From, Bytes, cudaMemcpyDefault);
        else
          cudaMemcpyAsync(Way.To, Way.From, Bytes, cudaMemcpyDefault);
      };
      std::string Name = with(Way.Name, Bytes);
      showRate(Name + "_once", byEvents([&] { Move(true); }), Bytes);
      for (bool Waits : {true, false}) {
        double Time = byEvents([&] {
          for (int I = 0; I < Count; ++I)
            Move(Waits);
        });
        showRate(Name + (Waits ? "_each" : "_each_async"), Time / Count, Bytes);
      }
    }
  for (size_t Bytes : {4 * MiB, 128 * MiB})
    showRate(with("both_ways", Bytes), byEvents([&] {
               cudaMemcpyAsync(Device, Pinned, Bytes, cudaMemcpyDefault, Up);
               cudaMemcpyAsync(PinnedToo, Other, Bytes, cudaMemcpyDefault,
                               Down);
             }),
             Bytes);

  for (size_t Bytes : {64 * KiB, 4 * MiB, 64 * MiB}) {
    int Blocks = Bytes / 1024;
    showRate(with("kernel_reads_pinned", Bytes), byEvents([&] {
               copy<<<Blocks, 256>>>((float *)Pinned, (float *)Device);
             }),
             Bytes);
    showRate(with("kernel_writes_pinned", Bytes), byEvents([&] {
               copy<<<Blocks, 256>>>((float *)Device, (float *)Pinned);
             }),
             Bytes);
    float *Managed;
    cudaMallocManaged(&Managed, Bytes);
    auto FromHost = [&](const char *Name, auto Run) {
      showRate(with(Name, Bytes), median([&] {
                 std::memset(Managed, 0, Bytes);
                 return onceByEvents(Run);
               }),
               Bytes);
    };
    FromHost("managed_on_demand", [&] { bump<<<Blocks, 256>>>(Managed); });
    FromHost("managed_prefetch", [&] {
      cudaMemPrefetchAsync(Managed, Bytes, {cudaMemLocationTypeDevice, 0}, 0);
    });
    showRate(with("managed_back_to_host", Bytes), median([&] {
               bump<<<Blocks, 256>>>(Managed);
               return onceByHost([&] { std::memset(Managed, 0, Bytes); });
             }),
             Bytes);
    cudaFree(Managed);
    showRate(with("managed_untouched", Bytes), median([&] {
               cudaMallocManaged(&Managed, Bytes);
               double Time =
                   onceByEvents([&] { bump<<<Blocks, 256>>>(Managed); });
               cudaFree(Managed);
               return Time;
             }),
             Bytes);
  }
}
