// cuBLASLt's product gives what it gives on an H100. The data are small whole
// numbers, so that the order of a sum cannot change it.
// RUN: gpuport run %s -DONLY_CUDA | diff %S/Inputs/blas-lt.h100 -
// The port gives the same, as far as hipBLASLt goes.
// RUN: gpuport %s -quiet-warnings -o %t.hip
// RUN: sed '/^only CUDA/,$d' %S/Inputs/blas-lt.h100 > %t.expected
// RUN: gpuport run %t.hip | diff %t.expected -

#include <cstdio>
#include <cublasLt.h>

constexpr int M = 8, N = 16, K = 24, Size = 1024;

static cublasLtHandle_t handle;

template <typename T> static T *make(int seed) {
  T *values;
  cudaMallocManaged(&values, Size * sizeof(T));
  for (int i = 0; i < Size; ++i)
    values[i] = T(float((i * seed + i / 7) % 5 - 2));
  return values;
}

struct Product {
  cudaDataType in = CUDA_R_32F, out = CUDA_R_32F, scale = CUDA_R_32F;
  cublasComputeType_t compute = CUBLAS_COMPUTE_32F;
  cublasOperation_t opA = CUBLAS_OP_N, opB = CUBLAS_OP_N;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  int batch = 1, depthOfB = K, gap = 8;
  bool searches = true, withoutC = false, misplacesBias = false, byRows = false;
};

static cublasLtMatrixLayout_t layout(const Product &p, cudaDataType type, int rows, int columns) {
  cublasLtMatrixLayout_t made;
  cublasLtMatrixLayoutCreate(&made, type, rows, columns, (p.byRows ? columns : rows) + p.gap);
  int64_t stride = 256;
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &p.batch, sizeof p.batch);
  cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride);
  if (p.byRows) {
    cublasLtOrder_t order = CUBLASLT_ORDER_ROW;
    cublasLtMatrixLayoutSetAttribute(made, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order);
  }
  return made;
}

static const char *nameOf(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS         ? "success"
         : status == CUBLAS_STATUS_INVALID_VALUE ? "invalid"
         : status == CUBLAS_STATUS_NOT_SUPPORTED ? "not supported"
                                                 : "other";
}

template <typename In = float, typename Out = In, typename Scale = float>
static void show(const char *name, Product p) {
  In *a = make<In>(3), *b = make<In>(4);
  Out *c = make<Out>(2), *d = make<Out>(1), *bias = make<Out>(6);
  Scale alpha = Scale(2.f), beta = Scale(p.withoutC ? 0.f : -1.f);
  cublasLtMatmulDesc_t product;
  cublasLtMatmulDescCreate(&product, p.compute, p.scale);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSA, &p.opA, sizeof p.opA);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSB, &p.opB, sizeof p.opB);
  cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_EPILOGUE, &p.epilogue, sizeof p.epilogue);
  if (bool(p.epilogue & CUBLASLT_EPILOGUE_BIAS) != p.misplacesBias)
    cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias);
  auto la = p.opA == CUBLAS_OP_N ? layout(p, p.in, M, K) : layout(p, p.in, K, M);
  auto lb = p.opB == CUBLAS_OP_N ? layout(p, p.in, p.depthOfB, N) : layout(p, p.in, N, p.depthOfB);
  auto lc = layout(p, p.out, M, N);

  printf("%s:", name);
  cublasLtMatmulHeuristicResult_t best = {};
  if (p.searches) {
    cublasLtMatmulPreference_t preference;
    uint64_t workspace = 0;
    int found = 0;
    cublasLtMatmulPreferenceCreate(&preference);
    cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace,
                                         sizeof workspace);
    cublasStatus_t status =
        cublasLtMatmulAlgoGetHeuristic(handle, product, la, lb, lc, lc, preference, 1, &best, &found);
    printf(" search %s, %d found;", nameOf(status), found);
    p.searches = found;
    cublasLtMatmulPreferenceDestroy(preference);
  }
  cublasStatus_t status = cublasLtMatmul(handle, product, &alpha, a, la, b, lb, &beta, p.withoutC ? nullptr : c, lc,
                                         d, lc, p.searches ? &best.algo : nullptr, nullptr, 0, 0);
  cudaDeviceSynchronize();
  double checksum = 0;
  for (int i = 0; i < Size; ++i)
    checksum += float(d[i]) * (i % 13 + 1);
  printf(" %s, first %g, checksum %g\n", nameOf(status), float(d[0]), checksum);
  for (auto each : {la, lb, lc})
    cublasLtMatrixLayoutDestroy(each);
  cublasLtMatmulDescDestroy(product);
  for (void *each : {(void *)a, (void *)b, (void *)c, (void *)d, (void *)bias})
    cudaFree(each);
}

