// The atomic built-ins of nvcc 12.8 and later, on Clang's own. Every scope is
// taken for the widest.

#pragma once
#pragma clang system_header

enum {
  __NV_ATOMIC_RELAXED = __ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME = __ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE = __ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE = __ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL = __ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST = __ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// Unlike Clang's, these two also take floats.
template <class _Value>
inline __device__ __attribute__((always_inline, nodebug)) _Value
__nv_atomic_load_n(const volatile _Value *__from, int __order,
                   int __scope = 0) {
  _Value __value;
  __atomic_load(__from, &__value, __order);
  return __value;
}
template <class _Value, class _Given>
inline __device__ __attribute__((always_inline, nodebug)) void
__nv_atomic_store_n(volatile _Value *__to, _Given __given, int __order,
                    int __scope = 0) {
  _Value __value = __given;
  __atomic_store(__to, &__value, __order);
}

#define __nv_atomic_load(FROM, TO, ORDER, ...) __atomic_load(FROM, TO, ORDER)
#define __nv_atomic_store(TO, FROM, ORDER, ...) __atomic_store(TO, FROM, ORDER)
#define __nv_atomic_exchange_n(TO, VALUE, ORDER, ...)                          \
  __atomic_exchange_n(TO, VALUE, ORDER)
#define __nv_atomic_compare_exchange_n(TO, SEEN, VALUE, WEAK, WON, LOST, ...)  \
  __atomic_compare_exchange_n(TO, SEEN, VALUE, WEAK, WON, LOST)
#define __nv_atomic_fetch_add(TO, VALUE, ORDER, ...)                           \
  __atomic_fetch_add(TO, VALUE, ORDER)
#define __nv_atomic_fetch_sub(TO, VALUE, ORDER, ...)                           \
  __atomic_fetch_sub(TO, VALUE, ORDER)
#define __nv_atomic_fetch_and(TO, VALUE, ORDER, ...)                           \
  __atomic_fetch_and(TO, VALUE, ORDER)
#define __nv_atomic_fetch_or(TO, VALUE, ORDER, ...)                            \
  __atomic_fetch_or(TO, VALUE, ORDER)
#define __nv_atomic_fetch_xor(TO, VALUE, ORDER, ...)                           \
  __atomic_fetch_xor(TO, VALUE, ORDER)
#define __nv_atomic_fetch_min(TO, VALUE, ORDER, ...)                           \
  __atomic_fetch_min(TO, VALUE, ORDER)
#define __nv_atomic_fetch_max(TO, VALUE, ORDER, ...)                           \
  __atomic_fetch_max(TO, VALUE, ORDER)
#define __nv_atomic_thread_fence(ORDER, ...) __atomic_thread_fence(ORDER)
