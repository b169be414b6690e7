// RUN: %check_cuda_tidy %s --checks=cuda-broad-sync
// A check's own variable must not take the place of the stream.
#include "common.h"

static int narrows(int *d, int *p, cudaStream_t slow, cudaStream_t quick) {
  fill<<<1, N, 0, slow>>>(d);
  fill<<<1, N, 0, quick>>>(p);
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [cuda-broad-sync]
  work(p);
  return download(d) + p[0];
}

static int keepBroad(int *d, int *p, cudaStream_t slow, cudaStream_t status) {
  fill<<<1, N, 0, slow>>>(d);
  fill<<<1, N, 0, status>>>(p);
  CHECK(cudaDeviceSynchronize());
  work(p);
  return download(d) + p[0];
}

int main() {
  int *d = deviceInts(), *p = pinnedInts();
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  const int first = narrows(d, p, a, b);
  return first + keepBroad(d, p, a, b);
}
