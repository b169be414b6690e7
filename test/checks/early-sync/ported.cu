// RUN: %check_cuda_tidy %s --checks=cuda-early-sync
#include "common.h"

#ifdef USE_HIP
#define cudaMemcpy hipMemcpy
#endif

int main() {
  static int table[40][N];
  int *d = deviceInts(), *in = deviceInts();
  for (int step = 0; step < 40; ++step)
    table[step][0] = step;
  for (int step = 0; step < 40; ++step) {
    cudaMemcpy(in, table[step], BYTES, cudaMemcpyHostToDevice);
    // CHECK-MESSAGES: :[[@LINE-1]]:5: warning: this small upload waits for the kernels in every iteration; pass the values as arguments of a kernel, or copy asynchronously from memory that stays as it is [cuda-early-sync]
    // CHECK-REFUSED: :[[@LINE-2]]:5: [not-in-other-builds]
    add<<<1, N>>>(d, in);
  }
  return download(d);
}
