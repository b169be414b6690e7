// RUN: %check_cuda_tidy %s --checks=cuda-early-sync
// Statements that use `__COUNTER__` keep their order.
#include "common.h"

int main() {
  int *d = deviceInts(), h[N] = {}, own[N] = {};
  fill<<<1, N>>>(d);
  CHECK(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
  printf("%d %d\n", h[0], __COUNTER__);
  for (int i = 0; i < 100000; ++i)
    own[i % N] += __COUNTER__;
  return own[0];
}
