"""Prints a program of seeded random kernels that have no races.

usage: random_kernels.py SEED COUNT
"""

import random
import sys

PRELUDE = """#include "portable.h"
#include <initializer_list>
constexpr int kSlots = 4096;
__device__ int mix(int a, int b) { return a % (b | 1) + (a >> (b & 7)); }
"""

MAIN = """
void show(void (*kernel)(const int *, int *, float *, int), dim3 grid, dim3 block) {
  static int host[kSlots];
  for (int i = 0; i < kSlots; ++i) host[i] = i * 2654435761u >> 20;
  int *in, *out;
  API(Malloc)(&in, sizeof host);
  API(Malloc)(&out, 2 * sizeof host);
  API(Memcpy)(in, host, sizeof host, API(MemcpyHostToDevice));
  API(Memset)(out, 0, 2 * sizeof host);
  kernel<<<grid, block, 1024>>>(in, out, (float *)out + kSlots, 3);
  for (int *part : {out, out + kSlots}) {
    API(Memcpy)(host, part, sizeof host, API(MemcpyDeviceToHost));
    unsigned hash = 0;
    for (int word : host) hash = hash * 31 + word;
    printf("%08x\\n", hash);
  }
  API(Free)(in);
  API(Free)(out);
}
"""


class Kernel:
    def __init__(self, rng):
        self.rng = rng
        self.loops = 0

    def integer(self, depth=2):
        rng = self.rng
        if depth == 0:
            return rng.choice(["a", "b", "u", "t", "i", "n", "threadIdx.x", "threadIdx.y", "7u"])
        x, y = self.integer(depth - 1), self.integer(rng.randrange(depth))
        return rng.choice(
            [
                f"(unsigned({x}) {rng.choice('+-*^&|')} {y})",
                f"({x} < {y} ? a : {y})",
                f"unsigned(in[unsigned({x}) % kSlots])",
                f"own[unsigned({x}) % 4]",
                f"unsigned(mix({x} & 0xffff, {y} & 0xff))",
                "unsigned(int(f * 64))",
            ]
        )

    def statement(self, depth, together):
        """`together` if all of the block's threads get here."""
        rng = self.rng
        kinds = ["assign", "assign", "real", "local", "atomic"]
        kinds += ["branch", "loop"] * (depth > 0)
        kinds += ["exchange", "exchange", "uniform"] * together
        kinds += ["even branch", "even loop"] * (together and depth > 0)
        kind = rng.choice(kinds)
        if kind == "assign":
            return f"{rng.choice('ab')} = {self.integer()};"
        if kind == "real":
            return f"f = f * 0.37f + ({self.integer(1)} % 9) * g; g = sqrtf(fabsf(f - g));"
        if kind == "local":
            return f"own[{self.integer(1)} % 4] = {self.integer()};"
        if kind == "atomic":
            return f"atomicAdd(&out[kSlots - 1 - {self.integer(1)} % 4], int(a));"
        if kind == "uniform":
            return "u = u * 5 + blockIdx.x + in[u % kSlots];"
        if kind == "exchange":
            array = rng.choice(["fixed", "dynamic"])
            return (
                f"{array}[t] = {self.integer()}; __syncthreads();"
                f" b += {array}[{self.integer(1)} % size]; __syncthreads();"
            )
        even = kind.startswith("even")
        measure = "u" if even else self.integer(1)
        body = self.block(depth - 1, even)
        if kind.endswith("branch"):
            return f"if ({measure} % 3) {body} else {self.block(depth - 1, even)}"
        self.loops += 1
        k = f"k{self.loops}"
        return f"for (int {k} = {measure} % 4; {k} > 0; --{k}) {{ {body} a += {k}; }}"

    def block(self, depth, together):
        count = self.rng.randint(1, 3)
        return "{\n" + "\n".join(self.statement(depth, together) for _ in range(count)) + "\n}"

    def text(self, name):
        return f"""
__global__ void {name}(const int *in, int *out, float *reals, int n) {{
  __shared__ unsigned fixed[256];
  extern __shared__ unsigned dynamic[];
  unsigned size = blockDim.x * blockDim.y * blockDim.z;
  unsigned t = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  unsigned i = (blockIdx.y * gridDim.x + blockIdx.x) * size + t;
  unsigned a = i, b = in[i], u = blockIdx.y + n, own[4] = {{1, t, 3, 4}};
  float f = 0.1f * t, g = 1.5f;
  {self.block(3, True)} {self.block(2, True)}
  out[i] = a ^ b ^ u ^ own[t % 4];
  reals[i] = f + g;
}}"""


seed, count = map(int, sys.argv[1:])
rng = random.Random(seed)
print(PRELUDE, *(Kernel(rng).text(f"kernel{i}") for i in range(count)), MAIN, "int main() {")
for i in range(count):
    block = rng.choice(["256", "100", "33", "16, 8", "5, 3, 4", "1"])
    print(f"  show(kernel{i}, dim3(5, 3), dim3({block}));")
print("}")
