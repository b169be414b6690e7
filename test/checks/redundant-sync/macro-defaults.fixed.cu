// A build may put anything in the place of a default, also one with parameters.
#include "common.h"

#ifndef VERIFY
#define VERIFY(call) CHECK(call)
#endif
#ifndef INSIST
#define INSIST(call)                                                           \
  do {                                                                         \
    if ((call) != cudaSuccess)                                                 \
      exit(1);                                                                 \
  } while (0)
#endif
#ifndef DRAIN
#define DRAIN() cudaDeviceSynchronize()
#endif
#ifndef BYTES_OF
#define BYTES_OF(count) ((count) * sizeof(int))
#endif

static int sameCheck() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  INSIST(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

static int keepForLostCheck() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  CHECK(cudaStreamSynchronize(0));
  INSIST(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

static int keepForLostWrapper() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  CHECK(cudaStreamSynchronize(0));
  VERIFY(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
}

static int keepForLostWait() {
  int *pinned = pinnedInts();
  fill<<<1, N>>>(pinned);
  cudaStreamSynchronize(0);
  DRAIN();
  return pinned[0];
}

static int keepForEmptyCopy() {
  int *d = deviceInts(), *pinned = pinnedInts(), h[N];
  add<<<1, N>>>(pinned, d);
  cudaStreamSynchronize(0);
  cudaMemcpy(h, d, BYTES_OF(4), cudaMemcpyDeviceToHost);
  return pinned[0];
}

int main(int n, char **) {
  switch (n) {
  case 1: return sameCheck();
  case 2: return keepForLostCheck();
  case 3: return keepForLostWrapper();
  case 4: return keepForLostWait();
  case 5: return keepForEmptyCopy();
  }
}
