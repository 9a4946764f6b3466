// The atomics of libcu++, on Clang's atomic built-ins.

//@ libcu::std::memory_order libcu::std::memory_order_relaxed libcu::std::memory_order_consume libcu::std::memory_order_acquire libcu::std::memory_order_release libcu::std::memory_order_acq_rel libcu::std::memory_order_seq_cst
enum memory_order {
  memory_order_relaxed = __ATOMIC_RELAXED,
  memory_order_consume = __ATOMIC_CONSUME,
  memory_order_acquire = __ATOMIC_ACQUIRE,
  memory_order_release = __ATOMIC_RELEASE,
  memory_order_acq_rel = __ATOMIC_ACQ_REL,
  memory_order_seq_cst = __ATOMIC_SEQ_CST,
#if __cplusplus >= 202002L
  relaxed = __ATOMIC_RELAXED,
  consume = __ATOMIC_CONSUME,
  acquire = __ATOMIC_ACQUIRE,
  release = __ATOMIC_RELEASE,
  acq_rel = __ATOMIC_ACQ_REL,
  seq_cst = __ATOMIC_SEQ_CST
#endif
};

//@ libcu::memory_order libcu::memory_order_relaxed libcu::memory_order_consume libcu::memory_order_acquire libcu::memory_order_release libcu::memory_order_acq_rel libcu::memory_order_seq_cst
using std::memory_order, std::memory_order_relaxed, std::memory_order_consume,
    std::memory_order_acquire, std::memory_order_release, std::memory_order_acq_rel,
    std::memory_order_seq_cst;

//@ libcu::thread_scope libcu::thread_scope_system libcu::thread_scope_device libcu::thread_scope_block libcu::thread_scope_thread
enum thread_scope {
  thread_scope_system = 0,
  thread_scope_device = 1,
  thread_scope_block = 2,
  thread_scope_thread = 10
};

//@ libcu::pause_briefly
// Lets others run between two looks at memory.
__host__ __device__ inline void pause_briefly() {
#if defined(__HIP_DEVICE_COMPILE__) && defined(__HIP_PLATFORM_AMD__)
  __builtin_amdgcn_s_sleep(1);
#endif
}

//@ libcu::AtomicOperations
#if defined(__HIP_DEVICE_COMPILE__) && defined(__HIP_PLATFORM_AMD__)
#define GPUPORT_ATOMIC(name, ...)                                                                  \
  __scoped_atomic_##name(__VA_ARGS__, Scope == thread_scope_system   ? __MEMORY_SCOPE_SYSTEM       \
                                      : Scope == thread_scope_device ? __MEMORY_SCOPE_DEVICE       \
                                                                     : __MEMORY_SCOPE_WRKGRP)
