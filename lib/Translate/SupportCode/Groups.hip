// Cooperative groups within a warp. HIP's own span 64 lanes, return 64-bit
// masks, and lack reduce, scan and labeled_partition.

//@ groups
#include <hip/hip_cooperative_groups.h>
#include <type_traits>
namespace groups {
// A whole block, or some lanes of one warp of 32.
class thread_group {
public:
  __device__ explicit thread_group(unsigned lanes) : lanes(lanes) {}
  __device__ unsigned size() const {
    return lanes ? __popc(lanes) : blockDim.x * blockDim.y * blockDim.z;
  }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned thread_rank() const {
    return lanes ? __popc(lanes & ((1u << lane_id()) - 1))
                 : threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  }
  __device__ void sync() const { lanes ? syncwarp(lanes) : __syncthreads(); }
  unsigned lanes; // zero for the block
};

struct thread_block : thread_group {
  __device__ thread_block() : thread_group(0) {}
  __device__ static void sync() { __syncthreads(); }
  __device__ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ static dim3 group_dim() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  __device__ static dim3 dim_threads() { return group_dim(); }
  // Every thread must both arrive and wait, so the wait can be the whole barrier.
  struct arrival_token {};
  __device__ static arrival_token barrier_arrive() { return {}; }
  __device__ static void barrier_wait(arrival_token) { sync(); }
};

struct grid_group {
  using count = unsigned long long;
  __device__ bool is_valid() const { return cooperative_groups::this_grid().is_valid(); }
  __device__ void sync() const { cooperative_groups::this_grid().sync(); }
  using arrival_token = unsigned;
  __device__ static arrival_token barrier_arrive() { return 0; }
  __device__ void barrier_wait(arrival_token) const { sync(); }
  __device__ static dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  __device__ static dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
  __device__ static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  __device__ static dim3 group_dim() { return dim_blocks(); }
  __device__ static dim3 block_index() { return thread_block::group_index(); }
  __device__ static count num_blocks() { return count(gridDim.x) * gridDim.y * gridDim.z; }
  __device__ static count block_rank() {
    return blockIdx.x + gridDim.x * (blockIdx.y + count(gridDim.y) * blockIdx.z);
  }
  __device__ static count size() { return num_blocks() * thread_block().size(); }
  __device__ static count num_threads() { return size(); }
  __device__ static count thread_rank() {
    return block_rank() * thread_block().size() + thread_block().thread_rank();
  }
};

// Lanes of one warp, which name each other by rank.
class coalesced_group : public thread_group {
public:
  __device__ explicit coalesced_group(unsigned lanes, unsigned index = 0, unsigned count = 1)
      : thread_group(lanes), index(index), count(count) {}
  __device__ void sync() const { syncwarp(lanes); }
  __device__ unsigned meta_group_rank() const { return index; }
  __device__ unsigned meta_group_size() const { return count; }
  template <typename T> __device__ T shfl(T value, unsigned rank) const {
    return shfl_sync(lanes, value, lane_of(rank % size()));
  }
  template <typename T> __device__ T shfl_down(T value, unsigned delta) const {
    return shfl(value, thread_rank() + (thread_rank() + delta < size() ? delta : 0));
  }
  template <typename T> __device__ T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
  }
  template <typename T> __device__ T shfl_xor(T value, unsigned bits) const {
    return shfl(value, thread_rank() ^ bits);
  }
  __device__ int any(int predicate) const { return any_sync(lanes, predicate); }
  __device__ int all(int predicate) const { return all_sync(lanes, predicate); }
  __device__ unsigned ballot(int predicate) const { return by_rank(ballot_sync(lanes, predicate)); }
  template <typename T> __device__ unsigned match_any(T value) const {
    return by_rank(match_any_sync(lanes, value));
  }
  template <typename T> __device__ unsigned match_all(T value, int &agreed) const {
    return by_rank(match_all_sync(lanes, value, &agreed));
  }

private:
  __device__ int lane_of(unsigned rank) const {
    unsigned rest = lanes;
    bool adjacent = (rest & (rest + (rest & -rest))) == 0;
    for (; !adjacent && rank > 0; --rank)
      rest &= rest - 1;
    return __ffs(rest) - 1 + rank;
  }
  __device__ unsigned by_rank(unsigned chosen) const {
    unsigned ranks = 0;
    for (unsigned rest = lanes, bit = 1; rest; rest &= rest - 1, bit <<= 1)
      ranks |= chosen & rest & -rest ? bit : 0;
    return ranks;
  }
  unsigned index, count;
};