#define SHOW(TYPES, ...) { Product p; __VA_ARGS__; TYPES(#__VA_ARGS__, p); }

int main() {
  cublasLtCreate(&handle);
  auto floats = [](const char *name, Product p) { show(name, p); };
  auto halves = [](const char *name, Product p) { p.in = p.out = CUDA_R_16F, show<__half>(name, p); };
  auto mixed = [](const char *name, Product p) { p.in = CUDA_R_16F, show<__half, float>(name, p); };
  const auto T = CUBLAS_OP_T;
  const auto bias = CUBLASLT_EPILOGUE_BIAS, relu = CUBLASLT_EPILOGUE_RELU, both = CUBLASLT_EPILOGUE_RELU_BIAS;
  const auto fast = CUBLAS_COMPUTE_32F_FAST_TF32, pedantic = CUBLAS_COMPUTE_32F_PEDANTIC;
  SHOW(floats, p.gap = 0)
  SHOW(floats, p.searches = false)
  SHOW(floats, p.opA = T)
  SHOW(floats, p.opB = T)
  SHOW(floats, p.opA = p.opB = T, p.batch = 2, p.gap = 0)
  SHOW(floats, p.epilogue = bias)
  SHOW(floats, p.epilogue = relu)
  SHOW(floats, p.epilogue = both, p.batch = 2)
  SHOW(floats, p.withoutC = true)
  SHOW(floats, p.compute = fast)
  SHOW(floats, p.compute = pedantic)
  SHOW(halves, p.opA = T)
  SHOW(halves, p.epilogue = both)
  SHOW(mixed, p.epilogue = bias)
  Product wide;
  wide.in = wide.out = wide.scale = CUDA_R_64F, wide.compute = CUBLAS_COMPUTE_64F;
  show<double, double, double>("double", wide);
#ifdef ONLY_CUDA
  puts("only CUDA");
  SHOW(floats, p.byRows = true)
  SHOW(floats, p.byRows = true, p.opA = T)
  SHOW(floats, p.byRows = true, p.epilogue = bias)
  SHOW(floats, p.byRows = true, p.epilogue = relu)
  SHOW(floats, p.depthOfB = 8)
  SHOW(floats, p.gap = -1)
  SHOW(floats, p.epilogue = bias, p.misplacesBias = true, p.searches = false)
  SHOW(floats, p.misplacesBias = true)
  SHOW(floats, p.out = CUDA_R_16F)
  Product narrow;
  narrow.in = narrow.out = narrow.scale = CUDA_R_16F, narrow.compute = CUBLAS_COMPUTE_16F;
  show<__half, __half, __half>("half scalars", narrow);

  cublasLtMatrixLayout_t matrix = layout({}, CUDA_R_32F, 3, 5);
  int64_t values[2] = {};
  size_t written = 0;
  for (size_t bytes : {0, 4, 8, 16}) {
    cublasStatus_t got = cublasLtMatrixLayoutGetAttribute(matrix, CUBLASLT_MATRIX_LAYOUT_LD, values, bytes, &written);
    cublasStatus_t set = cublasLtMatrixLayoutSetAttribute(matrix, CUBLASLT_MATRIX_LAYOUT_LD, values, bytes);
    printf("%zu bytes: get %s, set %s, %d of %zu\n", bytes, nameOf(got), nameOf(set), int(values[0]), written);
  }
  cublasLtMatrixLayoutDestroy(matrix);
#endif
  cublasLtDestroy(handle);
}