#else
#define GPUPORT_ATOMIC(name, ...) __atomic_##name(__VA_ARGS__)
#endif
// What can be done to the T that `Place::address()` points to.
template <typename T, thread_scope Scope, typename Place> struct AtomicOperations : Place {
  static_assert(sizeof(T) <= 8 && (sizeof(T) & (sizeof(T) - 1)) == 0,
                "AMD GPUs have atomics only for values of 1, 2, 4 or 8 bytes");
  using Place::Place;
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, ptrdiff_t, T>;
  static constexpr bool is_always_lock_free = true;
  static constexpr size_t required_alignment = sizeof(T);
  static constexpr bool is_lock_free() { return true; }

  __host__ __device__ T load(memory_order order = memory_order_seq_cst) const volatile {
    return as<T>(GPUPORT_ATOMIC(load_n, bits(), order));
  }
  __host__ __device__ void store(T value, memory_order order = memory_order_seq_cst) const
      volatile {
    GPUPORT_ATOMIC(store_n, bits(), as<Bits>(value), order);
  }
  __host__ __device__ T exchange(T value, memory_order order = memory_order_seq_cst) const
      volatile {
    return as<T>(GPUPORT_ATOMIC(exchange_n, bits(), as<Bits>(value), order));
  }
  __host__ __device__ bool compare_exchange_strong(T &expected, T value, memory_order won,
                                                   memory_order lost) const volatile {
    Bits seen = as<Bits>(expected);
    if (GPUPORT_ATOMIC(compare_exchange_n, bits(), &seen, as<Bits>(value), false, won, lost))
      return true;
    expected = as<T>(seen);
    return false;
  }
  __host__ __device__ bool compare_exchange_strong(T &expected, T value,
                                                   memory_order order = memory_order_seq_cst) const
      volatile {
    return compare_exchange_strong(expected, value, order,
                                   order == memory_order_acq_rel   ? memory_order_acquire
                                   : order == memory_order_release ? memory_order_relaxed
                                                                   : order);
  }
  template <typename... Orders>
  __host__ __device__ bool compare_exchange_weak(T &expected, T value, Orders... orders) const
      volatile {
    return compare_exchange_strong(expected, value, orders...);
  }
  __host__ __device__ T fetch_add(difference_type step,
                                  memory_order order = memory_order_seq_cst) const volatile {
    if constexpr (std::is_pointer_v<T>)
      return as<T>(GPUPORT_ATOMIC(fetch_add, bits(), step * sizeof(*T()), order));
#ifdef __clang__
    else if constexpr (std::is_arithmetic_v<T>)
#else
    else if constexpr (std::is_integral_v<T>)
#endif
      return GPUPORT_ATOMIC(fetch_add, this->address(), step, order);
    else
      return update([=](T old) { return old + step; }, order);
  }
  __host__ __device__ T fetch_sub(difference_type step,
                                  memory_order order = memory_order_seq_cst) const volatile {
    if constexpr (std::is_integral_v<T>)
      return GPUPORT_ATOMIC(fetch_sub, this->address(), step, order);
    else
      return fetch_add(-step, order);
  }
  __host__ __device__ T fetch_and(T value, memory_order order = memory_order_seq_cst) const
      volatile {
    return GPUPORT_ATOMIC(fetch_and, this->address(), value, order);
  }
  __host__ __device__ T fetch_or(T value, memory_order order = memory_order_seq_cst) const
      volatile {
    return GPUPORT_ATOMIC(fetch_or, this->address(), value, order);
  }
  __host__ __device__ T fetch_xor(T value, memory_order order = memory_order_seq_cst) const
      volatile {
    return GPUPORT_ATOMIC(fetch_xor, this->address(), value, order);
  }
  __host__ __device__ T fetch_min(T value, memory_order order = memory_order_seq_cst) const
      volatile {
#ifdef __clang__
    if constexpr (std::is_integral_v<T>)
      return GPUPORT_ATOMIC(fetch_min, this->address(), value, order);
#endif
    return update([=](T old) { return value < old ? value : old; }, order);
  }
  __host__ __device__ T fetch_max(T value, memory_order order = memory_order_seq_cst) const
      volatile {
#ifdef __clang__
    if constexpr (std::is_integral_v<T>)
      return GPUPORT_ATOMIC(fetch_max, this->address(), value, order);
#endif
    return update([=](T old) { return old < value ? value : old; }, order);
  }
  __host__ __device__ void wait(T old, memory_order order = memory_order_seq_cst) const volatile {
    while (as<Bits>(load(order)) == as<Bits>(old))
      pause_briefly();
  }
  __host__ __device__ void notify_one() const volatile {}
  __host__ __device__ void notify_all() const volatile {}

  __host__ __device__ operator T() const volatile { return load(); }
  __host__ __device__ T operator++(int) const volatile { return fetch_add(1); }
  __host__ __device__ T operator--(int) const volatile { return fetch_sub(1); }
  __host__ __device__ T operator++() const volatile { return *this += 1; }
  __host__ __device__ T operator--() const volatile { return *this -= 1; }
  __host__ __device__ T operator+=(difference_type step) const volatile {
    return fetch_add(step) + step;
  }
  __host__ __device__ T operator-=(difference_type step) const volatile {
    return fetch_sub(step) - step;
  }
  __host__ __device__ T operator&=(T value) const volatile { return fetch_and(value) & value; }
  __host__ __device__ T operator|=(T value) const volatile { return fetch_or(value) | value; }
  __host__ __device__ T operator^=(T value) const volatile { return fetch_xor(value) ^ value; }

private:
  // Any value moves as an integer of its size.
  using Bits = std::conditional_t<
      std::is_integral_v<T>, T,
      std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, uint8_t, uint16_t>,
                         std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;
  __host__ __device__ Bits *bits() const volatile { return (Bits *)this->address(); }
  template <typename To, typename From> __host__ __device__ static To as(From value) {
    return __builtin_bit_cast(To, value);
  }
  template <typename Change>
  __host__ __device__ T update(Change change, memory_order order) const volatile {
    T old = load(memory_order_relaxed);
    while (!compare_exchange_strong(old, change(old), order)) {
    }
    return old;
  }
};
#undef GPUPORT_ATOMIC

