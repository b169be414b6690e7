#include "common.h"

static int downloadWithFree(int n) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  cudaFree(d);
  work(other);
  return h[0] + other[0];
}

static int keepWorkOnTheResult(int n) {
  int *d = deviceInts(), h[N], *alias = h;
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  work(alias);
  return h[0];
}

static int upload(int n) {
  int *d = deviceInts(), *e = deviceInts(), h[N] = {}, other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(e, h, BYTES, cudaMemcpyHostToDevice);
  work(other);
  fill<<<1, N>>>(e);
  return download(e) + other[0];
}

static int keepUploadOfRefilledBuffer(int n) {
  int *d = deviceInts(), *e = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(e, h, BYTES, cudaMemcpyHostToDevice);
  work(h);
  fill<<<1, N>>>(e);
  return download(e);
}

static int hoist(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  int first = p[0];
  work(other);
  return first + other[0];
}

static int keepWorkThatNeedsTheUse(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  other[0] = p[0];
  work(other);
  return other[0];
}

static int keepIdleDevice(int n) {
  int *d = deviceInts(), h[N], other[N];
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  work(other);
  return h[0] + other[0];
}

static int keepTimer(int n) {
  int *d = deviceInts(), other[N];
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  long end = clock();
  work(other);
  return end + other[0];
}

static int keepManagedNeighbour(int n) {
  int *p = pinnedInts(), *other = managedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  work(other);
  return p[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return downloadWithFree(n);
  case 2: return keepWorkOnTheResult(n);
  case 3: return upload(n);
  case 4: return keepUploadOfRefilledBuffer(n);
  case 5: return hoist(n);
  case 6: return keepWorkThatNeedsTheUse(n);
  case 7: return keepIdleDevice(n);
  case 8: return keepTimer(n);
  case 9: return keepManagedNeighbour(n);
  }
}
