// What nvcc makes of C++ itself, where Clang or HIP's types make something else.

//@ any_value
// The result of a function that returned none, which no caller can rely on.
struct any_value {
  template <typename T> __host__ __device__ operator T &() const {
    alignas(T) static char zeros[sizeof(T)];
    return *reinterpret_cast<T *>(zeros);
  }
};

//@ bindable
#include <utility>
// A vector that a structured binding takes apart, as it does one of CUDA's.
template <typename T> __host__ __device__ T bindable(T &&value) { return static_cast<T &&>(value); }
//@::
#if HIP_VERSION_MAJOR < 7 && !defined(__HIP_PLATFORM_NVIDIA__)
template <typename T, unsigned N> struct std::tuple_size<HIP_vector_type<T, N>> : std::integral_constant<size_t, N> {};
template <size_t I, typename T, unsigned N> struct std::tuple_element<I, HIP_vector_type<T, N>> {
  using type = T;
};
template <size_t I, typename T, unsigned N> __host__ __device__ T &get(HIP_vector_type<T, N> &all) {
  return reinterpret_cast<T *>(&all)[I];
}
template <size_t I, typename T, unsigned N> __host__ __device__ T &&get(HIP_vector_type<T, N> &&all) {
  return static_cast<T &&>(reinterpret_cast<T *>(&all)[I]);
}
template <size_t I, typename T, unsigned N> __host__ __device__ const T &get(const HIP_vector_type<T, N> &all) {
  return reinterpret_cast<const T *>(&all)[I];
}
#endif

//@ alignment
// What alignas makes of a number or a type.
template <size_t Bytes> __host__ __device__ constexpr size_t alignment() { return Bytes; }
template <typename T> __host__ __device__ constexpr size_t alignment() { return alignof(T); }

//@ shift_count
// As on NVIDIA's GPUs, a shift by the operand's width or more shifts every bit out.
struct shift_count {
  unsigned long long bits;
  __host__ __device__ constexpr explicit shift_count(unsigned long long count) : bits(count) {}
};
template <typename T> __host__ __device__ constexpr auto operator<<(T value, shift_count by) {
  return by.bits < 8 * sizeof(+value) ? value << by.bits : 0;
}
template <typename T> __host__ __device__ constexpr auto operator>>(T value, shift_count by) {
  return by.bits < 8 * sizeof(+value) ? value >> by.bits : value >> (8 * sizeof(+value) - 1) >> 1;
}
template <typename T> __host__ __device__ constexpr T &operator<<=(T &value, shift_count by) {
  return value = value << by;
}
template <typename T> __host__ __device__ constexpr T &operator>>=(T &value, shift_count by) {
  return value = value >> by;
}

//@ braced
#include <type_traits>
// T{values...} as in CUDA, where a vector's other components are zero.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++11-narrowing"
template <typename T, typename... Values>
__host__ __device__ constexpr T braced_as(const T *, long, Values &&...values) {
  return T{static_cast<Values &&>(values)...};
}
#pragma clang diagnostic pop
#ifdef __HIP_PLATFORM_AMD__
template <typename T, unsigned N, typename First, typename... Rest,
          typename std::enable_if<std::is_convertible<First, T>::value && sizeof...(Rest) + 1 < N,
                                  int>::type = 0>
__host__ __device__ constexpr HIP_vector_type<T, N> braced_as(const HIP_vector_type<T, N> *type,
                                                              int, First first, Rest... rest) {
  return braced_as(type, 0, first, rest..., 0);
}
#endif
template <typename T, typename... Values>
__host__ __device__ constexpr auto braced(Values &&...values) {
  return braced_as(static_cast<const typename std::remove_reference<T>::type *>(nullptr), 0,
                   static_cast<Values &&>(values)...);
}

//@ braces
// {values...} as in CUDA, for whichever type it initializes.
template <typename Make> struct Braces {
  Make make;
  template <typename T> __host__ __device__ constexpr operator T() const {
    return make(static_cast<T *>(nullptr));
  }
};
template <typename... Values> __host__ __device__ constexpr auto braces(Values... values) {
  auto make = [=](auto *type) { return gpuport::braced<decltype(*type)>(values...); };
  return Braces<decltype(make)>{make};
}

//@ saturating
#include <type_traits>
// A half or bfloat16 that converts to an integer as in CUDA, stopping at its limits.
template <typename Half> struct Saturating : Half {
  __host__ __device__ Saturating(Half value) : Half(value) {}
  template <typename T> __host__ __device__ T as() const {
    return to_integer<T>(float(static_cast<const Half &>(*this)));
  }
  __host__ __device__ operator char() const { return as<char>(); }
  __host__ __device__ operator signed char() const { return as<signed char>(); }
  __host__ __device__ operator unsigned char() const { return as<unsigned char>(); }
  __host__ __device__ operator short() const { return as<short>(); }
  __host__ __device__ operator unsigned short() const { return as<unsigned short>(); }
  __host__ __device__ operator int() const { return as<int>(); }
  __host__ __device__ operator unsigned() const { return as<unsigned>(); }
  __host__ __device__ operator long() const { return as<long>(); }
  __host__ __device__ operator unsigned long() const { return as<unsigned long>(); }
  __host__ __device__ operator long long() const { return as<long long>(); }
  __host__ __device__ operator unsigned long long() const { return as<unsigned long long>(); }
};
template <typename T, typename = typename std::enable_if<std::is_class<T>::value>::type>
__host__ __device__ auto saturating_if(const T &value, int)
    -> decltype(void(__hisnan(value)), Saturating<T>(value)) {
  return value;
}
template <typename T> __host__ __device__ T saturating_if(const T &value, long) { return value; }
template <typename T> __host__ __device__ auto saturating(T value) {
  return saturating_if(value, 0);
}