//@ libcu::atomic
// As in libcu++, it takes at least four bytes.
template <typename T> struct alignas(sizeof(T) < 4 ? 4 : sizeof(T)) OwnValue {
  OwnValue() = default;
  constexpr OwnValue(T value) : value(value) {}
  OwnValue(const OwnValue &) = delete;
  __host__ __device__ T *address() const volatile { return const_cast<T *>(&value); }
  T value;
};
template <typename T, thread_scope Scope = thread_scope_system>
struct atomic : AtomicOperations<T, Scope, OwnValue<T>> {
  atomic() = default;
  constexpr atomic(T value) : AtomicOperations<T, Scope, OwnValue<T>>(value) {}
  __host__ __device__ T operator=(T value) { return this->store(value), value; }
  __host__ __device__ T operator=(T value) volatile { return this->store(value), value; }
};

//@ libcu::atomic_ref
template <typename T> struct OthersValue {
  constexpr OthersValue(const volatile T &value) : place(const_cast<T *>(&value)) {}
  __host__ __device__ T *address() const volatile { return place; }
  T *place;
};
template <typename T, thread_scope Scope = thread_scope_system>
struct atomic_ref : AtomicOperations<std::remove_cv_t<T>, Scope, OthersValue<std::remove_cv_t<T>>> {
  constexpr explicit atomic_ref(T &value) : atomic_ref::AtomicOperations(value) {}
  atomic_ref(const atomic_ref &) = default;
  __host__ __device__ std::remove_cv_t<T> operator=(T value) const {
    return this->store(value), value;
  }
};

//@ libcu::std::atomic
template <typename T> struct atomic : libcu::atomic<T> {
  using libcu::atomic<T>::atomic;
  using libcu::atomic<T>::operator=;
};

//@ libcu::std::atomic_ref
template <typename T> struct atomic_ref : libcu::atomic_ref<T> {
  constexpr explicit atomic_ref(T &value) : libcu::atomic_ref<T>(value) {}
  using libcu::atomic_ref<T>::operator=;
};

//@ libcu::std::atomic_int libcu::std::atomic_bool libcu::std::atomic_uint libcu::std::atomic_long libcu::std::atomic_ulong libcu::std::atomic_llong libcu::std::atomic_ullong libcu::std::atomic_size_t libcu::std::atomic_int32_t libcu::std::atomic_uint32_t libcu::std::atomic_int64_t libcu::std::atomic_uint64_t
using atomic_bool = atomic<bool>;
using atomic_int = atomic<int>;
using atomic_uint = atomic<unsigned>;
using atomic_long = atomic<long>;
using atomic_ulong = atomic<unsigned long>;
using atomic_llong = atomic<long long>;
using atomic_ullong = atomic<unsigned long long>;
using atomic_size_t = atomic<size_t>;
using atomic_int32_t = atomic<int32_t>;
using atomic_uint32_t = atomic<uint32_t>;
using atomic_int64_t = atomic<int64_t>;
using atomic_uint64_t = atomic<uint64_t>;

//@ libcu::std::atomic_flag
#include <atomic>
struct atomic_flag {
  atomic_flag() = default;
  constexpr atomic_flag(bool set) : state(set) {}
  __host__ __device__ bool test(memory_order order = memory_order_seq_cst) const {
    return state.load(order);
  }
  __host__ __device__ bool test_and_set(memory_order order = memory_order_seq_cst) {
    return state.exchange(1, order);
  }
  __host__ __device__ void clear(memory_order order = memory_order_seq_cst) {
    state.store(0, order);
  }
  __host__ __device__ void wait(bool old, memory_order order = memory_order_seq_cst) const {
    state.wait(old, order);
  }
  __host__ __device__ void notify_one() {}
  __host__ __device__ void notify_all() {}
  libcu::atomic<unsigned> state;
};

