// RUN: %check_cuda_tidy %s
#include "common.h"

static int continuedBehindMovedCall(int n) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost); // This blocks until the
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
                                                   // kernel has ended.
  // The reference.
  work(other); // This takes
               // a while.
  return h[0] + other[0];
}

static int continuedAboveMovedCall(int n) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d); // One thread for
                     // each element.
  // As in data/*.txt, the results
  /* come */ /* in rows, */
  // one after the other.
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(other); // This takes
  // a while.

  return h[0] + other[0];
}

static int continuedBehindDeletedCall(int n) {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize(); // The second pass needs
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
                           // the first.
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize(); /* And the host
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this wait stalls the host for nothing: a later call waits for the same work before anything needs it [cuda-redundant-sync]
                            * needs both. */
  return download(d);
}

static int fallThrough(int n) {
  int *d = deviceInts(), h[N] = {}, other[N] = {};
  switch (n) {
  case 4:
    fill<<<1, N>>>(d);
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
    work(other); // fall through
  default:
    return h[0] + other[0];
  }
}

static int bareBodyOnOneLine(int n) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  {
    cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
    for (int i = 0; i < n; ++i) work(other); }
  return h[0] + other[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return continuedBehindMovedCall(n);
  case 2: return continuedAboveMovedCall(n);
  case 3: return continuedBehindDeletedCall(n);
  case 4: return fallThrough(n);
  case 5: return bareBodyOnOneLine(n);
  }
}
