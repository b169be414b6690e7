// RUN: %check_cuda_tidy %s --checks=cuda-implicit-sync
// A pool hands its memory back at a sync, so no allocation moves ahead of that.
#include "common.h"

int main() {
  int *d = deviceInts(), *pooled;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMallocAsync(&pooled, BYTES, stream);
  cudaFreeAsync(pooled, stream);
  for (int step = 0; step < 100; ++step) {
    cudaDeviceSynchronize();
    int *scratch;
    cudaMalloc(&scratch, BYTES);
    cudaMemset(scratch, 0, BYTES);
    add<<<1, N>>>(d, scratch);
    cudaFree(scratch);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed {{.*}} [cuda-implicit-sync]
  }
  return download(d);
}
