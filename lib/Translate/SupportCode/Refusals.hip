// Calls that ROCm refuses, though it declares them.

//@ cudaLimitPersistingL2CacheSize cudaLimitMaxL2FetchGranularity CU_LIMIT_PERSISTING_L2_CACHE_SIZE CU_LIMIT_MAX_L2_FETCH_GRANULARITY
// The L2 cache's limits are hints that change no result, and HIP has none.
enum cache_limit {
  limitPersistingL2CacheSize,
  limitMaxL2FetchGranularity,
  CU_LIMIT_PERSISTING_L2_CACHE_SIZE = limitPersistingL2CacheSize,
  CU_LIMIT_MAX_L2_FETCH_GRANULARITY = limitMaxL2FetchGranularity
};

//@ set_limit get_limit
// ROCm's printf has no buffer to size. Limits that it lacks are kept to be read back.
inline size_t &printf_limit() {
  static size_t bytes = 8650752; // As on an H100.
  return bytes;
}
inline size_t &kept_limit(gpuport::cache_limit limit) {
  static size_t bytes[] = {0, 64};
  return bytes[limit == limitMaxL2FetchGranularity];
}
inline hipError_t set_limit(gpuport::cache_limit limit, size_t bytes) {
  return kept_limit(limit) = bytes, hipSuccess;
}
inline hipError_t get_limit(size_t *bytes, gpuport::cache_limit limit) {
  return bytes ? (*bytes = kept_limit(limit), hipSuccess) : hipErrorInvalidValue;
}
inline hipError_t set_limit(hipLimit_t limit, size_t bytes) {
  if (limit != hipLimitPrintfFifoSize)
    return hipDeviceSetLimit(limit, bytes);
  return printf_limit() = bytes, hipSuccess;
}
inline hipError_t get_limit(size_t *bytes, hipLimit_t limit) {
  if (limit != hipLimitPrintfFifoSize || !bytes)
    return hipDeviceGetLimit(bytes, limit);
  return *bytes = printf_limit(), hipSuccess;
}

//@ CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED
// What virtual memory can do, for which HIP has no attributes.
enum memory_feature {
  CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED,
  CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED,
  CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED,
  CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED
};
// ROCm shares virtual memory through file descriptors alone, and never compresses it.
inline hipError_t get_attribute(int *value, memory_feature what, int device) {
  hipError_t status =
      hipDeviceGetAttribute(value, hipDeviceAttributeVirtualMemoryManagementSupported, device);
  if (status == hipSuccess &&
      what != CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED)
    *value = 0;
  return status;
}

//@ CUmemAllocationCompType CU_MEM_ALLOCATION_COMP_NONE CU_MEM_ALLOCATION_COMP_GENERIC
// Compression is a hint that changes no result.
enum CUmemAllocationCompType { CU_MEM_ALLOCATION_COMP_NONE, CU_MEM_ALLOCATION_COMP_GENERIC };

//@ get_attribute
// ROCm gives two attributes only among a device's properties.
inline hipError_t get_attribute(int *value, hipDeviceAttribute_t what, int device) {
  bool ratio = what == hipDeviceAttributeSingleToDoublePrecisionPerfRatio;
  if (!value || (!ratio && what != hipDeviceAttributeTccDriver))
    return hipDeviceGetAttribute(value, what, device);
  hipDeviceProp_t properties;
  hipError_t status = hipGetDeviceProperties(&properties, device);
  if (status == hipSuccess)
    *value = ratio ? properties.singleToDoublePrecisionPerfRatio : properties.tccDriver;
  return status;
}

//@ cudaProfilerStart cudaProfilerStop cuProfilerStart cuProfilerStop
// These do nothing without NVIDIA's profiler, and ROCm refuses its own.
inline hipError_t profilerStart() { return hipSuccess; }
inline hipError_t profilerStop() { return hipSuccess; }
inline hipError_t cuProfilerStart() { return hipSuccess; }
inline hipError_t cuProfilerStop() { return hipSuccess; }

//@ cudaFreeAsync
// Before ROCm 7, HIP refuses to free null in a stream.
inline hipError_t freeAsync(void *memory, hipStream_t stream) {
  return memory ? hipFreeAsync(memory, stream) : hipSuccess;
}

//@ blas_compute_type
// hipBLAS refuses the compute types that trade precision for speed, and a data type in their place.
template <typename T> T blas_compute_type(T type) {
  switch (type) {
  case T::HIPBLAS_COMPUTE_16F_PEDANTIC: return T::HIPBLAS_COMPUTE_16F;
  case T::HIPBLAS_COMPUTE_32F_PEDANTIC:
  case T::HIPBLAS_COMPUTE_32F_FAST_16F:
  case T::HIPBLAS_COMPUTE_32F_FAST_16BF:
  case T::HIPBLAS_COMPUTE_32F_FAST_TF32: return T::HIPBLAS_COMPUTE_32F;
  case T::HIPBLAS_COMPUTE_64F_PEDANTIC: return T::HIPBLAS_COMPUTE_64F;
  case T::HIPBLAS_COMPUTE_32I_PEDANTIC: return T::HIPBLAS_COMPUTE_32I;
  default: return type;
  }
}
struct BlasPrecision {
  hipDataType type;
  template <typename T> operator T() const {
    switch (type) {
    case HIP_R_16F: return T::HIPBLAS_COMPUTE_16F;
    case HIP_R_64F:
    case HIP_C_64F: return T::HIPBLAS_COMPUTE_64F;
    case HIP_R_32I: return T::HIPBLAS_COMPUTE_32I;
    default: return T::HIPBLAS_COMPUTE_32F;
    }
  }
};
inline BlasPrecision blas_compute_type(hipDataType type) { return {type}; }

//@ cublasLtMatmul
#include <hipblaslt/hipblaslt.h>
// hipBLASLt wants a matrix C even where beta is 0, and no size for a missing workspace.
inline hipblasStatus_t cublasLtMatmul(hipblasLtHandle_t handle, hipblasLtMatmulDesc_t product,
                                      const void *alpha, const void *a,
                                      hipblasLtMatrixLayout_t a_layout, const void *b,
                                      hipblasLtMatrixLayout_t b_layout, const void *beta,
                                      const void *c, hipblasLtMatrixLayout_t c_layout, void *d,
                                      hipblasLtMatrixLayout_t d_layout,
                                      const hipblasLtMatmulAlgo_t *algorithm, void *workspace,
                                      size_t bytes, hipStream_t stream) {
  return hipblasLtMatmul(handle, product, alpha, a, a_layout, b, b_layout, beta, c ? c : d,
                         c && c_layout ? c_layout : d_layout, d, d_layout, algorithm, workspace,
                         workspace ? bytes : 0, stream);
}
