// What hipCUB does over the wavefront, for warps of 32.

//@ WarpReduce
#include <hipcub/hipcub.hpp>
// Spans 32 lanes unless told otherwise, as CUB's does.
template <typename T, int Lanes = 32> using WarpReduce = hipcub::WarpReduce<T, Lanes>;

//@ WarpScan
#include <hipcub/hipcub.hpp>
// Spans 32 lanes unless told otherwise, as CUB's does.
template <typename T, int Lanes = 32> using WarpScan = hipcub::WarpScan<T, Lanes>;

//@ WarpExchange
#include <hipcub/hipcub.hpp>
// Spans 32 lanes unless told otherwise, as CUB's does.
template <typename T, int Items, int Lanes = 32>
using WarpExchange = hipcub::WarpExchange<T, Items, Lanes>;

//@ WarpMergeSort
#include <hipcub/hipcub.hpp>
// Spans 32 lanes unless told otherwise, as CUB's does.
template <typename Key, int Items, int Lanes = 32, typename Value = hipcub::NullType>
using WarpMergeSort = hipcub::WarpMergeSort<Key, Items, Lanes, Value>;

//@ WarpLoad
#include <hipcub/hipcub.hpp>
// Spans 32 lanes unless told otherwise, as CUB's does.
template <typename T, int Items, hipcub::WarpLoadAlgorithm Way = hipcub::WARP_LOAD_DIRECT,
          int Lanes = 32>
using WarpLoad = hipcub::WarpLoad<T, Items, Way, Lanes>;

//@ WarpStore
#include <hipcub/hipcub.hpp>
// Spans 32 lanes unless told otherwise, as CUB's does.
template <typename T, int Items, hipcub::WarpStoreAlgorithm Way = hipcub::WARP_STORE_DIRECT,
          int Lanes = 32>
using WarpStore = hipcub::WarpStore<T, Items, Way, Lanes>;

//@ BlockLoad
#include <hipcub/hipcub.hpp>
// hipCUB transposes by warps only in blocks of whole wavefronts. The other way gives the same items.
template <typename T, int X, int Items, hipcub::BlockLoadAlgorithm Way = hipcub::BLOCK_LOAD_DIRECT,
          int Y = 1, int Z = 1>
using BlockLoad = hipcub::BlockLoad<T, X, Items,
                                   X * Y * Z % 64 != 0 && Way == hipcub::BLOCK_LOAD_WARP_TRANSPOSE
                                       ? hipcub::BLOCK_LOAD_TRANSPOSE
                                       : Way,
                                   Y, Z>;

//@ BlockStore
#include <hipcub/hipcub.hpp>
// hipCUB transposes by warps only in blocks of whole wavefronts. The other way gives the same items.
template <typename T, int X, int Items, hipcub::BlockStoreAlgorithm Way = hipcub::BLOCK_STORE_DIRECT,
          int Y = 1, int Z = 1>
using BlockStore = hipcub::BlockStore<T, X, Items,
                                   X * Y * Z % 64 != 0 && Way == hipcub::BLOCK_STORE_WARP_TRANSPOSE
                                       ? hipcub::BLOCK_STORE_TRANSPOSE
                                       : Way,
                                   Y, Z>;

//@ striped_index
// Where a thread's item lies when each warp of 32 takes its items in stripes.
__device__ inline int striped_index(int thread, int item, int items) {
  return thread / 32 * 32 * items + item * 32 + thread % 32;
}

//@ LoadDirectWarpStriped
template <typename T, int Items, typename Iterator>
__device__ void LoadDirectWarpStriped(int thread, Iterator from, T (&items)[Items],
                                      int valid = __INT_MAX__) {
  for (int i = 0; i < Items; ++i)
    if (striped_index(thread, i, Items) < valid)
      items[i] = from[striped_index(thread, i, Items)];
}
template <typename T, typename Default, int Items, typename Iterator>
__device__ void LoadDirectWarpStriped(int thread, Iterator from, T (&items)[Items], int valid,
                                      Default beyond) {
  for (T &item : items)
    item = beyond;
  gpuport::LoadDirectWarpStriped(thread, from, items, valid);
}

//@ StoreDirectWarpStriped
template <typename T, int Items, typename Iterator>
__device__ void StoreDirectWarpStriped(int thread, Iterator to, T (&items)[Items],
                                       int valid = __INT_MAX__) {
  for (int i = 0; i < Items; ++i)
    if (striped_index(thread, i, Items) < valid)
      to[striped_index(thread, i, Items)] = items[i];
}
