// nvcc's atomic built-ins, on Clang's. Every scope is taken for the widest.

//@ __nv_atomic_load
template <typename T> __device__ void nv_atomic_load(const volatile T *from, T *to, int order, int = 0) {
  __atomic_load(from, to, order);
}

//@ __nv_atomic_load_n
template <typename T> __device__ T nv_atomic_load_n(const volatile T *from, int order, int = 0) {
  T value;
  nv_atomic_load(from, &value, order);
  return value;
}

//@ __nv_atomic_store
template <typename T> __device__ void nv_atomic_store(volatile T *to, T *from, int order, int = 0) {
  __atomic_store(to, from, order);
}

//@ __nv_atomic_store_n
template <typename T, typename Value> __device__ void nv_atomic_store_n(volatile T *to, Value given, int order, int = 0) {
  T value = given;
  nv_atomic_store(to, &value, order);
}

//@ __nv_atomic_compare_exchange_n
template <typename T, typename Value>
__device__ bool nv_atomic_compare_exchange_n(volatile T *cell, T *seen, Value value, bool weak, int won, int lost, int = 0) {
  return __atomic_compare_exchange_n(cell, seen, value, weak, won, lost);
}

//@ __nv_atomic_thread_fence
__device__ inline void nv_atomic_thread_fence(int order, int = 0) { __atomic_thread_fence(order); }

//@ __nv_atomic_exchange_n
template <typename T, typename Value> __device__ T nv_atomic_exchange_n(volatile T *cell, Value value, int order, int = 0) {
  return __atomic_exchange_n(cell, T(value), order);
}

//@ __nv_atomic_fetch_add
template <typename T, typename Value> __device__ T nv_atomic_fetch_add(volatile T *cell, Value value, int order, int = 0) {
  return __atomic_fetch_add(cell, T(value), order);
}

//@ __nv_atomic_fetch_sub
template <typename T, typename Value> __device__ T nv_atomic_fetch_sub(volatile T *cell, Value value, int order, int = 0) {
  return __atomic_fetch_sub(cell, T(value), order);
}

//@ __nv_atomic_fetch_and
template <typename T, typename Value> __device__ T nv_atomic_fetch_and(volatile T *cell, Value value, int order, int = 0) {
  return __atomic_fetch_and(cell, T(value), order);
}

//@ __nv_atomic_fetch_or
template <typename T, typename Value> __device__ T nv_atomic_fetch_or(volatile T *cell, Value value, int order, int = 0) {
  return __atomic_fetch_or(cell, T(value), order);
}

//@ __nv_atomic_fetch_xor
template <typename T, typename Value> __device__ T nv_atomic_fetch_xor(volatile T *cell, Value value, int order, int = 0) {
  return __atomic_fetch_xor(cell, T(value), order);
}

//@ __nv_atomic_fetch_min
template <typename T, typename Value> __device__ T nv_atomic_fetch_min(volatile T *cell, Value value, int order, int = 0) {
  return __atomic_fetch_min(cell, T(value), order);
}

//@ __nv_atomic_fetch_max
template <typename T, typename Value> __device__ T nv_atomic_fetch_max(volatile T *cell, Value value, int order, int = 0) {
  return __atomic_fetch_max(cell, T(value), order);
}
