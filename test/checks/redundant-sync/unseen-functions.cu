// RUN: %check_cuda_tidy %s
#include "common.h"

__attribute__((const)) int roundUp(int size, int step);
int lookUp(int size, int step);
void configure(int level);
void adopt(cudaStream_t stream);

static int pastConstFunction(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  n = roundUp(n, 8);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return h[0] + n;
}

static int keepAheadOfOtherFunction(int n) {
  int *d = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [unseen-code]
  n = lookUp(n, 8);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  return h[0] + n;
}

static int streamNeverEscapes(int n) {
  int *p = pinnedInts();
  cudaStream_t s;
  cudaStreamCreate(&s);
  configure(n);
  fill<<<1, N, 0, s>>>(p);
  cudaStreamSynchronize(s);
  n = p[0];
  configure(n);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
  n += p[1];
  cudaDeviceSynchronize();
  return n + clock();
}

// Unseen code may capture the launch, and replay it in the second call.
static int keepStreamThatEscapes(int n) {
  int *p = pinnedInts();
  cudaStream_t s;
  cudaStreamCreate(&s);
  adopt(s);
  fill<<<1, N, 0, s>>>(p);
  cudaStreamSynchronize(s);
  n = p[0];
  configure(n);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  n += p[1];
  cudaDeviceSynchronize();
  return n + clock();
}

int main(int n, char **) {
  switch (n) {
  case 1: return pastConstFunction(rand());
  case 2: return keepAheadOfOtherFunction(rand());
  case 3: return streamNeverEscapes(rand());
  case 4: return keepStreamThatEscapes(rand());
  }
}