template <unsigned Size> struct tile_of_lanes : coalesced_group {
  template <typename Parent>
  __device__ tile_of_lanes(const Parent &, unsigned index, unsigned count)
      : coalesced_group(~0u >> (32 - Size) << (lane_id() / Size * Size), index, count) {}
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static unsigned thread_rank() { return lane_id() % Size; }
  template <typename T> __device__ T shfl(T value, int rank) const {
    return shfl_sync(lanes, value, rank, Size);
  }
  template <typename T> __device__ T shfl_down(T value, unsigned delta) const {
    return shfl_down_sync(lanes, value, delta, Size);
  }
  template <typename T> __device__ T shfl_up(T value, unsigned delta) const {
    return shfl_up_sync(lanes, value, delta, Size);
  }
  template <typename T> __device__ T shfl_xor(T value, unsigned bits) const {
    return shfl_xor_sync(lanes, value, bits, Size);
  }
};
template <unsigned Size> class tile_of_warps; // defined where one is made
template <unsigned Size>
using any_tile =
    typename std::conditional<Size <= 32, tile_of_lanes<Size>, tile_of_warps<Size>>::type;
template <unsigned Size, typename Parent = void> struct thread_block_tile : any_tile<Size> {
  __device__ explicit thread_block_tile(const any_tile<Size> &tile) : any_tile<Size>(tile) {}
  template <typename Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other> &tile) : any_tile<Size>(tile) {}
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_block_tile<1> this_thread() {
  return thread_block_tile<1>({thread_block(), 0, 1});
}
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(activemask()); }
template <typename Group> __device__ void sync(const Group &group) { group.sync(); }
template <typename Group> __device__ void synchronize(const Group &group) { group.sync(); }
template <typename Group> __device__ auto thread_rank(const Group &group) {
  return group.thread_rank();
}
template <typename Group> __device__ auto group_size(const Group &group) { return group.size(); }

template <unsigned Size, typename Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(
      {parent, parent.thread_rank() / Size, (parent.size() + Size - 1) / Size});
}
__device__ inline coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  unsigned index = parent.thread_rank() / size;
  unsigned lanes = match_any_sync(parent.lanes ? parent.lanes : activemask(), index);
  return coalesced_group(lanes, index, (parent.size() + size - 1) / size);
}
template <typename T>
__device__ coalesced_group labeled_partition(const coalesced_group &parent, T label) {
  unsigned lanes = match_any_sync(parent.lanes, label), first = lanes & -lanes;
  unsigned firsts = ballot_sync(parent.lanes, first == 1u << lane_id());
  return coalesced_group(lanes, __popc(firsts & (first - 1)), __popc(firsts));
}
__device__ inline coalesced_group binary_partition(const coalesced_group &parent, bool side) {
  return coalesced_group(match_any_sync(parent.lanes, side), side, 2);
}
} // namespace groups

//@ groups::wide_tile
// A tile of several warps. It is whole wavefronts, so they can meet by polling shared memory.
template <unsigned Size> class tile_of_warps {
  unsigned index, count;
  __device__ static unsigned place() { return thread_block().thread_rank(); }
  __device__ static unsigned *arrivals() {
    __shared__ unsigned counts[1024 / Size];
    return counts + place() / Size;
  }

public:
  template <typename Parent>
  __device__ tile_of_warps(const Parent &parent, unsigned index, unsigned count)
      : index(index), count(count) {
    parent.sync();
    if (thread_rank() == 0)
      *arrivals() = 0;
    parent.sync();
  }
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static unsigned thread_rank() { return place() % Size; }
  __device__ unsigned meta_group_rank() const { return index; }
  __device__ unsigned meta_group_size() const { return count; }
  __device__ static void sync() {
    if (thread_block().size() == Size)
      return __syncthreads();
    __threadfence_block();
    unsigned round = atomicAdd(arrivals(), 1) / Size;
    while (*(volatile unsigned *)arrivals() / Size == round) {
    }
    __threadfence_block();
  }
  // Each warp offers the value of one lane, and each thread takes that of the warp it asks for.
  template <typename T> __device__ static T exchange(T value, unsigned lane, unsigned warp) {
    __shared__ unsigned offers[32][(sizeof(T) + 3) / 4];
    if (lane_id() == lane)
      __builtin_memcpy(offers[place() / 32], &value, sizeof(T));
    sync();
    __builtin_memcpy((void *)&value, offers[place() / Size * (Size / 32) + warp % (Size / 32)],
                     sizeof(T));
    sync();
    return value;
  }
  template <typename T> __device__ static T shfl(T value, unsigned rank) {
    return exchange(value, rank % 32, rank / 32);
  }
  __device__ static int any(int predicate) {
    return any_sync(~0u, exchange(any_sync(~0u, predicate), 0, lane_id()));
  }
  __device__ static int all(int predicate) { return !any(!predicate); }
};

