// RUN: %check_cuda_tidy %s --checks=cuda-early-sync
// Another build may call a function through a macro for its name, as the
// toolkit's own names are with the per-thread default stream.
#include "common.h"

#define copyBack cudaMemcpy

static int withoutCopy(int *d, int *h, cudaStream_t stream) {
  int own[N] = {};
  fill<<<1, N, 0, stream>>>(h);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(own);
  return h[0] + own[0];
}

static int keepAheadOfCopy(int *d, int *h, int *last, cudaStream_t stream) {
  int own[N] = {};
  add<<<1, N, 0, stream>>>(d, h);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  // CHECK-MESSAGES: :[[@LINE+1]]:1: note: there is no fix: memory that the device may still use is accessed here ('last'; in a build that takes '#ifdef VERBOSE')
#ifdef VERBOSE
  copyBack(last, d, BYTES, cudaMemcpyDeviceToHost);
#endif
  work(own);
  return h[0] + own[0];
}

int main(int n, char **) {
  int *d = deviceInts(), *h = pinnedInts(), *last = pinnedInts();
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return n > 1 ? withoutCopy(d, h, stream)
               : keepAheadOfCopy(d, h, last, stream);
}
