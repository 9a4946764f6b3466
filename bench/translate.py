#!/usr/bin/env python3
"""Times translating and linting, with a warm header cache, beside hipify-perl.

Times are medians of CPU time, taken in turns so that load hits both alike.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

C_HEADERS = ["stdio.h", "stdlib.h", "math.h", "cuda_runtime.h"]
CXX_HEADERS = ["iostream", "vector", "algorithm", "chrono", "random", "cuda_runtime.h"]

CHECK = """
#define CHECK(call)                                                  \\
  do {                                                               \\
    cudaError_t status = (call);                                     \\
    if (status != cudaSuccess) {                                     \\
      fprintf(stderr, "%s\\n", cudaGetErrorString(status));           \\
      exit(1);                                                       \\
    }                                                                \\
  } while (0)
"""

STEP = """
__global__ void smooth@(const float *in, float *out, int n) {
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  __syncthreads();
  if (i < n)
    out[i] = 0.5f * (tile[threadIdx.x] + tile[threadIdx.x ^ 1]) + @;
}

void step@(float *host, int n) {
  float *in, *out;
  size_t bytes = n * sizeof(float);
  CHECK(cudaMalloc(&in, bytes));
  CHECK(cudaMalloc(&out, bytes));
  CHECK(cudaMemcpy(in, host, bytes, cudaMemcpyHostToDevice));
  smooth@<<<(n + 255) / 256, 256>>>(in, out, n);
  CHECK(cudaGetLastError());
  CHECK(cudaMemcpy(host, out, bytes, cudaMemcpyDeviceToHost));
  CHECK(cudaFree(in));
  CHECK(cudaFree(out));
}
"""


def write_program(path: Path, headers: list[str], lines: int) -> Path:
    text = "".join(f"#include <{name}>\n" for name in headers) + CHECK
    steps = round((lines - text.count("\n")) / STEP.count("\n"))
    text += "".join(STEP.replace("@", str(number)) for number in range(steps))
    if "iostream" in headers:
        text += (
            "int main() { std::vector<float> v(9); step0(v.data(), 9); std::cout << v[0] << std::endl; }\n"
        )
    else:
        text += 'int main() { float v[9] = {}; step0(v, 9); printf("%f\\n", v[0]); }\n'
    path.write_text(text)
    return path


def run_once(command: list[str]) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def compare(name: str, ours: list[str], other: list[str], goal: float, rounds: int) -> bool:
    run_once(ours)  # Fills the header cache.
    runs = [(run_once(ours), run_once(other)) for _ in range(rounds)]
    seconds, peer = (statistics.median(pair[side][0] for pair in runs) for side in (0, 1))
    megabytes = max(pair[0][1] for pair in runs)
    met = seconds <= goal * peer and megabytes < 300
    print(
        f"{name:38} {seconds:6.3f} s / {peer:6.3f} s = {seconds / peer:5.2f} (goal {goal:g})"
        f"  {megabytes:4.0f} MB (goal 300)  {'met' if met else 'MISSED'}"
    )
    return met


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        plain = str(write_program(Path(scratch, "plain.cu"), C_HEADERS, 100))
        rich = str(write_program(Path(scratch, "rich.cu"), CXX_HEADERS, 100))
        long = str(write_program(Path(scratch, "long.cu"), C_HEADERS, 2_000))
        longer = str(write_program(Path(scratch, "longer.cu"), C_HEADERS, 20_000))
        hipify = ["hipify-perl", "-quiet-warnings"]
        results = [
            compare("100 lines / hipify-perl", ["gpuport", plain], [*hipify, plain], 1.5, 15),
            compare("100 lines, C++ headers / hipify-perl", ["gpuport", rich], [*hipify, rich], 3, 15),
            compare("20,000 lines / 2,000 lines", ["gpuport", longer], ["gpuport", long], 12, 3),
        ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
