// A check's own variable must not take the place of the stream.
#include "common.h"

static int narrows(int *d, int *p, cudaStream_t slow, cudaStream_t quick) {
  fill<<<1, N, 0, slow>>>(d);
  fill<<<1, N, 0, quick>>>(p);
  CHECK(cudaStreamSynchronize(quick));
  work(p);
  return download(d) + p[0];
}

static int keepBroad(int *d, int *p, cudaStream_t slow, cudaStream_t status) {
  fill<<<1, N, 0, slow>>>(d);
  fill<<<1, N, 0, status>>>(p);
  CHECK(cudaDeviceSynchronize());
  work(p);
  return download(d) + p[0];
}

int main() {
  int *d = deviceInts(), *p = pinnedInts();
  cudaStream_t a, b;
  cudaStreamCreate(&a);
  cudaStreamCreate(&b);
  const int first = narrows(d, p, a, b);
  return first + keepBroad(d, p, a, b);
}
