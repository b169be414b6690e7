// RUN: %check_cuda_tidy %s --checks=cuda-launch-loop
#include "common.h"
#include <cmath>

static void halve(int *size) { *size = (*size + 1) / 2; }

void keepLevels(int *d, int size, int levels) {
  for (int level = 0; level < levels; ++level) {
    // CHECK-REFUSED: :[[@LINE-1]]:3: [few-steps]
    halve(&size);
    fill<<<size, N>>>(d);
  }
}

void keepReduction(int *d, int size) {
  while (size > 1) {
    // CHECK-REFUSED: :[[@LINE-1]]:3: [few-steps]
    const int blocks = ceil(size / double(N));
    fill<<<blocks, N>>>(d);
    size = blocks;
  }
}

void keepPrinting(int *d) {
  for (int step = 0; step < 1000; ++step) {
    // CHECK-REFUSED: :[[@LINE-1]]:3: [loop-does-more]
    fill<<<1, N>>>(d);
    puts("step");
  }
}

void keepLongKernels(int *d) {
  for (int step = 0; step < 1000; ++step)
  // CHECK-REFUSED: :[[@LINE-1]]:3: [long-steps]
    fill<<<1 << 20, N>>>(d);
}