//@ groups::block_tile_memory
// Tiles of several warps have shared memory of their own here.
template <unsigned = 1024> struct block_tile_memory {};
template <unsigned Most> __device__ thread_block this_thread_block(block_tile_memory<Most> &) {
  return {};
}

//@ groups::invoke_one groups::invoke_one_broadcast
template <typename Group, typename Function, typename... Arguments>
__device__ void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0)
    function(static_cast<Arguments &&>(arguments)...);
}
template <typename Group, typename Function, typename... Arguments>
__device__ auto invoke_one_broadcast(const Group &group, Function &&function,
                                     Arguments &&...arguments) {
  using T = typename std::decay<decltype(function(static_cast<Arguments &&>(arguments)...))>::type;
  struct Bytes {
    alignas(T) char all[sizeof(T)];
  } result = {};
  if (group.thread_rank() == 0)
    result = __builtin_bit_cast(Bytes, function(static_cast<Arguments &&>(arguments)...));
  return __builtin_bit_cast(T, group.shfl(result, 0));
}

//@ groups::group_collectives groups::inclusive_scan
template <typename T> struct plus {
  __device__ T operator()(T a, T b) const { return a + b; }
};
template <typename T> struct less {
  __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};
template <typename T> struct greater {
  __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};
template <typename T> struct bit_and {
  __device__ T operator()(T a, T b) const { return a & b; }
};
template <typename T> struct bit_or {
  __device__ T operator()(T a, T b) const { return a | b; }
};
template <typename T> struct bit_xor {
  __device__ T operator()(T a, T b) const { return a ^ b; }
};

