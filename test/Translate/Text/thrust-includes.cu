// An algorithm whose header only NVIDIA's Thrust brings in by itself.
// RUN: gpuport %s --checks=-all | grep -x '#include <thrust/sequence.h>'
#include <thrust/device_vector.h>
#include <thrust/sort.h>

void number(thrust::device_vector<int> &v) { thrust::sequence(v.begin(), v.end()); }
