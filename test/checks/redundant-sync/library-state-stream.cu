// RUN: %check_cuda_tidy %s
#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include "common.h"
#include <cublas_v2.h>

static float legacyStreamCovers(cublasHandle_t handle, float *a) {
  float *c, one = 1;
  cudaMallocHost(&c, sizeof(float));
  cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, a, CUDA_R_32F,
               1, a, CUDA_R_32F, 1, &one, c, CUDA_R_32F, 1, CUDA_R_32F,
               CUBLAS_GEMM_DEFAULT);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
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
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  puts("done");
  cudaStreamSynchronize(cudaStreamPerThread);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait is redundant: the device has no unfinished work [cuda-redundant-sync]
  return *c;
}

int main(int n, char **) {
  cublasHandle_t handle;
  cublasCreate(&handle);
  float *a = (float *)deviceInts();
  return n > 1 ? legacyStreamCovers(handle, a)
               : waitForInlineOverload(handle, a);
}
