// A thread can load 16 bytes at once. The same sectors then arrive in a quarter
// of the requests. The price: addresses must be multiples of 16, and up to
// three elements are left over.

#include <cstdio>
#include <cstdlib>
#include <hip/hip_runtime.h>
#include <vector>

#define CHECK(call) check((call), __LINE__)

static void check(hipError_t status, int line) {
  if (status != hipSuccess) {
    fprintf(stderr, "line %d: %s\n", line, hipGetErrorString(status));
    exit(EXIT_FAILURE);
  }
}

__global__ void halve(const float *in, float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0.5f * in[i];
}

__global__ void halve_by_four(const float4 *in, float4 *out, int fours) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < fours) {
    float4 v = in[i];
    out[i] = make_float4(0.5f * v.x, 0.5f * v.y, 0.5f * v.z, 0.5f * v.w);
  }
}

static int count_wrong(const std::vector<float> &in, const float *d_out) {
  std::vector<float> out(in.size());
  CHECK(hipMemcpy(out.data(), d_out, out.size() * sizeof(float),
                   hipMemcpyDeviceToHost));
  int wrong = 0;
  for (size_t i = 0; i < in.size(); ++i)
    wrong += out[i] != 0.5f * in[i];
  return wrong;
}

int main() {
  const int n = 10007, threads = 256;
  std::vector<float> in(n);
  for (int i = 0; i < n; ++i)
    in[i] = i + 1;
  float *d_in, *d_out; // What the runtime allocates is aligned well enough.
  CHECK(hipMalloc(&d_in, n * sizeof(float)));
  CHECK(hipMalloc(&d_out, n * sizeof(float)));
  CHECK(hipMemcpy(d_in, in.data(), n * sizeof(float), hipMemcpyHostToDevice));

  halve<<<(n + threads - 1) / threads, threads>>>(d_in, d_out, n);
  CHECK(hipGetLastError());
  int wrong = count_wrong(in, d_out);

  CHECK(hipMemset(d_out, 0, n * sizeof(float)));
  const int fours = n / 4, done = 4 * fours;
  halve_by_four<<<(fours + threads - 1) / threads, threads>>>(
      reinterpret_cast<float4 *>(d_in), reinterpret_cast<float4 *>(d_out),
      fours);
  CHECK(hipGetLastError());
  halve<<<1, threads>>>(d_in + done, d_out + done, n - done);
  CHECK(hipGetLastError());
  wrong += count_wrong(in, d_out);

  CHECK(hipFree(d_in));
  CHECK(hipFree(d_out));
  printf("%d elements: %d fours and %d left over\n", n, fours, n - done);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