//@ libcu::std::atomic_load libcu::std::atomic_load_explicit
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_load(Atomic *cell, Rest... rest) {
  return cell->load(rest...);
}
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_load_explicit(Atomic *cell, Rest... rest) {
  return cell->load(rest...);
}

//@ libcu::std::atomic_store libcu::std::atomic_store_explicit
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_store(Atomic *cell, Rest... rest) {
  return cell->store(rest...);
}
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_store_explicit(Atomic *cell, Rest... rest) {
  return cell->store(rest...);
}

//@ libcu::std::atomic_exchange libcu::std::atomic_exchange_explicit
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_exchange(Atomic *cell, Rest... rest) {
  return cell->exchange(rest...);
}
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_exchange_explicit(Atomic *cell, Rest... rest) {
  return cell->exchange(rest...);
}

//@ libcu::std::atomic_compare_exchange_strong libcu::std::atomic_compare_exchange_strong_explicit
template <typename Atomic, typename T, typename... Rest>
__host__ __device__ auto atomic_compare_exchange_strong(Atomic *cell, T *expected, Rest... rest) {
  return cell->compare_exchange_strong(*expected, rest...);
}
template <typename Atomic, typename T, typename... Rest>
__host__ __device__ auto atomic_compare_exchange_strong_explicit(Atomic *cell, T *expected,
                                                                 Rest... rest) {
  return cell->compare_exchange_strong(*expected, rest...);
}

//@ libcu::std::atomic_compare_exchange_weak libcu::std::atomic_compare_exchange_weak_explicit
template <typename Atomic, typename T, typename... Rest>
__host__ __device__ auto atomic_compare_exchange_weak(Atomic *cell, T *expected, Rest... rest) {
  return cell->compare_exchange_weak(*expected, rest...);
}
template <typename Atomic, typename T, typename... Rest>
__host__ __device__ auto atomic_compare_exchange_weak_explicit(Atomic *cell, T *expected,
                                                               Rest... rest) {
  return cell->compare_exchange_weak(*expected, rest...);
}

//@ libcu::std::atomic_fetch_add libcu::std::atomic_fetch_add_explicit
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_add(Atomic *cell, Rest... rest) {
  return cell->fetch_add(rest...);
}
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_add_explicit(Atomic *cell, Rest... rest) {
  return cell->fetch_add(rest...);
}

//@ libcu::std::atomic_fetch_sub libcu::std::atomic_fetch_sub_explicit
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_sub(Atomic *cell, Rest... rest) {
  return cell->fetch_sub(rest...);
}
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_sub_explicit(Atomic *cell, Rest... rest) {
  return cell->fetch_sub(rest...);
}

//@ libcu::std::atomic_fetch_and libcu::std::atomic_fetch_and_explicit
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_and(Atomic *cell, Rest... rest) {
  return cell->fetch_and(rest...);
}
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_and_explicit(Atomic *cell, Rest... rest) {
  return cell->fetch_and(rest...);
}

//@ libcu::std::atomic_fetch_or libcu::std::atomic_fetch_or_explicit
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_or(Atomic *cell, Rest... rest) {
  return cell->fetch_or(rest...);
}
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_or_explicit(Atomic *cell, Rest... rest) {
  return cell->fetch_or(rest...);
}

//@ libcu::std::atomic_fetch_xor libcu::std::atomic_fetch_xor_explicit
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_xor(Atomic *cell, Rest... rest) {
  return cell->fetch_xor(rest...);
}
template <typename Atomic, typename... Rest>
__host__ __device__ auto atomic_fetch_xor_explicit(Atomic *cell, Rest... rest) {
  return cell->fetch_xor(rest...);
}

//@ libcu::atomic_thread_fence
__host__ __device__ inline void atomic_thread_fence(memory_order order,
                                                    thread_scope scope = thread_scope_system) {
#ifdef __HIP_DEVICE_COMPILE__
  if (order != memory_order_relaxed)
    scope == thread_scope_system   ? __threadfence_system()
    : scope == thread_scope_device ? __threadfence()
                                   : __threadfence_block();
#else
  (void)scope;
  __atomic_thread_fence(order);
#endif
}

//@ libcu::std::atomic_thread_fence
using libcu::atomic_thread_fence;
