// Vector addition with no GPU at all. The next four programs take this loop
// apart: its body becomes a kernel, and its counter a thread's index.

#include <hip/hip_runtime.h>
#include <cstdio>
#include <cstdlib>
#include <vector>

static void add(const int *a, const int *b, int *c, int n) {
  // No round needs the result of another, so all could run at once.
  for (int i = 0; i < n; ++i)
    c[i] = a[i] + b[i];
}

int main() {
  const int n = 1009;
  std::vector<int> a(n), b(n), c(n);
  for (int i = 0; i < n; ++i) {
    a[i] = -i;
    b[i] = i * i;
  }

  add(a.data(), b.data(), c.data(), n);

  int wrong = 0;
  for (int i = 0; i < n; ++i)
    wrong += c[i] != i * (i - 1);
  printf("%d elements in one loop\n", n);
  puts(wrong == 0 ? "PASSED" : "FAILED");
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
