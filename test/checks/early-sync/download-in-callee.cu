// RUN: %check_cuda_tidy %s --checks=cuda-early-sync
// A checked wait stays ahead of a call that downloads a result and uses it.
#include "common.h"

static int keepForUncheckedDownload() {
  int *d = deviceInts(), own[N] = {}, result[N] = {}, total = 0;
  const auto step = [&] {
    work(own);
    cudaMemcpy(result, d, BYTES, cudaMemcpyDeviceToHost);
    total += result[1];
  };
  fill<<<1, N>>>(d);
  CHECK(cudaStreamSynchronize(0));
  // CHECK-REFUSED: :[[@LINE-1]]:3: [fault-at-use]
  step();
  return total + own[0];
}

int main() { return keepForUncheckedDownload(); }
