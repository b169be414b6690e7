// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop --option cuda-launch-loop.Fix=true --option cuda-launch-loop.Cooperative=true
#include <cooperative_groups.h>

cudaError_t last;

__global__ void relaxTested(int *x, int t) { x[threadIdx.x] += x[0] + t; }
void statusTested(int *x) {
  for (int t = 0; t < 100; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its 100 launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relaxTested<<<4, 32>>>(x, t);
    if (cudaGetLastError()) return;
  }
}

__global__ void relaxInCondition(int *x, int t) { x[threadIdx.x] += x[0] + t; }
void statusInCondition(int *x) {
  for (int t = 0; t < 100; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its 100 launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relaxInCondition<<<4, 32>>>(x, t);
    if (auto e = cudaGetLastError()) return;
  }
}

__global__ void relaxInLocal(int *x, int t) { x[threadIdx.x] += x[0] + t; }
void statusInLocal(int *x) {
  for (int t = 0; t < 100; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its 100 launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relaxInLocal<<<4, 32>>>(x, t);
    cudaError_t e = cudaGetLastError(); if (e) break;
  }
}

__global__ void relaxInGlobal(int *x, int t) { x[threadIdx.x] += x[0] + t; }
void statusInGlobal(int *x) {
  for (int t = 0; t < 100; ++t) {
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this loop only launches kernels, and pays for each of its 100 launches to order its steps; hand them to the device in batches, as CUDA graphs [cuda-launch-loop]
    relaxInGlobal<<<4, 32>>>(x, t);
    last = cudaGetLastError(); if (last != 0) break;
  }
}
