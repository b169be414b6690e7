// Another build may call a function through a macro for its name, as the
// toolkit's own names are with the per-thread default stream.
#include "common.h"

#define copyBack cudaMemcpy

static int withoutCopy(int *d, int *h, cudaStream_t stream) {
  int own[N] = {};
  fill<<<1, N, 0, stream>>>(h);
  work(own);
  cudaDeviceSynchronize();
  return h[0] + own[0];
}

static int keepAheadOfCopy(int *d, int *h, int *last, cudaStream_t stream) {
  int own[N] = {};
  add<<<1, N, 0, stream>>>(d, h);
  cudaDeviceSynchronize();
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
