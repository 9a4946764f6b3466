// Shift every letter of a long text. The kernel is far faster than the CPU, but
// the text has to travel there and back: see what is left of the gain.
//
// Usage: caesar_cipher [BYTES]
//
// Timings differ from one real GPU to the next:
// gpuport-verify: ignore-lines ^time

#include <chrono>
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

static int size_argument(int argc, char **argv, int usual, int most) {
  long size = argc > 1 ? strtol(argv[1], nullptr, 10) : usual;
  if (size < 1 || size > most) {
    fprintf(stderr, "the size must be from 1 to %d\n", most);
    exit(EXIT_FAILURE);
  }
  return size;
}

template <typename Work> static double cpu_ms(Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  auto stop = std::chrono::steady_clock::now();
  return std::chrono::duration<double, std::milli>(stop - start).count();
}

// Runs `work` twice and times the second run: the first pays for start-up.
template <typename Work> static float gpu_ms(Work work) {
  hipEvent_t start, stop;
  CHECK(hipEventCreate(&start));
  CHECK(hipEventCreate(&stop));
  work();
  CHECK(hipEventRecord(start));
  work();
  CHECK(hipEventRecord(stop));
  CHECK(hipEventSynchronize(stop));
  float ms = 0;
  CHECK(hipEventElapsedTime(&ms, start, stop));
  CHECK(hipEventDestroy(start));
  CHECK(hipEventDestroy(stop));
  return ms;
}

__host__ __device__ char encipher(char c, int shift) {
  bool is_letter = c >= 'a' && c <= 'z';
  return is_letter ? 'a' + (c - 'a' + shift) % 26 : c;
}

__global__ void caesar(const char *plain, char *secret, int shift, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    secret[i] = encipher(plain[i], shift);
}

int main(int argc, char **argv) {
  const int n = size_argument(argc, argv, 2000003, 1 << 30);
  const int shift = 3, threads = 256;
  const char phrase[] = "veni, vidi, vici. ";
  std::vector<char> plain(n), secret(n), expected(n);
  for (int i = 0; i < n; ++i)
    plain[i] = phrase[i % (sizeof phrase - 1)];

  char *d_plain, *d_secret;
  CHECK(hipMalloc(&d_plain, n));
  CHECK(hipMalloc(&d_secret, n));
  float upload = gpu_ms([&] {
    CHECK(hipMemcpy(d_plain, plain.data(), n, hipMemcpyHostToDevice));
  });
  float kernel = gpu_ms([&] {
    caesar<<<(n + threads - 1) / threads, threads>>>(d_plain, d_secret, shift,
                                                     n);
    CHECK(hipGetLastError());
  });
  float download = gpu_ms([&] {
    CHECK(hipMemcpy(secret.data(), d_secret, n, hipMemcpyDeviceToHost));
  });
  CHECK(hipFree(d_plain));
  CHECK(hipFree(d_secret));

  double cpu = cpu_ms([&] {
    for (int i = 0; i < n; ++i)
      expected[i] = encipher(plain[i], shift);
  });
  int wrong = secret != expected;
  printf("%d bytes: %.*s\n", n, n < 17 ? n : 17, secret.data());
  printf("time on the CPU  %9.3f ms\n", cpu);
  printf("time in kernel   %9.3f ms\n", kernel);
  printf("time with copies %9.3f ms\n", upload + kernel + download);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
