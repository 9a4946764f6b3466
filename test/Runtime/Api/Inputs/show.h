// Prints a call and the name of what it returned.
#pragma once
#include <cstdio>

#define SHOW(...) printf("%s: %s\n", #__VA_ARGS__, nameOf(__VA_ARGS__))

#ifdef __HIP__
inline const char *nameOf(hipError_t Code) { return hipGetErrorName(Code); }
#else
inline const char *nameOf(cudaError_t Code) { return cudaGetErrorName(Code); }
#endif
