#pragma once
__global__ void clear(int *v) { *v = 0; }
inline void launchFromHeader(int *v) { clear << <1, 1 >> > (v); }
