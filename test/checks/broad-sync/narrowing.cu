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
  work(p);
  return download(d) + p[0];
}

static int checkedAfterDownload(int n) {
  int *p = pinnedInts(), *d = deviceInts(), *e = deviceInts();
  cudaStream_t fast = newStream(), slow = newStream();
  fill<<<1, N, 0, slow>>>(d);
  CHECK(cudaMemcpyAsync(p, e, BYTES, cudaMemcpyDeviceToHost, fast));
  CHECK(cudaDeviceSynchronize());
  work(p);
  return download(d) + p[0];
}

static int keepBothNeeded(int n) {
  int *p = pinnedInts(), *q = pinnedInts();
  cudaStream_t fast = newStream(), slow = newStream();
  fill<<<1, N, 0, slow>>>(q);
  fill<<<1, N, 0, fast>>>(p);
  cudaDeviceSynchronize();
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
  work(p);
  return download(d) + p[0];
}

static int keepTimerFence(int n) {
  int *p = pinnedInts(), *d = deviceInts();
  cudaStream_t fast = newStream(), slow = newStream();
  fill<<<1, N, 0, slow>>>(d);
  fill<<<1, N, 0, fast>>>(p);
  cudaDeviceSynchronize();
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
