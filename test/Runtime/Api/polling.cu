// A query is a wait only for a program that acts on its answer. Polling ends,
// and prints the same for both vendors, with or without checks.
// RUN: sed -f %S/Inputs/to-hip.sed %s > %t.hip
// RUN: gpuport cc %s -o %t.cuda && gpuport cc %t.hip -o %t.amd
// RUN: %t.cuda 2>&1 | FileCheck %s --check-prefix=CLEAN --implicit-check-not=missing-sync
// RUN: %t.amd 2>&1 | FileCheck %s --check-prefix=CLEAN --implicit-check-not=missing-sync
// RUN: gpuport run --no-check %s | FileCheck %s --check-prefix=CLEAN
// RUN: (%t.cuda racy || true) 2>&1 | FileCheck %s --implicit-check-not=missing-sync
// RUN: (%t.amd racy || true) 2>&1 | FileCheck %s --implicit-check-not=missing-sync

#include <chrono>
#include <cstdio>
#include <thread>

__global__ void bump(int *v) { ++*v; }

static int *value;
static cudaStream_t stream;
static cudaEvent_t event;

static void launch() {
  bump<<<1, 1, 0, stream>>>(value);
  cudaEventRecord(event, stream);
}

static bool isDone() { return cudaEventQuery(event) == cudaSuccess; }

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static void careful() {
  int polls = 0;
  for (launch(); !isDone();)
    ++polls;
  printf("polled %d: %d\n", polls, *value); // CLEAN: polled 1: 1

  for (launch(); cudaStreamQuery(stream) == cudaErrorNotReady;)
    launch();
  printf("kept busy: %d\n", *value); // CLEAN: kept busy: 3

  launch();
  std::this_thread::sleep_for(std::chrono::milliseconds(1));
  int done = isDone();
  printf("slept %d: %d\n", done, *value); // CLEAN: slept 1: 4

  launch();
  for (volatile int i = 0; i < 100000; i = i + 1) {
  }
  done = isDone();
  printf("looped %d: %d\n", done, *value); // CLEAN: looped 1: 5

  launch();
  done = fibonacci(20) && isDone();
  printf("recursed %d: %d\n", done, *value); // CLEAN: recursed 1: 6

  launch();
  cudaStreamSynchronize(stream);
  printf("waited %d\n", isDone()); // CLEAN: waited 1

  launch();
  cudaError_t (*volatile ask)(cudaStream_t) = cudaStreamQuery;
  while (ask(stream) != cudaSuccess) {
  }
  printf("by pointer: %d\n", *value); // CLEAN: by pointer: 8
}

static void racy() {
  launch();
  cudaStreamQuery(stream);
  cudaStreamQuery(stream);
  printf("%d\n", *value); // CHECK: :[[@LINE]]:{{.*}}missing-sync
  cudaDeviceSynchronize();

  launch();
  printf("launched\n");
  cudaError_t unread = cudaEventQuery(event);
  printf("%d\n", *value); // CHECK: :[[@LINE]]:{{.*}}missing-sync
  cudaDeviceSynchronize();

  for (int round = 0; round < 2; ++round) {
    launch();
    if (!isDone())
      printf("still running\n");
    if (round == 1)
      printf("%d\n", *value); // CHECK: :[[@LINE]]:{{.*}}missing-sync
    cudaDeviceSynchronize();
  }
}

int main(int argc, char **) {
  cudaMallocManaged(&value, sizeof(int));
  cudaStreamCreate(&stream);
  cudaEventCreate(&event);
  *value = 0;
  argc > 1 ? racy() : careful();
  cudaFree(value);
}
