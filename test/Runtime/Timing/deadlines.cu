// A wait until a time lasts until the program's own clock shows that time,
// although that clock is not the system's.
// RUN: gpuport run %s --timeout=60 | FileCheck %s --implicit-check-not=early

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <future>
#include <semaphore.h>
#include <shared_mutex>
#include <thread>

using namespace std::chrono;
constexpr auto Wait = 10ms;

__global__ void slow(float *data, int turns) {
  for (int i = 0; i < turns; ++i)
    *data = *data * 0.5f + 1;
}

timespec soon(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  long nanos = now.tv_nsec + nanoseconds(Wait).count();
  return {now.tv_sec + nanos / 1000000000, nanos % 1000000000};
}

template <class Work> void time(const char *name, Work work) {
  auto start = steady_clock::now();
  work();
  printf("%s: %s\n", name, steady_clock::now() - start >= 0.9 * Wait ? "waited" : "early");
}

int main() {
  float *data;
  cudaMalloc(&data, sizeof(float));
  cudaMemset(data, 0, sizeof(float));
  steady_clock::now();
  slow<<<1, 1>>>(data, 100000);
  cudaFree(data);

  std::mutex mutex;
  std::unique_lock held(mutex);
  std::condition_variable never;
  // CHECK-COUNT-8: waited
  time("condition", [&] { never.wait_for(held, Wait); });
  time("calendar", [&] { never.wait_until(held, system_clock::now() + Wait); });
  time("future", [] { std::promise<int> promise; promise.get_future().wait_for(Wait); });
  time("mutex", [] {
    std::timed_mutex taken;
    std::scoped_lock lock(taken);
    std::thread([&] { (void)taken.try_lock_for(Wait); }).join();
  });
  time("shared mutex", [] {
    std::shared_timed_mutex taken;
    std::scoped_lock lock(taken);
    std::thread([&] { (void)taken.try_lock_shared_for(Wait); }).join();
  });
  time("semaphore", [] {
    sem_t empty;
    sem_init(&empty, 0, 0);
    timespec until = soon(CLOCK_REALTIME);
    sem_timedwait(&empty, &until);
  });
  time("sleep", [] {
    timespec until = soon(CLOCK_MONOTONIC);
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr);
  });
  time("calls that cost nothing", [] {
    auto end = steady_clock::now() + Wait;
    for (int turn = 0; turn < 20000 && steady_clock::now() < end; ++turn)
      cudaStreamQuery(0);
  });
}
