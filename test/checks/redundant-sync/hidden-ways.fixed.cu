// Callers, clocks and paths that are easy to overlook.
#include "common.h"

extern "C" {
static void keepForAlias(int *data) {
  fill<<<1, N>>>(data);
  cudaStreamSynchronize(0);
}
static void withoutAlias(int *data) {
  fill<<<1, N>>>(data);
}
void advance_(int *) __attribute__((alias("keepForAlias")));
}

static int keepForAssumedSuccess() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0) != cudaSuccess)
    abort();
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    __builtin_unreachable();
  return h[0];
}

#ifdef RECOVER
#define TRY(call)                                                              \
  if ((call) != cudaSuccess)                                                   \
  goto failed
#else
#define TRY(call) call
#endif

static int keepForUnreachedLabel() {
  int *d = deviceInts(), h[N];
  cudaStream_t other;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  fill<<<1, N>>>(d);
  cudaStreamSynchronize(0);
  TRY(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  return h[0];
failed:
  __attribute__((unused));
  fill<<<1, N, 0, other>>>(d);
  return 0;
}

int main(int n, char **) {
  int *d = deviceInts();
  switch (n) {
  case 1: keepForAlias(d); return download(d);
  case 2: withoutAlias(d); return download(d);
  case 3: return keepForAssumedSuccess();
  case 6: return keepForUnreachedLabel();
  }
}
