// The barriers, latches, semaphores and pipelines of libcu++.
//
// AMD's GPUs have only the barrier of a whole block, so the waits here poll memory. An asynchronous
// copy is made at once, which is one of the moments that CUDA may choose.

//@ libcu::barrier
struct NoCompletion {
  __host__ __device__ void operator()() const {}
};
template <thread_scope Scope, typename Completion = NoCompletion> class barrier {
  // One word holds the arrivals that are pending, above them those expected, and the phase on top.
  static constexpr uint64_t one_expected = 1ull << 32, phase = 1ull << 63;
  uint64_t word;
  [[no_unique_address]] Completion completion;
  __host__ __device__ auto state() const { return atomic_ref<const uint64_t, Scope>(word); }
  __host__ __device__ uint64_t subtract(uint64_t change) {
    uint64_t left = state().fetch_sub(change, memory_order_acq_rel) - change;
    if (left % one_expected == 0) {
      completion();
      state().fetch_add(phase + left % phase / one_expected, memory_order_release);
    }
#if defined(__HIP_DEVICE_COMPILE__) && defined(__HIP_PLATFORM_AMD__)
    __builtin_amdgcn_wave_barrier(); // The last lane ends the phase before the others poll.
#endif
    return left & phase;
  }

public:
  using arrival_token = uint64_t;
  barrier() = default;
  barrier(const barrier &) = delete;
  constexpr barrier(ptrdiff_t count, Completion completion = Completion())
      : word(count * (one_expected + 1)), completion(completion) {}
  friend __host__ __device__ void init(barrier *gate, ptrdiff_t count,
                                       Completion completion = Completion()) {
    gate->word = count * (one_expected + 1);
    if constexpr (!std::is_empty_v<Completion>)
      __builtin_memcpy((void *)&gate->completion, &completion, sizeof completion);
  }
  static constexpr ptrdiff_t max() {
    return Scope == thread_scope_block ? (1 << 20) - 1 : INT32_MAX;
  }
  __host__ __device__ arrival_token arrive(ptrdiff_t count = 1) { return subtract(count); }
  __host__ __device__ void arrive_and_drop() { subtract(one_expected + 1); }
  __host__ __device__ void arrive_and_wait() { wait(arrive()); }
  __host__ __device__ bool try_wait(arrival_token token) const {
    return (state().load(memory_order_acquire) & phase) != token;
  }
  __host__ __device__ void wait(arrival_token token) const {
    while (!try_wait(token))
      pause_briefly();
  }
  __host__ __device__ bool try_wait_parity(bool odd) const { return try_wait(odd ? phase : 0); }
  __host__ __device__ void wait_parity(bool odd) const { wait(odd ? phase : 0); }
};

//@ libcu::std::barrier
template <typename Completion = NoCompletion>
using barrier = libcu::barrier<thread_scope_system, Completion>;

//@ libcu::latch
template <thread_scope Scope> class latch {
  atomic<ptrdiff_t, Scope> left;

public:
  constexpr latch(ptrdiff_t count) : left(count) {}
  __host__ __device__ void count_down(ptrdiff_t count = 1) {
    left.fetch_sub(count, memory_order_release);
  }
  __host__ __device__ bool try_wait() const { return left.load(memory_order_acquire) == 0; }
  __host__ __device__ void wait() const {
    while (!try_wait())
      pause_briefly();
  }
  __host__ __device__ void arrive_and_wait(ptrdiff_t count = 1) { count_down(count), wait(); }
};

//@ libcu::std::latch
using latch = libcu::latch<thread_scope_system>;

//@ libcu::counting_semaphore libcu::binary_semaphore
template <thread_scope Scope, ptrdiff_t Most = INT32_MAX> class counting_semaphore {
  atomic<int, Scope> permits;

public:
  constexpr counting_semaphore(ptrdiff_t count = 0) : permits(count) {}
  static constexpr ptrdiff_t max() { return Most; }
  __host__ __device__ void release(ptrdiff_t count = 1) {
    permits.fetch_add(count, memory_order_release);
  }
  __host__ __device__ bool try_acquire() {
    for (int seen = permits.load(memory_order_relaxed); seen > 0;)
      if (permits.compare_exchange_strong(seen, seen - 1, memory_order_acquire))
        return true;
    return false;
  }
  __host__ __device__ void acquire() {
    while (!try_acquire())
      pause_briefly();
  }
};
template <thread_scope Scope> using binary_semaphore = counting_semaphore<Scope, 1>;

//@ libcu::std::counting_semaphore libcu::std::binary_semaphore
template <ptrdiff_t Most = INT32_MAX>
using counting_semaphore = libcu::counting_semaphore<thread_scope_system, Most>;
using binary_semaphore = counting_semaphore<1>;

