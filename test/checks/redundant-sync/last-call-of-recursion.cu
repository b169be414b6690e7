// RUN: %check_cuda_tidy %s
// Its own call does not keep a static function in use.
#include "common.h"

static void drain(int depth) {
  cudaDeviceSynchronize();
  if (depth > 0)
    drain(depth - 1);
}

int main() {
  int *d = deviceInts();
  fill<<<1, N>>>(d);
  drain(2);
  // CHECK-MESSAGES: :[[@LINE-1]]:3: warning: {{.*}} [cuda-redundant-sync]
  fill<<<1, N>>>(d);
  return download(d);
}