// These combine the values in the order in which CUDA does, so that floats round alike.
template <typename T, typename Combine = plus<T>>
__device__ T inclusive_scan(const coalesced_group &group, T value, Combine combine = {}) {
  for (unsigned step = 1; step < group.size(); step *= 2) {
    T earlier = group.shfl_up(value, step);
    if (step <= group.thread_rank())
      value = combine(value, earlier);
  }
  return value;
}
template <typename T, typename Combine = plus<T>>
__device__ T exclusive_scan(const coalesced_group &group, T value, Combine combine = {}) {
  T earlier = group.shfl_up(groups::inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}
template <unsigned Size, typename T, typename Combine>
__device__ T reduce(const tile_of_lanes<Size> &tile, T value, Combine combine) {
  for (unsigned step = Size / 2; step > 0; step /= 2)
    value = combine(value, shfl_xor_sync(tile.lanes, value, step));
  return value;
}
template <typename T, typename Combine>
__device__ T reduce(const coalesced_group &group, T value, Combine combine) {
  if (group.size() == 32)
    return groups::reduce(tile_of_lanes<32>(group, 0, 1), value, combine);
  return group.shfl(groups::inclusive_scan(group, value, combine), group.size() - 1);
}

// A tile of several warps combines the results of its warps.
template <unsigned Size, typename T, typename Combine>
__device__ T reduce(const tile_of_warps<Size> &tile, T value, Combine combine) {
  T totals =
      tile.exchange(groups::reduce(tile_of_lanes<32>(tile, 0, 1), value, combine), 0, lane_id());
  return shfl_sync(~0u, groups::reduce(tile_of_lanes<Size / 32>(tile, 0, 1), totals, combine), 0);
}
template <unsigned Size, typename T, typename Combine>
__device__ T earlier_warps(const tile_of_warps<Size> &tile, T scanned, Combine combine) {
  T totals = tile.exchange(scanned, 31, lane_id());
  return shfl_sync(~0u,
                   groups::inclusive_scan(tile_of_lanes<Size / 32>(tile, 0, 1), totals, combine),
                   tile.thread_rank() / 32 - 1);
}
template <unsigned Size, typename T, typename Combine = plus<T>>
__device__ T inclusive_scan(const tile_of_warps<Size> &tile, T value, Combine combine = {}) {
  value = groups::inclusive_scan(tile_of_lanes<32>(tile, 0, 1), value, combine);
  T earlier = earlier_warps(tile, value, combine);
  return tile.thread_rank() < 32 ? value : combine(value, earlier);
}
template <unsigned Size, typename T, typename Combine = plus<T>>
__device__ T exclusive_scan(const tile_of_warps<Size> &tile, T value, Combine combine = {}) {
  value = groups::inclusive_scan(tile_of_lanes<32>(tile, 0, 1), value, combine);
  T earlier = earlier_warps(tile, value, combine);
  value = shfl_up_sync(~0u, value, 1);
  if (tile.thread_rank() < 32)
    return lane_id() == 0 ? T{} : value;
  return lane_id() == 0 ? earlier : combine(value, earlier);
}

//@ groups::reduce_store_async groups::reduce_update_async groups::inclusive_scan_update groups::exclusive_scan_update
// Combines `value` into one of libcu++'s atomics, and gives what that held.
template <typename Atomic, typename T, typename Combine>
__device__ T update_atomic(Atomic &total, T value, Combine combine) {
  T old = total.load(libcu::memory_order_relaxed);
  while (!total.compare_exchange_weak(old, combine(old, value), libcu::memory_order_relaxed)) {
  }
  return old;
}
template <typename Atomic, typename T> __device__ T update_atomic(Atomic &total, T value, plus<T>) {
  return total.fetch_add(value, libcu::memory_order_relaxed);
}
template <typename Group, typename Atomic, typename T, typename Combine>
__device__ void reduce_update_async(const Group &group, Atomic &&total, T value, Combine combine) {
  value = groups::reduce(group, value, combine);
  if (group.thread_rank() == 0)
    update_atomic(total, value, combine);
}
template <typename Group, typename Atomic, typename T, typename Combine>
__device__ void reduce_store_async(const Group &group, Atomic &&total, T value, Combine combine) {
  value = groups::reduce(group, value, combine);
  if (group.thread_rank() == 0)
    total.store(value, libcu::memory_order_relaxed);
}
template <typename Group, typename T, typename Combine>
__device__ void reduce_store_async(const Group &group, T *total, T value, Combine combine) {
  value = groups::reduce(group, value, combine);
  if (group.thread_rank() == 0)
    *total = value;
}
// What the atomic held before the last thread combined the group's total into it.
template <typename Group, typename Atomic, typename T, typename Combine>
__device__ T scan_start(const Group &group, Atomic &total, T scanned, Combine combine) {
  if (group.thread_rank() == group.size() - 1)
    scanned = update_atomic(total, scanned, combine);
  return group.shfl(scanned, group.size() - 1);
}
template <typename Group, typename Atomic, typename T, typename Combine = plus<T>>
__device__ T inclusive_scan_update(const Group &group, Atomic &&total, T value,
                                   Combine combine = {}) {
  value = groups::inclusive_scan(group, value, combine);
  return combine(scan_start(group, total, value, combine), value);
}
template <typename Group, typename Atomic, typename T, typename Combine = plus<T>>
__device__ T exclusive_scan_update(const Group &group, Atomic &&total, T value,
                                   Combine combine = {}) {
  T start = scan_start(group, total, groups::inclusive_scan(group, value, combine), combine);
  value = groups::exclusive_scan(group, value, combine);
  return group.thread_rank() == 0 ? start : combine(start, value);
}

//@ groups::group_copies
// The copy is made at once, so waiting for it only has to meet the group.
template <typename Group>
__device__ void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
  copy_share(to, from, bytes, group.thread_rank(), group.size());
}
template <typename Group, typename T>
__device__ void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
  groups::memcpy_async(group, to, from, sizeof(T) * (room < count ? room : count));
}
template <typename Group> __device__ void wait(const Group &group) { group.sync(); }
template <unsigned, typename Group> __device__ void wait_prior(const Group &group) { group.sync(); }
