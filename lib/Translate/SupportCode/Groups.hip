// Cooperative groups within a warp. HIP's own span 64 lanes, return 64-bit
// masks, and lack reduce, scan and labeled_partition.

//@ groups
#include <hip/hip_cooperative_groups.h>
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
};

struct grid_group {
  using count = unsigned long long;
  __device__ bool is_valid() const { return cooperative_groups::this_grid().is_valid(); }
  __device__ void sync() const { cooperative_groups::this_grid().sync(); }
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

template <unsigned Size, typename Parent = void> struct thread_block_tile : coalesced_group {
  static_assert(Size <= 32, "a tile of more than one warp has no port");
  __device__ thread_block_tile(unsigned index, unsigned count)
      : coalesced_group(~0u >> (32 - Size) << (lane_id() / Size * Size), index, count) {}
  template <typename Other>
  __device__ thread_block_tile(const thread_block_tile<Size, Other> &tile)
      : coalesced_group(tile) {}
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ static unsigned thread_rank() { return lane_id() % Size; }
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }
__device__ inline thread_block_tile<1> this_thread() { return {0, 1}; }
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(activemask()); }
template <typename Group> __device__ void sync(const Group &group) { group.sync(); }
template <typename Group> __device__ void synchronize(const Group &group) { group.sync(); }
template <typename Group> __device__ auto thread_rank(const Group &group) {
  return group.thread_rank();
}
template <typename Group> __device__ auto group_size(const Group &group) { return group.size(); }

template <unsigned Size, typename Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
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

//@ group_collectives
namespace groups {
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
template <typename T, typename Combine>
__device__ T reduce(const coalesced_group &group, T value, Combine combine) {
  if (group.size() & (group.size() - 1))
    return group.shfl(groups::inclusive_scan(group, value, combine), group.size() - 1);
  for (unsigned step = group.size() / 2; step > 0; step /= 2)
    value = combine(value, group.shfl_xor(value, step));
  return value;
}
} // namespace groups

//@ group_copies
namespace groups {
// The copy is made at once, so waiting for it only has to meet the group.
template <typename Group>
__device__ void memcpy_async(const Group &group, void *to, const void *from, size_t bytes) {
  for (size_t i = group.thread_rank(); i < bytes; i += group.size())
    ((char *)to)[i] = ((const char *)from)[i];
}
template <typename Group, typename T>
__device__ void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
  groups::memcpy_async(group, to, from, sizeof(T) * (room < count ? room : count));
}
template <typename Group> __device__ void wait(const Group &group) { group.sync(); }
template <unsigned, typename Group> __device__ void wait_prior(const Group &group) { group.sync(); }
} // namespace groups
