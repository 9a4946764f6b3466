// What calls, launches and the start of a block cost.

#include "measure.h"

__global__ void nothing() {}

__global__ void mark(int *Out) { Out[globalIndex()] = 1; }

__global__ void bump(int *Data) { Data[globalIndex()] += 1; }

__global__ void spin(float *Data, int Steps) {
  float Value = Data[0];
  for (int I = 0; I < Steps; ++I)
    Value = Value * 0.5f + 1;
  Data[globalIndex()] = Value;
}

template <class Work> void showEach(const char *Name, int Count, Work Run) {
  auto All = [&] {
    for (int I = 0; I < Count; ++I)
      Run();
  };
  double Events = byEvents(All), Host = byHost(All);
  show(with(Name, Count) + "_by_events", Events, Events / Count, "us each");
  show(with(Name, Count) + "_by_host", Host, Host / Count, "us each");
}

int main() {
  int *Data = zeroed<int>(64 * MiB);
  float *Floats = zeroed<float>(MiB);
  cudaEvent_t Event;
  cudaEventCreate(&Event);
  cudaStream_t Streams[8];
  for (cudaStream_t &Stream : Streams)
    cudaStreamCreate(&Stream);

  showEach("no_work", 1, [] {});
  showEach("synchronize", 100, [] { cudaDeviceSynchronize(); });
  showEach("record", 100, [&] { cudaEventRecord(Event); });
  for (int Count : {1, 10, 200}) {
    showEach("launch", Count, [] { nothing<<<1, 32>>>(); });
    showEach("launch_and_wait", Count, [] {
      nothing<<<1, 32>>>();
      cudaDeviceSynchronize();
    });
    showEach("store", Count, [&] { mark<<<1, 32>>>(Data); });
    showEach("load_and_store", Count, [&] { bump<<<1, 32>>>(Data); });
    showEach("spin_10000", Count, [&] { spin<<<1, 32>>>(Floats, 10000); });
    showEach("spin_20000", Count, [&] { spin<<<1, 32>>>(Floats, 20000); });
  }
  showEach("eight_streams_spin_100000", 1, [&] {
    for (cudaStream_t Stream : Streams)
      spin<<<8, 256, 0, Stream>>>(Floats, 100000);
  });

  for (int Nodes : {1, 10, 100}) {
    cudaGraph_t Graph;
    cudaGraphExec_t Ready;
    cudaStreamBeginCapture(Streams[0], cudaStreamCaptureModeGlobal);
    for (int I = 0; I < Nodes; ++I)
      nothing<<<1, 32, 0, Streams[0]>>>();
    cudaStreamEndCapture(Streams[0], &Graph);
    cudaGraphInstantiate(&Ready, Graph, 0);
    for (int Count : {1, 20})
      showEach(with("graph_of", Nodes).c_str(), Count,
               [&] { cudaGraphLaunch(Ready, Streams[0]); });
  }

  for (int Threads : {1, 32, 64, 128, 256, 512, 1024}) {
    constexpr int Blocks = 65536;
    auto Show = [&](const char *Name, double Time) {
      show(with(Name, Threads), Time, cycles(Time) * multiprocessors() / Blocks,
           "cycles a block and SM");
    };
    Show("empty_blocks_of", byEvents([&] { nothing<<<Blocks, Threads>>>(); }));
    Show("storing_blocks_of",
         byEvents([&] { mark<<<Blocks, Threads>>>(Data); }));
    Show("updating_blocks_of",
         byEvents([&] { bump<<<Blocks, Threads>>>(Data); }));
  }

  for (size_t Bytes : {KiB, 4 * MiB, 256 * MiB}) {
    void *Memory;
    auto Show = [&](const char *Name, double Time) {
      show(with(Name, Bytes), Time, Time, "us each");
    };
    auto Pair = [&](const char *Name, auto Allocate, auto Free) {
      double Freeing = 0;
      Show(Name, median([&] {
             double Time = onceByHost(Allocate);
             Freeing = onceByHost(Free);
             return Time;
           }));
      Show("  and_free", Freeing);
    };
    Pair(
        "allocate", [&] { cudaMalloc(&Memory, Bytes); },
        [&] { cudaFree(Memory); });
    Pair(
        "allocate_pinned", [&] { cudaMallocHost(&Memory, Bytes); },
        [&] { cudaFreeHost(Memory); });
  }
}
