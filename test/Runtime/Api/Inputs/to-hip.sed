# Respells a test of the runtime API for HIP, line for line.
s/<cublas_v2.h>/<hipblas\/hipblas.h>/
s/<curand.h>/<hiprand\/hiprand.h>/
s/<cuda_fp16.h>/<hip\/hip_fp16.h>/
s/<cuda_runtime.h>/<hip\/hip_runtime.h>/
s/cudaFreeHost/hipHostFree/g
s/cudaMallocHost/hipHostMalloc/g
s/cuda\([A-Z]\)/hip\1/g
s/cu\(blas\|rand\)/hip\1/g
s/CU\(BLAS\|RAND\)_/HIP\1_/g
s/CUDA_R_/HIP_R_/g
1s/.*/#include <hip\/hip_runtime.h>/
