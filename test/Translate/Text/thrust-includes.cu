// An algorithm whose header only NVIDIA's Thrust brings in by itself, and one
// that has no header of its own name.
// RUN: gpuport %s --checks=-all -o %t.cpp
// RUN: grep -x '#include <thrust/sequence.h>' %t.cpp
// RUN: not grep 'copy_if[.]h' %t.cpp
#include <thrust/device_vector.h>
#include <thrust/sort.h>

struct Odd { __host__ __device__ bool operator()(int v) const { return v & 1; } };
void number(thrust::device_vector<int> &v) { thrust::sequence(v.begin(), v.end()); }
int *odd(int *from, int *to) { return thrust::copy_if(from, from + 4, to, Odd()); }
