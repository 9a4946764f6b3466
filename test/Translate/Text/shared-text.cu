// Text that stands for more than one thing, or only looks like a case to rewrite.
// RUN: gpuport %s --checks=-all | FileCheck %s --match-full-lines
using namespace std;

int sample = 3;
// CHECK: #define NEXT (search + 1)
#define NEXT (search + 1)
int search;
// CHECK: int pick(int n) { return n > 0 ? n: ::sample; }
int pick(int n) { return n > 0 ? n:sample; }
int following(int search) { return NEXT; }

typedef unsigned char pixel;
struct Total { int sum = 0; };
#define TERM(c, x, n) (c[n] * pow(x, n))
__global__ void kernel(float *c, pixel *p, int way) {
  extern __shared__ float data[];
  // CHECK: data[0] = TERM(c, c[0], 2);
  data[0] = TERM(c, c[0], 2);
  // CHECK: p[0] = gpuport::max(p[1], 5);
  p[0] = max(p[1], 5);
  switch (way) {
  case 0:
    __shared__ Total * total;
  case 1:
    break;
  }
}
