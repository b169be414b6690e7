// RUN: %check_cuda_tidy %s --checks=cuda-early-sync
// A move must be right even if the deletion of a wait on its way is dropped.
#include "common.h"

static void checksAlike(int *other) {
  CHECK(cudaDeviceSynchronize());
  work(other);
}

static int pastSameHandler() {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here{{.*}} [cuda-early-sync]
  checksAlike(other);
  return h[0] + other[0];
}

static void aborts(int *other) {
  if (cudaDeviceSynchronize() != cudaSuccess)
    abort();
  work(other);
}

static int keepAheadOfOtherHandler() {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: the host blocks here{{.*}} [cuda-early-sync]
  // CHECK-MESSAGES: :[[@LINE-10]]:7: note: there is no fix: a fault would be handled differently here
  aborts(other);
  return h[0] + other[0];
}

int main() {
  const int first = pastSameHandler();
  printf("%d\n", first);
  printf("%d\n", keepAheadOfOtherHandler());
}
