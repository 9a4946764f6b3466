// Event timers and the host's clocks give the predicted time, which is the same
// in every run, with or without checks or a profile.
// RUN: gpuport run %s > %t.checked 2> %t.notes
// RUN: FileCheck %s < %t.checked
// RUN: gpuport run %s --no-check | diff - %t.checked
// RUN: gpuport run %s --profile | grep '^>' | diff - %t.checked
// RUN: gpuport cc %s -o %t && GPUPORT_THREADS=1 %t 2>> %t.notes | diff - %t.checked
// RUN: FileCheck %s --check-prefix=NOTE < %t.notes
// NOTE-COUNT-2: note: the GPU's times are predicted for an NVIDIA H100{{.*}}not measured; {{.*}}%
// NOTE-NOT: note

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cublas_v2.h>
#include <sys/time.h>
#include <thread>
#include <vector>

__global__ void add(float *data, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    data[i] += 1;
}

template <class Work> double byEvents(Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  cudaDeviceSynchronize();
  cudaEventRecord(start);
  work();
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  float ms = 0;
  cudaEventElapsedTime(&ms, start, stop);
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  return 1e3 * ms;
}

double byChrono() {
  auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::micro>(now).count();
}

double byTimeOfDay() {
  timeval now;
  gettimeofday(&now, nullptr);
  return 1e6 * now.tv_sec + now.tv_usec;
}

double byClock() { return clock(); }

void expect(const char *claim, bool holds) { printf("> %s: %s\n", claim, holds ? "yes" : "no"); }

int main() {
  const int n = 1 << 16, bytes = 4 << 20;
  float *data, *pinned;
  cudaMalloc(&data, 2 * bytes);
  cudaMallocHost(&pinned, 2 * bytes);
  double fill = byEvents([&] { cudaMemset(data, 0, 2 * bytes); });
  // CHECK: a fill takes microseconds: yes
  expect("a fill takes microseconds", fill > 5 && fill < 12);

  auto alone = [&] { add<<<1, 1>>>(data, n); };
  double one = byEvents(alone), many = byEvents([&] { add<<<n / 256, 256>>>(data, n); });
  printf("> %.3f %.3f\n", one, many);
  // CHECK: one thread is slow: yes
  expect("one thread is slow", one > 100 * many);
  // CHECK: a repeated launch is charged each time: yes
  double thrice = byEvents([&] { alone(), alone(), alone(); });
  expect("a repeated launch is charged each time", std::abs(thrice / one - 3) < 0.05);

  // CHECK-COUNT-3: the host sees the wait, and not the simulation: yes
  for (auto now : {byChrono, byTimeOfDay, byClock}) {
    double start = now();
    alone();
    double launched = now();
    cudaDeviceSynchronize();
    expect("the host sees the wait, and not the simulation",
           launched - start < 10 && std::abs(now() - start - one) < 0.05 * one);
  }
  // CHECK: the host's own time counts: yes
  double start = byChrono();
  cudaDeviceSynchronize();
  std::this_thread::sleep_for(std::chrono::milliseconds(5));
  cudaDeviceSynchronize();
  expect("the host's own time counts", byChrono() - start >= 5000);

  // An H100 takes 88 and 488 microseconds.
  std::vector<char> pageable(bytes);
  auto download = [&](void *to, cudaStream_t stream = 0) {
    cudaMemcpyAsync(to, data, bytes, cudaMemcpyDeviceToHost, stream);
  };
  double fast = byEvents([&] { download(pinned); });
  double slow = byEvents([&] { download(pageable.data()); });
  // CHECK: pinned copies are faster: yes
  expect("pinned copies are faster", fast > 75 && fast < 100 && slow > 400 && slow < 550);

  cudaStream_t streams[2];
  for (cudaStream_t &stream : streams)
    cudaStreamCreate(&stream);
  auto bothWays = [&](int second) {
    return byEvents([&] {
      download(pinned, streams[0]);
      cudaMemcpyAsync(data + bytes / 4, pinned + bytes / 4, bytes, cudaMemcpyHostToDevice,
                      streams[second]);
    });
  };
  // CHECK: streams overlap copies: yes
  expect("streams overlap copies", bothWays(0) > 1.5 * bothWays(1));
  // CHECK: and small kernels: yes
  double together = byEvents([&] {
    for (int i : {0, 1})
      add<<<1, 1, 0, streams[i]>>>(data + i * n, n);
  });
  expect("and small kernels", together < 1.2 * one);

  // An H100 takes 22 microseconds.
  cublasHandle_t blas;
  cublasCreate(&blas);
  float alpha = 1, beta = 0;
  double product = byEvents([&] {
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 256, 256, 256, &alpha, data, 256, data, 256,
                &beta, data + n, 256);
  });
  // CHECK: a library call takes time: yes
  expect("a library call takes time", product > 12 && product < 30);
  cublasDestroy(blas);
  cudaFree(data);
  cudaFreeHost(pinned);
}
