// nvcc keeps a remainder whose divisor a loop doubles, unless it unrolls the loop.
// RUN: gpuport run %s --profile --no-check --json %t.json
// RUN: python3 -c 'import json, sys; \
// RUN:   t = {a["name"]: a["total_ns"] for a in json.load(sys.stdin)["times"]["activities"]}; \
// RUN:   assert t["sum<true>"] > 1.3 * t["sum<false>"], t' < %t.json

template <bool Divides> __global__ void sum(float *data) {
  __shared__ float part[256];
  int t = threadIdx.x;
  part[t] = data[t];
  __syncthreads();
  for (int step = 1; step < blockDim.x; step *= 2) {
    if ((Divides ? t % (2 * step) : t & (2 * step - 1)) == 0)
      part[t] += part[t + step];
    __syncthreads();
  }
  if (t == 0)
    data[256 + blockIdx.x] = part[0];
}

int main() {
  float *data;
  cudaMalloc(&data, 8192 * sizeof(float));
  cudaMemset(data, 0, 8192 * sizeof(float));
  sum<true><<<4096, 256>>>(data);
  sum<false><<<4096, 256>>>(data);
  cudaFree(data);
}
