// Each shape and type of wmma, in three warps, bit for bit and element by element.
// RUN: same-when-ported %s %t

#include "show.cuh"
#include <mma.h>

using namespace nvcuda;

template <typename T> __device__ T sample(unsigned I) {
  unsigned Hash = (I + 1) * 2654435761u;
  Hash ^= Hash >> 13;
  if constexpr (sizeof(T) == 1)
    return Hash;
  else
    return T((int(Hash % 2001) - 1000) / float(1 << Hash % 19) / 37);
}

template <int M, int N, int K, typename T, typename Sum, typename LayoutA, typename LayoutB,
          typename Element = T>
__global__ void product() {
  constexpr int Stride = 48;
  __shared__ __align__(32) T In[34 * Stride];
  __shared__ __align__(32) Sum Out[3][32 * 32];
  int Warp = threadIdx.x / warpSize;
  for (int I = threadIdx.x; I < 34 * Stride; I += blockDim.x)
    In[I] = sample<T>(I);
  for (int I = threadIdx.x % 32; I < 32 * 32; I += 32)
    Out[Warp][I] = sample<Sum>(I + Warp);
  __syncthreads();
  wmma::fragment<wmma::matrix_a, M, N, K, Element, LayoutA> A;
  nvcuda::wmma::fragment<wmma::matrix_b, M, N, K, Element, LayoutB> B;
  wmma::fragment<wmma::accumulator, M, N, K, Sum> C, D;
  wmma::fill_fragment(D, 0.0f);
  wmma::load_matrix_sync(C, Out[Warp], 32, wmma::mem_col_major);
  // The warps of one wavefront take different numbers of turns.
  for (int Turn = 0; Turn <= Warp % 2; ++Turn) {
    wmma::load_matrix_sync(A, In + Turn * 2 * Stride, Stride);
    wmma::load_matrix_sync(B, In + (Warp == 2) * 2 * Stride, Stride);
    if constexpr (!std::is_same<Element, T>::value)
      for (int I = 0; I < A.num_elements; ++I)
        A.x[I] = wmma::__float_to_tf32(A.x[I]);
    wmma::mma_sync(D, A, B, Turn ? D : C);
  }
  for (int I = 0; I < A.num_elements; ++I)
    SHOW(A.x[I]);
  for (int I = 0; I < B.num_elements; ++I)
    SHOW(B.x[I]);
  for (int I = 0; I < D.num_elements; ++I) {
    SHOW(D.x[I]);
    D.x[I] = D.x[I] + C.x[I];
  }
  wmma::store_matrix_sync(Out[Warp], D, 32, Warp ? wmma::mem_row_major : wmma::mem_col_major);
  __syncwarp();
  for (int I = threadIdx.x % 32; I < 32 * 32; I += 32)
    SHOW(Out[Warp][I]);
}

int main() {
  using wmma::col_major, wmma::row_major;
  for (auto Kernel : {product<16, 16, 16, half, float, row_major, col_major>,
                      product<16, 16, 16, half, half, col_major, row_major>,
                      product<32, 8, 16, half, float, col_major, col_major>,
                      product<8, 32, 16, half, half, row_major, row_major>,
                      product<16, 16, 16, __nv_bfloat16, float, row_major, row_major>,
                      product<32, 8, 16, signed char, int, row_major, col_major>,
                      product<16, 16, 16, unsigned char, int, col_major, row_major>,
                      product<16, 16, 8, float, float, row_major, col_major, wmma::precision::tf32>,
                      product<8, 8, 4, double, double, row_major, col_major>}) {
    Kernel<<<1, 96>>>();
    cudaDeviceSynchronize();
    printDigests();
  }
}
