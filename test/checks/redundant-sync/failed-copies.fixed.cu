#include "common.h"

// A copy that fails has waited for nothing, and its caller may live on.

static int keepForOtherStream(int *d, int *h) {
  fill<<<1, N>>>(d);
  if (cudaStreamSynchronize(0) != cudaSuccess)
    return 1;
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess)
    return 1;
  return 0;
}

static int otherStream() {
  int *d = deviceInts(), h[N] = {};
  cudaStream_t other;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  const int code = keepForOtherStream(d, h);
  fill<<<1, N, 0, other>>>(d);
  return code;
}

static int cleansUp() {
  int *d = deviceInts(), h[N];
  fill<<<1, N>>>(d);
  if (cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost) != cudaSuccess) {
    cudaFree(d);
    return -1;
  }
  return h[0];
}

int main(int n, char **) { return n > 1 ? otherStream() : cleansUp(); }
