// A move must be right even if the deletion of a wait on its way is dropped.
#include "common.h"

static void checksAlike(int *other) {
  CHECK(cudaDeviceSynchronize());
  work(other);
}

static int pastSameHandler() {
  int *d = deviceInts(), h[N], other[N];
  fill<<<1, N>>>(d);
  checksAlike(other);
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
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
  aborts(other);
  return h[0] + other[0];
}

int main() {
  const int first = pastSameHandler();
  printf("%d\n", first);
  printf("%d\n", keepAheadOfOtherHandler());
}
