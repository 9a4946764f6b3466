// The min and max that nvcc also gives to host code. They are templates so that
// a program's own max(int, int) takes their place and is no redefinition.
// Also nvcc's pow and sincos.

#pragma once
#pragma clang system_header

#define __GPUPORT_PICK(NAME, RESULT, LEFT, RIGHT, CHOICE)                      \
  template <int = 0>                                                           \
  inline __host__ __attribute__((always_inline, nodebug)) RESULT NAME(         \
      LEFT __left, RIGHT __right) {                                            \
    RESULT __a = __left, __b = __right;                                        \
    return CHOICE;                                                             \
  }

#define __GPUPORT_INTEGERS(PREFIX, RESULT, LEFT, RIGHT)                        \
  __GPUPORT_PICK(PREFIX##min, RESULT, LEFT, RIGHT, __a < __b ? __a : __b)      \
  __GPUPORT_PICK(PREFIX##max, RESULT, LEFT, RIGHT, __a > __b ? __a : __b)

#define __GPUPORT_EITHER_SIGN(TYPE)                                            \
  __GPUPORT_INTEGERS(, TYPE, TYPE, TYPE)                                       \
  __GPUPORT_INTEGERS(, unsigned TYPE, TYPE, unsigned TYPE)                     \
  __GPUPORT_INTEGERS(, unsigned TYPE, unsigned TYPE, TYPE)                     \
  __GPUPORT_INTEGERS(, unsigned TYPE, unsigned TYPE, unsigned TYPE)

#define __GPUPORT_FLOATS(RESULT, LEFT, RIGHT)                                  \
  __GPUPORT_PICK(min, RESULT, LEFT, RIGHT, __builtin_fmin(__a, __b))           \
  __GPUPORT_PICK(max, RESULT, LEFT, RIGHT, __builtin_fmax(__a, __b))

__GPUPORT_EITHER_SIGN(int)
__GPUPORT_EITHER_SIGN(long)
__GPUPORT_EITHER_SIGN(long long)
__GPUPORT_INTEGERS(u, unsigned, unsigned, unsigned)
__GPUPORT_INTEGERS(ll, long long, long long, long long)
__GPUPORT_INTEGERS(ull, unsigned long long, unsigned long long,
                   unsigned long long)
__GPUPORT_FLOATS(float, float, float)
__GPUPORT_FLOATS(double, float, double)
__GPUPORT_FLOATS(double, double, float)
__GPUPORT_FLOATS(double, double, double)

#undef __GPUPORT_FLOATS
#undef __GPUPORT_EITHER_SIGN
#undef __GPUPORT_INTEGERS
#undef __GPUPORT_PICK

// Clang has these overloads of C++98, which multiply in the base's type. nvcc
// computes in double. The attribute makes ours the better match.
static inline __device__ __attribute__((always_inline, nodebug)) double
pow(float __base, int __exponent) __attribute__((enable_if(true, ""))) {
  return pow(double(__base), double(__exponent));
}
static inline __device__ __attribute__((always_inline, nodebug)) double
pow(double __base, int __exponent) __attribute__((enable_if(true, ""))) {
  return pow(__base, double(__exponent));
}
namespace std {
using ::pow;
} // namespace std

template <int = 0>
inline __host__ __attribute__((always_inline, nodebug)) void
sincos(float __x, float *__sine, float *__cosine) {
  sincosf(__x, __sine, __cosine);
}

// nvcc has these for a float on the host too. As templates, they leave an
// integer to the overload for double.
#define __GPUPORT_IF_FLOAT                                                     \
  template <class T, class = char[__is_same(T, float) ? 1 : -1]> __host__ float
__GPUPORT_IF_FLOAT exp10(T __x) { return exp10f(__x); }
__GPUPORT_IF_FLOAT j0(T __x) { return j0f(__x); }
__GPUPORT_IF_FLOAT j1(T __x) { return j1f(__x); }
__GPUPORT_IF_FLOAT jn(int __n, T __x) { return jnf(__n, __x); }
__GPUPORT_IF_FLOAT y0(T __x) { return y0f(__x); }
__GPUPORT_IF_FLOAT y1(T __x) { return y1f(__x); }
__GPUPORT_IF_FLOAT yn(int __n, T __x) { return ynf(__n, __x); }
#undef __GPUPORT_IF_FLOAT