//@ libcu::pipeline libcu::make_pipeline libcu::pipeline_role libcu::pipeline_shared_state libcu::pipeline_consumer_wait_prior libcu::pipeline_producer_commit
enum class pipeline_role { producer, consumer };
template <thread_scope Scope> struct PipelineStage {
  barrier<Scope> filled, emptied;
};
template <thread_scope Scope, uint8_t Stages> struct pipeline_shared_state {
  PipelineStage<Scope> stages[Stages];
  atomic<unsigned, Scope> members;
};
template <thread_scope Scope> class pipeline {
  PipelineStage<Scope> *stages;
  atomic<unsigned, Scope> *members;
  // The places run through the stages twice, which tells a barrier's phase.
  unsigned count, head = 0, tail = 0;

public:
  template <typename Group, uint8_t Stages>
  __host__ __device__ pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state,
                               size_t producers, size_t consumers)
      : stages(state->stages), members(&state->members), count(Stages) {
    if (group.thread_rank() == 0) {
      for (PipelineStage<Scope> &stage : state->stages)
        init(&stage.filled, producers), init(&stage.emptied, consumers);
      members->store(group.size(), memory_order_relaxed);
    }
    group.sync();
  }
  __host__ __device__ pipeline(pipeline &&other)
      : stages(other.stages), members(std::exchange(other.members, nullptr)), count(other.count),
        head(other.head), tail(other.tail) {}
  __host__ __device__ ~pipeline() { quit(); }
  __host__ __device__ bool quit() {
    return members && std::exchange(members, nullptr)->fetch_sub(1) == 1;
  }
  __host__ __device__ void producer_acquire() {
    stages[head % count].emptied.wait_parity(head < count);
  }
  __host__ __device__ void producer_commit() {
    stages[head % count].filled.arrive();
    head = (head + 1) % (2 * count);
  }
  __host__ __device__ void consumer_wait() {
    stages[tail % count].filled.wait_parity(tail >= count);
  }
  __host__ __device__ void consumer_release() {
    stages[tail % count].emptied.arrive();
    tail = (tail + 1) % (2 * count);
  }
};
// One thread has nothing to wait for.
template <> class pipeline<thread_scope_thread> {
public:
  __host__ __device__ bool quit() { return true; }
  __host__ __device__ void producer_acquire() {}
  __host__ __device__ void producer_commit() {}
  __host__ __device__ void consumer_wait() {}
  __host__ __device__ void consumer_release() {}
};
__host__ __device__ inline pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <typename Group, thread_scope Scope, uint8_t Stages>
__host__ __device__ pipeline<Scope> make_pipeline(const Group &group,
                                                  pipeline_shared_state<Scope, Stages> *state) {
  return pipeline<Scope>(group, state, group.size(), group.size());
}
template <typename Group, thread_scope Scope, uint8_t Stages>
__host__ __device__ pipeline<Scope>
make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state, size_t producers) {
  return pipeline<Scope>(group, state, producers, group.size() - producers);
}
template <typename Group, thread_scope Scope, uint8_t Stages>
__host__ __device__ pipeline<Scope>
make_pipeline(const Group &group, pipeline_shared_state<Scope, Stages> *state, pipeline_role role) {
  if (group.thread_rank() == 0)
    state->members.store(0, memory_order_relaxed);
  group.sync();
  state->members.fetch_add(role == pipeline_role::producer, memory_order_relaxed);
  group.sync();
  return libcu::make_pipeline(group, state, group.thread_rank() ? 0 : state->members.load());
}
template <uint8_t>
__host__ __device__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &) {}
template <typename Barrier>
__host__ __device__ void pipeline_producer_commit(pipeline<thread_scope_thread> &, Barrier &) {}

//@ libcu::aligned_size_t
template <size_t Alignment> struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;
  constexpr explicit aligned_size_t(size_t value) : value(value) {}
  constexpr operator size_t() const { return value; }
};

//@ copy_share
template <size_t Width>
__host__ __device__ bool copy_pieces(void *to, const void *from, size_t bytes, size_t rank,
                                     size_t threads) {
  if ((size_t(to) | size_t(from) | bytes) % Width)
    return false;
  for (size_t at = rank * Width; at < bytes; at += threads * Width)
    __builtin_memcpy(__builtin_assume_aligned((char *)to + at, Width),
                     __builtin_assume_aligned((const char *)from + at, Width), Width);
  return true;
}
// Copies the share of one of `threads` threads, in the widest pieces that fit.
__host__ __device__ inline void copy_share(void *to, const void *from, size_t bytes, size_t rank,
                                           size_t threads) {
  if (!copy_pieces<16>(to, from, bytes, rank, threads) &&
      !copy_pieces<4>(to, from, bytes, rank, threads))
    copy_pieces<1>(to, from, bytes, rank, threads);
}

//@ libcu::memcpy_async libcu::async_contract_fulfillment
// The copy is made at once, so the barrier or pipeline has only threads to wait for.
enum class async_contract_fulfillment { none, async };
template <typename Group, typename Awaited>
__host__ __device__ auto memcpy_async(const Group &group, void *to, const void *from, size_t bytes,
                                      Awaited &) {
  copy_share(to, from, bytes, group.thread_rank(), group.size());
  return async_contract_fulfillment::none;
}
template <typename Awaited>
__host__ __device__ auto memcpy_async(void *to, const void *from, size_t bytes, Awaited &) {
  copy_share(to, from, bytes, 0, 1);
  return async_contract_fulfillment::none;
}
