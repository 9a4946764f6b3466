// Part of coverage.cu.

template <class T> __device__ T clamped(T v, bool above) {
  if (v < 0)
    return 0;
  if (above) {
    v += 1;
  }
  return v;
}
