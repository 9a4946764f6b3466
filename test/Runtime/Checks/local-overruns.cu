// An overrun of a thread's own variable is reported even where its offset is a
// constant, and the rest of the kernel still runs.
//
// RUN: %{as-hip}
// RUN: exits 1 gpuport run %s %{portable} 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: exits 1 gpuport run %s %{portable} --profile 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: exits 1 gpuport run %t.hip %{portable} 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: exits 1 gpuport run %t.hip %{portable} --profile 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: gpuport run %s %{portable} --no-check -DCONSTANT_ONLY | FileCheck %s --check-prefix=UNCHECKED

// CHECK: 7 kernels ended
// UNCHECKED: 5 kernels ended

#include "portable.h"

__global__ void direct(float *v, int *ended) {
  float window[4] = {v[0], v[1], v[2], v[3]};
  if (window[4] > 0) v[0] = 1;
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: thread (0,0,0) of block (0,0,0) reads window[4], but window has 4 floats [out-of-bounds]
  window[-1] = v[1];
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes window[-1], but window has 4 floats
  ++*ended;
}

__global__ void throughAPointer(int *ended) {
  int left, right, pick = 1;
  int *slot = &left;
  if (pick > 1) slot = &right;
  slot[1] = 5;
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes left[1], but left has 1 ints
  ++*ended;
}

struct View {
  float *data;
  __device__ float at(int i) const { return data[i]; }
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads taps[3], but taps has 3 floats
};
__device__ float ends(View view, int n) { return view.at(0) + view.at(n); }
__global__ void throughCalls(float *v, int *ended) {
  float taps[3] = {v[0], v[1], v[2]};
  v[0] = ends({taps}, 3);
  ++*ended;
}

__global__ void throughALambda(float *v, int *ended) {
  float pair[2] = {v[0], v[1]};
  int last = 1;
  auto next = [&] { return pair[last + 1]; };
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads pair[2], but pair has 2 floats
  v[0] = next();
  ++*ended;
}

struct Particle {
  float position[3], mass, speed[3];
};
__global__ void members(float *v, int *ended) {
  Particle p = {{v[0], v[1], v[2]}, v[3], {v[0], v[1], v[2]}};
  v[0] = p.speed[3];
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads p[7], but p has 7 floats
  v[1] = p.position[3];
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads p.position[3], but p.position has 3 elements
  for (int i = 0; i <= 3; ++i) v[2] += p.position[i];
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: {{.*}} reads p.position[3], but p.position has 3 elements
  ++*ended;
}

__global__ void unrolled(float *v, int *ended) {
  float sums[4] = {};
#pragma unroll
  for (int i = 0; i <= 4; ++i) sums[i] = v[0];
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes sums[4], but sums has 4 floats
  v[1] = sums[2];
  ++*ended;
}

__global__ void partly(float4 *v, int *ended) {
  alignas(16) float three[3];
  *reinterpret_cast<float4 *>(three) = v[0];
  // CHECK: local-overruns.cu:[[@LINE-1]]:{{.*}} error: {{.*}} writes {{.*}}three[0], but three has
  v[0].x = three[1];
  ++*ended;
}

template <int N> __device__ float guarded(const float (&a)[N]) {
  return N > 2 ? a[2] : a[0];
}
__device__ const float &larger(const float &a, const float &b) { return a > b ? a : b; }
__global__ void clean(float *v, int n) {
  float a[2] = {v[0], v[1]}, grid[2][2] = {{v[0], v[1]}, {v[2], v[3]}};
  Particle p;
  const float *end = &p.position[3], *flat = p.position;
  p.mass = p.position[n] = v[3];
  float sum = guarded(a) + larger(a[0], a[1]) + (&grid[0][0])[3];
  for (float *each = a; each != a + 2; ++each) sum += *each;
  sum += end[-1] + flat[3] + p.position[n];
  v[1] = sum;
  sum += p.mass;
  if (n > 100) sum += a[2];
  v[0] = sum;
}

int main() {
  float *v;
  int *ended;
  API(MallocManaged)(&v, 16);
  API(MallocManaged)(&ended, 4);
  *ended = v[0] = v[1] = v[2] = v[3] = 0;
  direct<<<1, 1>>>(v, ended);
  throughAPointer<<<1, 1>>>(ended);
  throughCalls<<<1, 1>>>(v, ended);
  throughALambda<<<1, 1>>>(v, ended);
  members<<<1, 1>>>(v, ended);
#ifndef CONSTANT_ONLY
  unrolled<<<1, 1>>>(v, ended);
  partly<<<1, 1>>>((float4 *)v, ended);
#endif
  clean<<<1, 1>>>(v, 2);
  API(DeviceSynchronize)();
  printf("%d kernels ended\n", *ended);
  API(Free)(v);
  API(Free)(ended);
}
