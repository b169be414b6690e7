// RUN: %check_cuda_tidy %s
#include "common.h"

static cudaStream_t newStream() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  return stream;
}

static int oneOfTwo(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaStream_t fast = newStream(), slow = newStream();
  fill<<<1, N, 0, slow>>>(d);
  fill<<<1, N, 0, fast>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits for the whole device, but only the work on 'fast' is needed [cuda-broad-sync]
  work(p);
  return download(d) + p[0];
}

static int checkedAfterDownload(int n) {
  int *p = pinnedInts(), *d = deviceInts(), *e = deviceInts();
  cudaStream_t fast = newStream(), slow = newStream();
  fill<<<1, N, 0, slow>>>(d);
  CHECK(cudaMemcpyAsync(p, e, BYTES, cudaMemcpyDeviceToHost, fast));
  CHECK(cudaDeviceSynchronize());
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: this waits for the whole device, but only the work on 'fast' is needed [cuda-broad-sync]
  work(p);
  return download(d) + p[0];
}

static int keepBothNeeded(int n) {
  int *p = pinnedInts(), *q = pinnedInts();
  cudaStream_t fast = newStream(), slow = newStream();
  fill<<<1, N, 0, slow>>>(q);
  fill<<<1, N, 0, fast>>>(p);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  work(p);
  return q[0] + p[0];
}

static int keepReassignedStream(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaStream_t fast = newStream(), slow = newStream();
  fill<<<1, N, 0, slow>>>(d);
  fill<<<1, N, 0, fast>>>(p);
  fast = newStream();
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  work(p);
  return download(d) + p[0];
}

static int keepDestroyedStream(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaStream_t fast = newStream(), slow = newStream();
  fill<<<1, N, 0, slow>>>(d);
  fill<<<1, N, 0, fast>>>(p);
  cudaStreamDestroy(fast);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  work(p);
  return download(d) + p[0];
}

static int keepStreamOutOfScope(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaStream_t slow = newStream();
  fill<<<1, N, 0, slow>>>(d);
  {
    cudaStream_t fast = newStream();
    fill<<<1, N, 0, fast>>>(p);
  }
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [memory-in-use]
  work(p);
  return download(d) + p[0];
}

static int keepTimerFence(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaStream_t fast = newStream(), slow = newStream();
  fill<<<1, N, 0, slow>>>(d);
  fill<<<1, N, 0, fast>>>(p);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  // CHECK-REFUSED: :[[@LINE-2]]:3: [memory-in-use]
  work(p);
  return clock() + download(d) + p[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return oneOfTwo(n);
  case 2: return keepBothNeeded(n);
  case 3: return keepReassignedStream(n);
  case 4: return keepDestroyedStream(n);
  case 5: return keepStreamOutOfScope(n);
  case 6: return keepTimerFence(n);
  case 7: return checkedAfterDownload(n);
  }
}
