#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "common.h"
#include <cublas_v2.h>

static float legacyStreamCovers(cublasHandle_t handle, float *a) {
  float *c, one = 1;
  cudaMallocHost(&c, sizeof(float));
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, a, CUDA_R_32F,
               1, a, CUDA_R_32F, 1, &one, c, CUDA_R_32F, 1, CUDA_R_32F,
               CUBLAS_GEMM_DEFAULT);
  puts("done");
  cudaStreamSynchronize(cudaStreamLegacy);
  return *c;
}

static float waitForInlineOverload(cublasHandle_t handle, float *a) {
  float *c, one = 1;
  cudaMallocHost(&c, sizeof(float));
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, a, CUDA_R_32F,
               1, a, CUDA_R_32F, 1, &one, c, CUDA_R_32F, 1, CUDA_R_32F,
               CUBLAS_GEMM_DEFAULT);
  cudaDeviceSynchronize();
  puts("done");
  return *c;
}

int main(int n, char **) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  float *a = (float *)deviceInts();
  return n > 1 ? legacyStreamCovers(handle, a)
               : waitForInlineOverload(handle, a);
}
