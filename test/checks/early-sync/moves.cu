// RUN: %check_cuda_tidy %s
#include "common.h"

static int downloadWithFree(int n) {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  cudaFree(d);
  work(other);
  return h[0] + other[0];
}

static int keepWorkOnTheResult(int n) {
  int *d = deviceInts(), h[N], *alias = h;
  fill<<<1, N>>>(d);
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [depends-on-call]
  work(alias);
  return h[0];
}

static int upload(int n) {
  int *d = deviceInts(), *e = deviceInts(), h[N] = {}, other[N];
  fill<<<1, N>>>(d);
  cudaMemcpy(e, h, BYTES, cudaMemcpyHostToDevice);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; block after that work instead [cuda-early-sync]
  work(other);
  fill<<<1, N>>>(e);
  return download(e) + other[0];
}

static int keepUploadOfRefilledBuffer(int n) {
  int *d = deviceInts(), *e = deviceInts(), h[N] = {};
  fill<<<1, N>>>(d);
  cudaMemcpy(e, h, BYTES, cudaMemcpyHostToDevice);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [depends-on-call]
  work(h);
  fill<<<1, N>>>(e);
  return download(e);
}

static int hoist(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here, ahead of work that does not need the device; do that work first [cuda-early-sync]
  int first = p[0];
  work(other);
  return first + other[0];
}

static int keepWorkThatNeedsTheUse(int n) {
  int *p = pinnedInts(), other[N];
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [work-depends]
  other[0] = p[0];
  work(other);
  return other[0];
}

static int keepIdleDevice(int n) {
  int *d = deviceInts(), h[N], other[N];
  cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost);
  // CHECK-REFUSED: :[[@LINE-1]]:3: [device-idle]
  work(other);
  return h[0] + other[0];
}

static int keepTimer(int n) {
  int *d = deviceInts(), other[N];
  fill<<<1, N>>>(d);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [clock-read]
  long end = clock();
  work(other);
  return end + other[0];
}

static int keepManagedNeighbour(int n) {
  int *p = pinnedInts(), *other = managedInts();
  fill<<<1, N>>>(p);
  cudaDeviceSynchronize();
  // CHECK-REFUSED: :[[@LINE-1]]:3: [managed-memory]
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
