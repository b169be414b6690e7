// RUN: %check_cuda_tidy %s
#include "common.h"

// A copy that fails has waited for nothing, and its caller may live on.

static int keepForOtherStream(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0) != cudaSuccess)
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  // CHECK-MESSAGES: :[[@LINE+14]]:3: note: there is no fix: nothing else orders this after the work on another stream
  // CHECK-REFUSED: :[[@LINE-3]]:3: [other-stream]
  // CHECK-REFUSED: :[[@LINE-4]]:3: [guarded-effect]
    return 1;
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    return 1;
  return 0;
}

static int otherStream() {
  int *d = deviceInts(), h[N] = {};
  cudaStream_t other;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  const int code = keepForOtherStream(d, h);
  fill<<<1, N, 0, other>>>(d);
  return code;
}

static int cleansUp() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(0);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    cudaFree(d);
    return -1;
  }
  return h[0];
}

static void raise(cudaError_t status) {
  if (status != cudaSuccess)
    throw status;
}

static int keepForPoolMemory() {
  int *d, h[N] = {};
  cudaMallocAsync(&d, BYTES, 0);
  try {
    fill<<<1, N>>>(d);
    raise(cudaStreamSynchronize(0));
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
    // CHECK-MESSAGES: :[[@LINE+7]]:3: note: there is no fix: memory that the device may still use is freed here
    // CHECK-REFUSED: :[[@LINE-3]]:5: [memory-freed]
    // CHECK-REFUSED: :[[@LINE-4]]:5: [exception]
    raise(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  } catch (cudaError_t) {
    puts("no result");
  }
  cudaFree(d);
  return h[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return otherStream();
  case 2: return cleansUp();
  case 3: return keepForPoolMemory();
  }
}
