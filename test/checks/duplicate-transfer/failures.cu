// RUN: %check_cuda_tidy %s --checks=cuda-duplicate-transfer,cuda-implicit-sync
#include "common.h"

#define INSIST(call)                                                           \
  do {                                                                         \
    if ((call) != cudaSuccess)                                                 \
      throw 1;                                                                 \
  } while (0)

static int keepLastGoodState(int *d) {
  int h[N] = {};
  try {
    for (int step = 0; step < 40; ++step) {
      fill<<<1, N>>>(d);
      INSIST(cudaMemcpy(h, d, BYTES, cudaMemcpyDeviceToHost));
      // CHECK-MESSAGES: :[[@LINE-1]]:7: warning: every iteration overwrites the last one's copy unread; one copy after the loop is enough [cuda-duplicate-transfer]
      // CHECK-MESSAGES: note: there is no fix: after a failed copy, this uses what the last good one delivered
      // CHECK-REFUSED: :[[@LINE-3]]:7: [needed-after-failure]
    }
  } catch (int) {
  }
  return h[0];
}

static void keepBehindClearedError(int *d) {
  for (int step = 0; step < 40; ++step) {
    cudaGetLastError();
    int *scratch;
    cudaMalloc(&scratch, BYTES);
    // CHECK-REFUSED: :[[@LINE-1]]:5: [ahead-of-check]
    CHECK(cudaGetLastError());
    add<<<1, N>>>(d, scratch);
    cudaFree(scratch);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: a device buffer is allocated and freed in every iteration, which is slow and waits for the device; reuse one buffer, or use 'cudaMallocAsync' and 'cudaFreeAsync' [cuda-implicit-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [ahead-of-check]
  }
}

static int weights[N] = {1};

static void keepThreeLevelsDown(int *d, int *in) {
  CHECK(cudaMemcpy(in, weights, BYTES, cudaMemcpyHostToDevice));
  // CHECK-REFUSED: :[[@LINE-1]]:3: [several-levels]
  add<<<1, N>>>(d, in);
}

static void layers(int *d, int *in) {
  for (int layer = 0; layer < 8; ++layer) {
    keepThreeLevelsDown(d, in);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: every iteration copies the same bytes; one copy before the loop is enough [cuda-duplicate-transfer]
    // CHECK-MESSAGES: note: there is no fix: this copy is part of a larger statement or function
  }
}

int main() {
  int *d = deviceInts(), *in = deviceInts();
  printf("%d\n", keepLastGoodState(d));
  keepBehindClearedError(d);
  for (int batch = 0; batch < 8; ++batch) {
    layers(d, in);
  }
  return download(d);
}
